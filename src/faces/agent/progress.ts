import type { ServerContext } from "@modelcontextprotocol/server";
import type { ProgressEvent } from "../../base/report/events.js";
import type { Call } from "./tool.js";

const SHORTEST_GAP_MS = 100;
const HEARTBEAT_MS = 3000;

/** Reports a request's progress until `stop`, if the client asked. Heartbeats keep the client from timing out. */
export function progressOf({ mcpReq }: ServerContext): { report(message: string): void; stop(): void } {
  const progressToken = mcpReq._meta?.progressToken;
  let [progress, sentAt, latest, isOver] = [0, -Infinity, "Working", progressToken === undefined];
  const report = (message: string): void => {
    latest = message;
    if (isOver || mcpReq.signal.aborted || performance.now() - sentAt < SHORTEST_GAP_MS) return;
    sentAt = performance.now();
    const params = { progressToken, progress: ++progress, message };
    // A client that has gone needs no progress.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
  const heartbeat = isOver ? undefined : setInterval(() => report(latest), HEARTBEAT_MS);
  const stop = (): void => {
    isOver = true;
    clearInterval(heartbeat);
  };
  return { report, stop };
}

/** Passes an engine's events on as counts. */
export function eventsTo(call: Call): (event: ProgressEvent) => void {
  let [finished, planned] = [0, 0];
  return (event) => {
    if (event.type === "plan") planned = event.tests;
    if (event.type === "finished") finished++;
    const within = event.type === "progress" ? `, ${event.done} of ${event.total} calls of the next` : "";
    call.progress(`${finished} of ${Math.max(planned, finished)} done${within}`);
  };
}
