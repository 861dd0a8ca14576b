import { textAt } from "../../../base/json/value.js";
import { versionHeader } from "../../../services/client/envelope.js";
import type { Fixtures } from "../../../services/client/fixtures.js";
import { isRevision, LATEST_HANDSHAKE, type Revision, STATELESS } from "../../../wire/protocol/revisions.js";
import type { Target } from "../../../wire/target/target.js";
import { within } from "../../../wire/transport/timers.js";
import type { Answer } from "./answer.js";
import { Peer } from "./peer.js";
import { ProbeClient, type RequestOverrides } from "./probe-client.js";
import type { Settings } from "./settings.js";

/** A new process or session, and the answer to its first request. */
export interface Opened {
  client: ProbeClient;
  answer: Answer;
  /** The server wrote a message and no newline, so nothing that it says can be read. */
  isUnterminated?: boolean;
}

export interface Discovered extends Opened {
  isStateless: boolean;
  /** `initialize` was sent too, which may have tied the process to the other era. */
  sentInitialize: boolean;
}

// How long to wait before sending a second request, and how long the first answer may then lag behind the second.
const ALONE_MS = 600;
const TRAILING_MS = 1000;
const POLL_MS = 400;
const POLLS_WITHOUT_NEWLINE = 6;

export async function dial(
  target: Target,
  settings: Settings,
  revision: Revision,
  host?: Fixtures,
): Promise<ProbeClient> {
  return new ProbeClient(await Peer.open(target, settings), revision, host);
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
 * Sends `server/discover`, then `tools/list` unless the answer comes quickly: a stateless server may lack only
 * discovery. With `mayInitialize`, `initialize` follows, for an old server that ignores both.
 */
export function discover(client: ProbeClient, settings: Settings, mayInitialize = false): Promise<Discovered> {
  return starting(client, settings, async (overrides, stop) => {
    const discovery = client.request("server/discover", undefined, overrides);
    const early = await within(ALONE_MS, discovery);
    if (early && isDiscovery(early)) return { client, answer: early, isStateless: true, sentInitialize: false };
    const listing = client.request("tools/list", undefined, overrides);
    const both = Promise.all([discovery, listing]);
    const sentInitialize = mayInitialize && !(early && (await within(ALONE_MS, listing)));
    await Promise.race([both, sentInitialize ? client.initialize(LATEST_HANDSHAKE, overrides) : listing]);
    await within(TRAILING_MS, both);
    stop();
    const [answer, listed] = await both;
    return {
      client,
      answer,
      sentInitialize,
      isStateless: isDiscovery(answer) || listed.result?.resultType !== undefined,
    };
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
