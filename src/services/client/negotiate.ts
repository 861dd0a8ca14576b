import { type Json, listAt } from "../../base/json/value.js";
import { isProblem, Problem } from "../../base/report/problem.js";
import { ERROR_CODES } from "../../wire/protocol/messages.js";
import { HANDSHAKE_REVISIONS, LATEST_HANDSHAKE, type Revision, STATELESS } from "../../wire/protocol/revisions.js";
import { isHttpTarget, type Target } from "../../wire/target/target.js";
import { NetworkProblem } from "../../wire/transport/network-problem.js";
import { within } from "../../wire/transport/timers.js";
import { HttpFailure, rpcErrorOf } from "./answers.js";
import { type NegotiatedInfo, type Opening, OtherRevisions } from "./opening.js";

/**
 * - `auto`: the stateless revision if the server speaks it, else the handshake.
 * - `legacy`: the handshake only.
 * - `legacy-first`: the handshake, and the stateless revision only if that is refused.
 */
export type ProtocolChoice = "auto" | "legacy" | "legacy-first" | Revision;

// How long the discover probe waits before `initialize` is sent too. A server that ignores it costs only this.
const PROBE_ALONE_MS = 600;
// How long the probe's answer may lag behind the answer to `initialize`, after a success and after a refusal.
const AFTER_SUCCESS_MS = 50;
const AFTER_REFUSAL_MS = 1000;
const SSE_ENDPOINT_MS = 5000;

type Outcome = NegotiatedInfo | Problem;

/** Finds the era, the revision and, for a bare URL, the transport. The channel is open before and after. */
export async function negotiate(opening: Opening, target: Target, choice: ProtocolChoice): Promise<NegotiatedInfo> {
  try {
    const agreement = await agree(opening, target, choice).catch((error: unknown) =>
      trySse(error, opening, target, choice),
    );
    await opening.confirm(agreement);
    return agreement;
  } finally {
    opening.end();
  }
}

async function agree(opening: Opening, target: Target, choice: ProtocolChoice): Promise<NegotiatedInfo> {
  if (choice === STATELESS) return opening.discover().catch(notStateless);
  if (choice !== "auto" && choice !== "legacy" && choice !== "legacy-first") return opening.initialize(choice);
  // HTTP+SSE is older than the stateless era.
  if (choice === "legacy" || target.transport === "sse") return handshake(opening);
  if (choice === "auto") return probe(opening, target);
  const first = await settled(handshake(opening));
  if (!isRefusal(first)) return unwrap(first);
  const discovery = settled(opening.discover());
  const second = await (hasNoHandshake(first) ? discovery : within(AFTER_REFUSAL_MS * 5, discovery));
  return unwrap(isAgreement(second) ? second : first);
}

/** `initialize`, once more with another revision if the refusal names one that we speak. */
function handshake(opening: Opening, revision: Revision = LATEST_HANDSHAKE): Promise<NegotiatedInfo> {
  return opening.initialize(revision).catch((error: unknown) => {
    const other = HANDSHAKE_REVISIONS.find((known) => known < revision && offeredBy(error).includes(known));
    if (!other) throw error;
    return opening.initialize(other);
  });
}

async function probe(opening: Opening, target: Target): Promise<NegotiatedInfo> {
  const discovery = settled(opening.discover());
  const early = await within(PROBE_ALONE_MS, discovery);
  if (early) return early instanceof Problem ? afterProbe(early, opening, target) : early;

  // Silence: an old server that ignores the probe, or any server that is still starting. Both requests stay open.
  if (!isHttpTarget(target)) opening.preferStateless();
  const greeting = settled(handshake(opening));
  const first = await Promise.race([discovery, greeting]);
  const greeted = await (isStateless(first) ? within(AFTER_REFUSAL_MS, greeting) : greeting);
  const patienceMs = isAgreement(greeted) ? AFTER_SUCCESS_MS : AFTER_REFUSAL_MS;
  const discovered = await (hasNoHandshake(greeted) ? discovery : within(patienceMs, discovery));
  if (isStateless(discovered)) return isAgreement(greeted) ? backToStateless(opening, target) : discovered;
  if (opening.channel.ended && discovered instanceof Problem) return afterProbe(discovered, opening, target);
  return unwrap(greeted as Outcome);
}

/** The probe failed. Unless the failure is conclusive, the server is of the handshake era. */
async function afterProbe(failure: Problem, opening: Opening, target: Target): Promise<NegotiatedInfo> {
  if (isFinal(failure)) throw failure;
  const offered = offeredBy(failure);
  const revision = HANDSHAKE_REVISIONS.find((known) => offered.includes(known));
  const isModern = failure instanceof OtherRevisions || rpcErrorOf(failure)?.code === ERROR_CODES.unsupportedVersion;
  if (isModern && !revision) throw new OtherRevisions(STATELESS, offered);
  if (!opening.channel.ended) {
    const outcome = await settled(handshake(opening, revision));
    // Some servers answer the probe and then crash because of it.
    if (!opening.channel.ended || isAgreement(outcome)) return unwrap(outcome);
  }
  await opening.channel.open(target);
  return handshake(opening, revision);
}

/** A slow server answered both openings, and the second may have tied its process or session to the old era. */
async function backToStateless(opening: Opening, target: Target): Promise<NegotiatedInfo> {
  const again = isHttpTarget(target) ? undefined : await within(AFTER_REFUSAL_MS, settled(opening.discover()));
  if (isAgreement(again)) return again;
  await opening.channel.open(target);
  return opening.discover();
}

async function trySse(
  failure: unknown,
  opening: Opening,
  target: Target,
  choice: ProtocolChoice,
): Promise<NegotiatedInfo> {
  const mayBeSse = failure instanceof HttpFailure && [400, 404, 405].includes(failure.status);
  if (!mayBeSse || !isHttpTarget(target) || target.transport || choice === STATELESS) throw failure;
  const sse = { ...target, transport: "sse" as const };
  const { channel } = opening;
  await channel.open(sse);
  const mark = channel.log.mark;
  const attempt = settled(agree(opening, sse, choice));
  const outcome = await within(SSE_ENDPOINT_MS, attempt);
  const isSse = channel.log.since(mark).some((entry) => entry.kind === "sse" && /^event: ?endpoint/m.test(entry.text));
  if (isSse || isProblem(outcome, "auth", "cancelled")) return unwrap(await attempt);
  throw failure;
}

function notStateless(error: unknown): never {
  if (!isRefusal(error) && !isProblem(error, "closed")) throw error;
  if (error instanceof OtherRevisions) throw error;
  const message = `The server does not speak revision ${STATELESS}. ${error.message}`;
  throw new Problem({
    ...error.data,
    code: "handshake",
    message,
    help: "Let the revision be negotiated: leave it out.",
  });
}

/** The revisions that a refusal names. */
export function offeredBy(failure: unknown): Json[] {
  return failure instanceof OtherRevisions ? failure.offered : listAt(rpcErrorOf(failure), "data", "supported");
}

/** The refusal of `initialize` points to the stateless era, so discovery gets the whole startup timeout. */
function hasNoHandshake(refusal: unknown): boolean {
  return offeredBy(refusal).includes(STATELESS) || rpcErrorOf(refusal)?.code === ERROR_CODES.methodNotFound;
}

/** The server is reachable and refused. 401 and 403 are about credentials, not the revision. */
function isRefusal(outcome: unknown): outcome is Problem {
  return (
    isProblem(outcome, "rpc-error", "handshake", "bad-response") ||
    (outcome instanceof HttpFailure && outcome.code === "http")
  );
}

function isFinal(failure: Problem): boolean {
  // An old server may crash on the probe and drop the socket, which is not proof that it cannot be reached.
  if (failure instanceof NetworkProblem) return failure.step !== "HTTP";
  return isProblem(failure, "auth", "cancelled", "timeout", "spawn", "limit");
}

function isAgreement(outcome: Outcome | undefined): outcome is NegotiatedInfo {
  return outcome !== undefined && !(outcome instanceof Problem);
}

function isStateless(outcome: Outcome | undefined): outcome is NegotiatedInfo & { protocolVersion: typeof STATELESS } {
  return isAgreement(outcome) && outcome.protocolVersion === STATELESS;
}

function settled(attempt: Promise<NegotiatedInfo>): Promise<Outcome> {
  return attempt.catch((error: unknown) => (isProblem(error) ? error : Promise.reject(error)));
}

function unwrap(outcome: Outcome): NegotiatedInfo {
  if (outcome instanceof Problem) throw outcome;
  return outcome;
}
