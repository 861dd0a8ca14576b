import type { Finding, Rule } from "../../base/report/finding.js";
import { isProblem } from "../../base/report/problem.js";
import { masked } from "../../base/secrets/boundary.js";
import { isHttpTarget, type Target } from "../../wire/target/target.js";
import { type ConnectOptions, connect } from "./connect.js";
import type { Connection } from "./connection.js";

export const CRASH: Rule = {
  id: "server/crash",
  level: "error",
  help: "Look for work that goes on after the answer, and catch its errors. A crash takes every tool away from the host.",
};

// A server that is alive but slow has not crashed, so timing out here is not a failure.
const PING_MS = 500;
// How a process ends, or a shell reports its end, when our own signals stop it.
const STOPPED = ["exited with code 0", "exited with code 137", "exited with code 143"].concat(
  ["SIGTERM", "SIGKILL"].map((signal) => `was killed by ${signal}`),
);

/** Closes a connection. Returns its findings, with one more if the server crashed after its last answer. */
export async function closeCheckingForCrash(
  connection: Connection,
  target: Target,
  options: ConnectOptions,
): Promise<Finding[]> {
  const isWanted = !options.onlyAsked && !options.signal?.aborted;
  const loss = isWanted ? await whyGone(connection) : undefined;
  // How the server exits is the evidence, so it gets the time to do so.
  await connection.close({ isPatient: isWanted });
  const message = loss ?? (isWanted ? await whyUnclean(connection, target, options) : undefined);
  if (message === undefined || options.signal?.aborted) return connection.findings;
  const { id: rule, level, help } = CRASH;
  const crash: Finding = { rule, level, message, help, evidence: connection.log.stderrSince(0), count: 1 };
  return [...connection.findings, masked(crash, connection.log.redactor)];
}

async function whyGone(connection: Connection): Promise<string | undefined> {
  try {
    await connection.ping({ timeoutMs: PING_MS });
    return undefined;
  } catch (error) {
    if (!isProblem(error)) throw error;
    const cause = connection.ended ?? (isProblem(error, "closed", "network") ? error : undefined);
    return cause && `The server was gone after its last answer. ${cause.message}`;
  }
}

/** Some servers always exit with an error when stdin ends. A second start, with no call, tells that from a crash. */
async function whyUnclean(
  connection: Connection,
  target: Target,
  options: ConnectOptions,
): Promise<string | undefined> {
  const exit = exitOf(connection);
  if (exit === undefined || STOPPED.includes(exit)) return undefined;
  if (isHttpTarget(target)) return `The server ${exit} as its session ended.`;
  try {
    const { protocolVersion } = connection.info;
    const idle = await connect(target, { ...options, protocolVersion, trace: undefined });
    await idle.close({ isPatient: true });
    if (exitOf(idle) === exit) return undefined;
  } catch (error) {
    if (!isProblem(error)) throw error;
  }
  return `The server ${exit} just after its last answer.`;
}

function exitOf({ log }: Connection): string | undefined {
  const last = log.since(0).findLast(({ kind }) => kind === "exit" || kind === "open");
  if (last?.kind !== "exit") return undefined;
  return last.signal ? `was killed by ${last.signal}` : `exited with code ${last.code}`;
}
