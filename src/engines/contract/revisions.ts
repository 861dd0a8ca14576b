import { listAt } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import { isProblem, Problem } from "../../base/report/problem.js";
import { type ConnectOptions, connect } from "../../services/client/connect.js";
import type { Connection } from "../../services/client/connection.js";
import { LATEST_HANDSHAKE, REVISIONS, type Revision, STATELESS } from "../../wire/protocol/revisions.js";
import type { Target } from "../../wire/target/target.js";

/** For each revision checked so far, whether the server supports it. */
export type RevisionSupport = Map<string, boolean>;

/** What an open connection already shows, with no extra connection. */
export async function revisionsShownBy(
  connection: Connection,
  { protocolVersion }: ConnectOptions,
): Promise<RevisionSupport> {
  const agreed = connection.info.protocolVersion;
  if (agreed === STATELESS) {
    // Only listed revisions are certain: the official SDK omits those that need a handshake.
    const listed = listAt(await connection.requestRaw("server/discover"), "supportedVersions");
    return new Map([agreed, ...listed.filter((name) => typeof name === "string")].map((name) => [name, true]));
  }
  const asked = (protocolVersion ?? "auto") === "auto" ? [STATELESS, LATEST_HANDSHAKE] : [LATEST_HANDSHAKE];
  return new Map([...asked.map((name): [string, boolean] => [name, false]), [agreed, true]]);
}

/**
 * Tries each remaining revision on its own connection, since a server may answer a second `initialize` in any way. They
 * run one at a time, since a server may hold a lock or a port.
 */
export async function findRevisions(
  target: Target,
  options: ConnectOptions,
  known: RevisionSupport,
): Promise<string[]> {
  const spoken = new Map(known);
  for (const revision of REVISIONS) {
    if (spoken.has(revision)) continue;
    spoken.set(revision, false);
    const answer = await answerTo(revision, target, options);
    if (answer) spoken.set(answer, true);
  }
  return [...spoken].flatMap(([revision, isSpoken]) => (isSpoken ? revision : []));
}

/** For a server that speaks the stateless revision. A crash or a timeout is no refusal. */
export async function refusesHandshake(target: Target, options: ConnectOptions): Promise<boolean> {
  try {
    return (await answerTo(LATEST_HANDSHAKE, target, options)) === undefined;
  } catch (error) {
    if (!isProblem(error) || error.code === "cancelled") throw error;
    return false;
  }
}

/** The revision that the server chooses when asked for this one. Undefined if it refuses. */
async function answerTo(revision: Revision, target: Target, options: ConnectOptions): Promise<Revision | undefined> {
  try {
    // `auto` copes with an old server that ignores the stateless opening.
    const protocolVersion = revision === STATELESS ? "auto" : revision;
    const connection = await connect(target, { ...options, protocolVersion, acceptOtherRevision: true });
    await connection.close();
    return connection.info.protocolVersion;
  } catch (error) {
    if (!isProblem(error) || error.code === "cancelled") throw error;
    if (isRefusal(error)) return undefined;
    // A crash or a timeout may not happen next time, and a guess would show as a change of the contract.
    throw new Problem({
      ...error.data,
      message: `Whether the server speaks revision ${revision} could not be found out. ${error.message}`,
      help: advice`Name one revision with {protocolVersion}, and the others are not asked for.`,
    });
  }
}

function isRefusal(problem: Problem): boolean {
  if (problem.code === "http") return /\bHTTP 40[0456]\b/.test(problem.message);
  return problem.code === "rpc-error" || problem.code === "handshake";
}
