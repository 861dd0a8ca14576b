import { useState } from "react";
import type { Json } from "../../../../src/base/json/value.js";
import type { CallKind, CallRow, CallState } from "../../../../src/faces/web/explore/call.js";
import { call } from "../../api/client.js";
import { useWatch } from "../../api/hooks.js";
import type { Tone } from "../../kit/marks.js";
import { go } from "../../state/route.js";
import type { ServerView } from "../../state/servers.js";
import { Store } from "../../state/store.js";
import { asText, stored } from "../../state/stored.js";
import { wholeNumberIn } from "../reports/choices.js";
import { remember } from "./memory/parameters.js";

export const STATE_TONES: Record<CallState, Tone> = {
  running: "note",
  done: "good",
  "tool-error": "error",
  faulty: "error",
  error: "error",
  failed: "error",
  cancelled: "neutral",
};

/** The call that was picked in the history. Without one, an entry shows its latest. */
export const pickedCall = new Store<number | undefined>(undefined);

/** What is typed in the Timeout field of a server's forms. */
export function timeoutTextOf({ identity }: ServerView): Store<string> {
  return stored(`mcpwb:call-timeout:${identity}`, asText, "session");
}

/** A server's calls, the newest first. Absent until they are known. */
export function useCalls(server: ServerView): CallRow[] | undefined {
  const [rows, setRows] = useState<CallRow[]>();
  useWatch("calls.watch", { serverId: server.id }, setRows);
  return rows;
}

export async function runCall(
  server: ServerView,
  request: { kind: CallKind; item: string; input?: Json; schema?: Json },
): Promise<void> {
  pickedCall.set(undefined);
  remember({ server, values: await call("calls.run", { ...callOptions(server), ...request }) });
}

/** Sends what was sent before, secrets included, which the page never gets back. */
export async function rerunCall(server: ServerView, { id, kind, item }: CallRow): Promise<void> {
  pickedCall.set(undefined);
  go({ view: kind, item }, { replace: true });
  remember({ server, values: await call("calls.rerun", { ...callOptions(server), id }) });
}

function callOptions(server: ServerView): { serverId: string; timeoutMs?: number } {
  return { serverId: server.id, timeoutMs: wholeNumberIn(timeoutTextOf(server).get()).value };
}

export function showCall({ id, kind, item }: CallRow): void {
  pickedCall.set(id);
  go({ view: kind, item }, { replace: true });
}

/** The call whose result an entry shows. */
export function shownCall(
  calls: CallRow[],
  picked: number | undefined,
  kind?: string,
  item?: string,
): CallRow | undefined {
  const own = calls.filter((row) => row.kind === kind && row.item === item);
  return own.find(({ id }) => id === picked) ?? own[0];
}
