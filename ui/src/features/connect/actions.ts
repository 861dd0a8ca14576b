import { LogOut, type LucideIcon, Pencil, RotateCw, Unplug } from "lucide-react";
import type { ProblemData } from "../../../../src/base/report/problem.js";
import { call } from "../../api/client.js";
import { useAction } from "../../api/hooks.js";
import { useCommands } from "../../state/commands.js";
import { go } from "../../state/route.js";
import type { ServerView } from "../../state/servers.js";
import { useText } from "../../text/index.js";

export interface ServerAction {
  title: string;
  icon: LucideIcon;
  run(): void;
}

export interface ServerActions {
  reconnect: ServerAction;
  disconnect: ServerAction;
  edit: ServerAction;
  /** Those that make sense now. */
  available: ServerAction[];
  problem?: ProblemData;
}

/** What can be done with a server. The palette offers it too. */
export function useServerActions({ id, state, isLocal, isSignedIn }: ServerView): ServerActions {
  const { connect, common } = useText();
  const { run, problem } = useAction((verb: "reconnect" | "disconnect" | "signOut") =>
    call(`servers.${verb}`, { serverId: id }),
  );
  const reconnect = {
    title: isLocal ? connect.restart : common.reconnect,
    icon: RotateCw,
    run: () => run("reconnect"),
  };
  const disconnect = { title: connect.disconnect, icon: Unplug, run: () => run("disconnect") };
  const edit = { title: connect.edit, icon: Pencil, run: () => go({ view: "connect", item: id }) };
  const signOut = { title: connect.signOut, icon: LogOut, run: () => run("signOut") };
  const isOpen = state === "connected" || state === "connecting";
  const available = [reconnect, ...(isOpen ? [disconnect] : []), edit, ...(isSignedIn ? [signOut] : [])];
  useCommands(() => available.map((action) => ({ ...action, group: common.groups.action })));
  return { reconnect, disconnect, edit, available, problem };
}
