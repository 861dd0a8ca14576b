import { resolve } from "node:path";
import { Problem, type ProblemData } from "../../../base/report/problem.js";
import { launchOf } from "../../target/launch-of.js";
import { describeTarget, environmentOf, type HttpTarget, type StdioTarget } from "../../target/target.js";
import type { TrafficLog } from "../../trace/traffic-log.js";
import { LONGEST_TIMER_MS } from "../timers.js";
import type { Startup } from "../transport.js";
import { holdServer, type Slot, slotOf } from "./holds.js";
import { ServerProcess } from "./server-process.js";

const STARTUP_MS = 60_000;

export interface ServerInUse {
  server: ServerProcess;
  release(): Promise<void>;
}

/** Starts the target's server unless it is running, waits until it listens, and holds it. */
export async function useServer(target: HttpTarget, log: TrafficLog, startup: Startup = {}): Promise<ServerInUse> {
  const release = holdServer(target);
  try {
    const server = serverFor(target, log);
    const failure = (await waitFor(server, startup)) ?? server.ending;
    if (!failure) return { server, release };
    server.isEndKnown = true;
    if (failure.code === "timeout") await server.stop();
    throw new Problem(failure);
  } catch (error) {
    await release();
    throw error;
  }
}

/** One that died between two connections is not replaced yet, so that this one reports it. */
function serverFor(target: HttpTarget, log: TrafficLog): ServerProcess {
  const [slot, command] = [slotOf(target) as Slot<ServerProcess>, launchOf(target) as StdioTarget];
  const { server } = slot;
  const isSame = server !== undefined && identityOf(server.command) === identityOf(command);
  if (isSame && !server.isEndKnown) return server;
  if (server?.isInUse && !server.ending) {
    throw new Problem({
      code: "spawn",
      message: `${new URL(target.url).host} is already taken by "${describeTarget(server.command)}", which was started with other settings.`,
      help: "Disconnect from that server, or use another port.",
    });
  }
  slot.server = new ServerProcess(target, command, log, server);
  return slot.server;
}

function identityOf(command: StdioTarget): string {
  return JSON.stringify([describeTarget(command), resolve(command.cwd ?? ""), environmentOf(command)]);
}

function waitFor(
  server: ServerProcess,
  { startupTimeoutMs = STARTUP_MS, signal }: Startup,
): Promise<ProblemData | undefined> {
  return new Promise((resolve) => {
    const settle = (failure?: ProblemData): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      resolve(failure);
    };
    const cancel = (): void => settle({ code: "cancelled", message: "The start-up was cancelled." });
    const giveUp = (): void => settle(server.notListeningAfter(startupTimeoutMs));
    const timer = setTimeout(giveUp, Math.min(startupTimeoutMs, LONGEST_TIMER_MS));
    signal?.addEventListener("abort", cancel);
    if (signal?.aborted) cancel();
    void server.ready.then(() => settle());
  });
}
