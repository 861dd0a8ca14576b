import { useEffect, useRef } from "react";
import type { ProblemData } from "../../../../src/base/report/problem.js";
import { call } from "../../api/client.js";
import { useAction } from "../../api/hooks.js";
import { FIRST_VIEW, go } from "../../state/route.js";
import { closeServer, type ServerView, useServers } from "../../state/servers.js";
import { Store, useStore } from "../../state/store.js";
import { recordVisit, type Visit } from "./history.js";

export interface Connecting {
  start(visit: Visit): void;
  cancel(): void;
  isRunning: boolean;
  /** The server of the last attempt, or the one that is edited. Another attempt takes its place. */
  server?: ServerView;
  problem?: ProblemData;
}

/** It survives a visit to the protocol log. */
const lastAttempt = new Store<string | undefined>(undefined);

/** Connects what a form describes. The form stays until that works, so that a mistake can be put right. */
export function useConnecting(editedId: string | undefined, onConnected: () => void): Connecting {
  const [servers, attemptId] = [useServers(), useStore(lastAttempt)];
  const isShown = useRef(true);
  useEffect(() => {
    isShown.current = true;
    return () => {
      isShown.current = false;
    };
  }, []);
  const { run, isRunning, problem } = useAction(async ({ form, remembers }: Visit): Promise<void> => {
    // A bare link shows this view only while there is no server.
    go({ view: "connect", item: editedId }, { replace: true });
    const serverId = server?.id;
    let id = serverId;
    const onEvent = (given: string): void => {
      id = given;
      if (!editedId) lastAttempt.set(given);
    };
    const kept = await call("servers.connect", { form, serverId, remembers }, { onEvent });
    if (!kept) return;
    recordVisit({ form: kept, remembers }, form);
    onConnected();
    if (isShown.current) go({ view: FIRST_VIEW, server: id });
  });
  const named = servers?.find(({ id }) => id === (editedId ?? attemptId));
  // An attempt that has made progress is kept for the user.
  const isReplaceable = editedId || isRunning || (named?.state === "failed" && !named.info);
  const server: ServerView | undefined = isReplaceable ? named : undefined;
  const cancelling = useAction(async () => {
    if (server) await (editedId ? call("servers.disconnect", { serverId: server.id }) : closeServer(server.id));
  });
  return { start: run, cancel: cancelling.run, isRunning, server, problem: problem ?? cancelling.problem };
}
