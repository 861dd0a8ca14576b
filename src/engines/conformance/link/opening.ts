import { textAt } from "../../../base/json/value.js";
import { versionHeader } from "../../../services/client/envelope.js";
import type { Fixtures } from "../../../services/client/fixtures.js";
import { isRevision, type Revision, STATELESS } from "../../../wire/protocol/revisions.js";
import type { Target } from "../../../wire/target/target.js";
import { within } from "../../../wire/transport/timers.js";
import { INVENTED } from "../invented.js";
import type { Answer } from "./answer.js";
import { unlessIgnored } from "./barrier.js";
import { Peer } from "./peer.js";
import { ProbeClient, type RequestOverrides } from "./probe-client.js";
import type { Settings } from "./settings.js";

/** A new process or session, and the answer to its first request. */
export interface Opened {
  client: ProbeClient;
  answer: Answer;
  /** The server wrote a message and no newline, so nothing that it says can be read. */
  isUnterminated?: boolean;
  /** In the stateless era, the answer to an ordinary request that was sent before `server/discover`. */
  undiscovered?: Answer;
}

export interface Scouted extends Opened {
  isStateless: boolean;
  /** The answer to `initialize` for a version that does not exist, if that was sent. */
  counterOffer?: Answer;
  /** The first request that got no answer at all. */
  unanswered?: Answer;
}

// How long to wait before sending the next request, and how long an earlier answer may then lag behind a later one.
const ALONE_MS = 600;
const TRAILING_MS = 2000;
const POLL_MS = 400;
const POLLS_WITHOUT_NEWLINE = 6;

export async function dial(
  target: Target,
  settings: Settings,
  revision: Revision,
  host?: Fixtures,
): Promise<ProbeClient> {
  return new ProbeClient(await Peer.open(target, settings), revision, host, !settings.plainHost);
}

/** Sends `initialize`. The handshake is complete only after `confirm`. */
export function sendInitialize(client: ProbeClient, version: string, settings: Settings): Promise<Opened> {
  return starting(client, settings, async (overrides) => {
    const answer = await client.initialize(version, overrides);
    const agreed = textAt(answer.result, "protocolVersion");
    if (isRevision(agreed) && agreed !== STATELESS) client.revision = agreed;
    return { client, answer };
  });
}

export async function confirm(client: ProbeClient): Promise<Answer> {
  const sent = await client.notify("notifications/initialized");
  await client.peer.transport.listen?.(versionHeader(client.revision));
  return sent;
}

/**
 * Finds out the server's eras, on a connection that is good for nothing else afterwards: a process may settle on the era
 * of an early message. It gets the same messages in the same order however slowly it starts. `initialize` is also for an
 * old server that ignores all else, and `tools/list` for a stateless one that lacks only discovery.
 */
export function scout(client: ProbeClient, settings: Settings): Promise<Scouted> {
  return starting(client, settings, async (overrides, stop) => {
    const discovery = client.request("server/discover", undefined, overrides);
    const early = await within(ALONE_MS, discovery);
    const initialize = (): Promise<Answer> => client.initialize(INVENTED.version, overrides);
    let offering = client.peer.transport.name === "stdio" ? initialize() : undefined;
    if (offering) await within(ALONE_MS, offering);
    const listing = early && isDiscovery(early) ? discovery : client.request("tools/list", undefined, overrides);
    const either = Promise.race([discovery, listing]);
    // Over HTTP it is the last resort, since it might use up the only session that the server has.
    if (!offering && !(await within(settings.startupTimeoutMs / 2, either))) offering = initialize();
    await Promise.race([either, offering ?? either]);
    const all = Promise.all([discovery, listing, offering]);
    await within(TRAILING_MS, all);
    stop();
    const [answer, listed, counterOffer] = await all;
    const isStateless = isDiscovery(answer) || listed.result?.resultType !== undefined;
    const unanswered = [answer, listed].find(({ response, status }) => !response && status === undefined);
    return { client, answer, isStateless, counterOffer, unanswered };
  });
}

/** Opens the stateless era. An ordinary request `first` settles a process on it, so that no probe can choose the other. */
export function discover(
  client: ProbeClient,
  settings: Settings,
  first?: { method: string; timeoutMs?: number },
): Promise<Opened> {
  return starting(client, settings, async (overrides) => {
    const what = `${first?.method} with no server/discover before it`;
    const timeoutMs = first?.timeoutMs ?? overrides.timeoutMs;
    const undiscovered = first && (await client.request(first.method, undefined, { ...overrides, what, timeoutMs }));
    if (undiscovered && !undiscovered.response) return { client, answer: undiscovered };
    const send = (signal = overrides.signal): Promise<Answer> =>
      client.request("server/discover", undefined, undiscovered ? { signal } : { ...overrides, signal });
    return { client, undiscovered, answer: await (undiscovered ? unlessIgnored(client, TRAILING_MS, send) : send()) };
  });
}

/** Some old servers answer any method with an empty result. */
function isDiscovery({ result }: Answer): boolean {
  const versions = result?.supportedVersions;
  if (Array.isArray(versions) && versions.some(isRevision)) return versions.includes(STATELESS);
  return [versions, result?.resultType, result?.capabilities].some((field) => field !== undefined);
}

/** Runs `work` under the startup timeout, which ends early if the answer lacks only its newline. */
async function starting<T extends Opened>(
  { peer }: ProbeClient,
  { startupTimeoutMs }: Settings,
  work: (overrides: RequestOverrides, stop: () => void) => Promise<T>,
): Promise<T> {
  const waiting = new AbortController();
  const isCut = (): boolean =>
    (peer.transport.unfinishedOutput?.() ?? []).some(({ text }) => /"(?:jsonrpc|result)"/.test(text));
  let polls = 0;
  const timer = setInterval(() => {
    polls = !peer.hasSpoken && isCut() ? polls + 1 : 0;
    if (polls >= POLLS_WITHOUT_NEWLINE) waiting.abort();
  }, POLL_MS);
  try {
    const opened = await work({ timeoutMs: startupTimeoutMs, signal: waiting.signal }, () => waiting.abort());
    return { ...opened, isUnterminated: !peer.hasSpoken && (isCut() || peer.ended?.code === "bad-response") };
  } finally {
    clearInterval(timer);
  }
}
