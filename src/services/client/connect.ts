import { setImmediate as nextTurn } from "node:timers/promises";
import type { JsonObject } from "../../base/json/value.js";
import { Findings } from "../../base/report/finding.js";
import { isProblem, Problem, type ProblemData, usageProblem } from "../../base/report/problem.js";
import { masked } from "../../base/secrets/boundary.js";
import { Redactor } from "../../base/secrets/redact.js";
import { DEFAULT_LIMITS, type Limits } from "../../base/util/limits.js";
import { withApps } from "../../wire/protocol/apps.js";
import { isRevision, LATEST_HANDSHAKE } from "../../wire/protocol/revisions.js";
import type { WireWatcher } from "../../wire/protocol/watch-wire.js";
import { isHttpTarget, learnSecrets, type Target } from "../../wire/target/target.js";
import type { TrafficEntry } from "../../wire/trace/events.js";
import { TrafficLog } from "../../wire/trace/traffic-log.js";
import type { SignedInTarget } from "../../wire/transport/http-client.js";
import { HttpFailure } from "./answers.js";
import type { Timeouts } from "./call.js";
import { Connection } from "./connection.js";
import { type Fixtures, impliedCapabilities } from "./fixtures.js";
import { offeredBy, type ProtocolChoice } from "./negotiate.js";
import { OtherRevisions } from "./opening.js";
import type { Responders } from "./responders.js";
import { Session, type SessionSettings } from "./session.js";

export interface ConnectOptions extends Partial<Timeouts> {
  /** `auto` by default. */
  protocolVersion?: ProtocolChoice;
  /** Go on, with a warning, if the server answers a named revision with another. By default that is an error. */
  acceptOtherRevision?: boolean;
  /** If the handshake is answered with a revision that does not exist, go on in the one that was asked for. */
  acceptUnknownRevision?: boolean;
  /** Any text to send as the revision in `initialize`. */
  offeredRevision?: string;
  /** Go on, with a finding, if the server refuses the handshake. */
  despiteRefusal?: boolean;
  clientInfo?: JsonObject;
  /** Overrides what the fixtures and responders imply. One that is set to `undefined` is not declared. */
  capabilities?: JsonObject;
  /** Added to the `_meta` of every request. */
  meta?: JsonObject;
  /** Declare the MCP Apps extension, without which a server may hide its views and their tools. */
  apps?: boolean;
  fixtures?: Fixtures;
  /** For the sampling and elicitation requests that no fixture answers. No timeout runs while one works. */
  responders?: Responders;
  /** For the start and the first answer. By default twice `timeoutMs`, and at least 5 seconds. */
  startupTimeoutMs?: number;
  /** Send only the requests asked for. Results are then checked only against tools that were already listed. */
  onlyAsked?: boolean;
  limits?: Partial<Limits>;
  /** Ends the attempt to connect. It also cancels each later call that has no signal of its own. */
  signal?: AbortSignal;
  redactor?: Redactor;
  /** Gets the traffic log before anything is in it. */
  trace?: { follow(log: TrafficLog): void };
}

export const DEFAULT_TIMEOUT_MS = 30_000;

/**
 * Starts or reaches a server and agrees on a revision.
 *
 * @example
 * const server = await connect({ command: "node", args: ["server.js"] });
 * const result = await server.callTool("get_weather", { city: "Seoul" });
 * await server.close();
 */
export async function connect(target: Target, options: ConnectOptions = {}): Promise<Connection> {
  const { protocolVersion: choice = "auto", redactor = new Redactor() } = options;
  if (!isRevision(choice) && !["auto", "legacy", "legacy-first"].includes(choice)) {
    throw usageProblem(`"${choice}" is not a protocol revision, "auto" or "legacy".`);
  }
  learnSecrets(redactor, target);
  redactor.addData(options.meta);
  const log = new TrafficLog({ ...DEFAULT_LIMITS, ...options.limits }, redactor);
  const session = new Session(log, new Findings(), settingsOf(options));
  options.trace?.follow(log);
  let openedAt = 0;
  log.listen((entry) => {
    if (entry.kind === "open") openedAt = entry.seq;
  });
  const watching = watch(log, session.findings);
  try {
    await session
      .open(target, choice)
      .finally(() => watching)
      .catch(async (error: unknown) => {
        if (!options.despiteRefusal || session.channel.ended || !isProblem(error, "rpc-error", "bad-response"))
          throw error;
        session.assumeOpen();
        const rule = "lifecycle/initialize-result";
        const isNamed = session.findings.list().some((finding) => finding.rule === rule);
        if (!isNamed) await session.found(rule, { message: error.message });
      });
    const agreed = session.agreement.protocolVersion;
    const { unknownRevision } = session.agreement;
    if (unknownRevision !== undefined) {
      const message = `The server named the unknown revision ${log.excerpt(unknownRevision, 80)}. We went on in ${agreed}.`;
      await session.found("lifecycle/other-revision", { message });
    } else if (isRevision(choice) && agreed !== choice) {
      if (!options.acceptOtherRevision) throw new OtherRevisions(choice, [agreed]);
      await session.found("lifecycle/other-revision", {
        message: `We asked for ${options.offeredRevision ?? choice}, and the server chose ${agreed}.`,
      });
    }
  } catch (error) {
    await session.close();
    if (!isProblem(error) || error.code === "usage") throw error;
    const failure = asFailureToConnect(error, choice);
    const stderr = log.stderrSince(openedAt);
    const known = failure.evidence?.filter(({ label }) => label !== "stderr" || stderr.length === 0) ?? [];
    throw new Problem(masked({ ...failure, evidence: [...known, ...stderr], unreachable: true }, redactor));
  }
  return new Connection(session, await watching);
}

/** Applies the wire rules to all that is logged from now on. Their code loads while the server starts. */
async function watch(log: TrafficLog, findings: Findings): Promise<WireWatcher> {
  const early: TrafficEntry[] = [];
  let watcher: WireWatcher | undefined;
  log.listen((entry) => (watcher ? watcher.see(entry) : early.push(entry)));
  await nextTurn();
  watcher = new (await import("../../wire/protocol/watch-wire.js")).WireWatcher(log, findings);
  for (const entry of early.splice(0)) watcher.see(entry);
  return watcher;
}

/**
 * For an engine that opens its own transports: signs in if the server requires it, and returns a target whose requests
 * carry the token and refresh it. Server faults other than a refusal are left for that engine to find.
 */
export async function signedIn(target: Target, options: ConnectOptions): Promise<Target> {
  if (!isHttpTarget(target) || !target.oauth) return target;
  let connection: Connection | undefined;
  try {
    connection = await connect(target, options);
    // Some servers let anyone open a connection, and ask only at the first real request.
    await connection.requestRaw("tools/list");
  } catch (error) {
    if (!isProblem(error) || ["auth", "usage", "file", "cancelled"].includes(error.code)) throw error;
  } finally {
    await connection?.close();
  }
  const signedIn: SignedInTarget = { ...target, credentials: (await import("../auth/index.js")).signInFor(target) };
  return signedIn;
}

function asFailureToConnect(error: Problem, choice: ProtocolChoice): ProblemData {
  if (error.code === "closed" && !(error instanceof HttpFailure)) {
    return { ...error.data, message: `${error.message.slice(0, -1)} before the connection was made.` };
  }
  const asked = isRevision(choice) ? choice : LATEST_HANDSHAKE;
  const offered = error instanceof OtherRevisions ? [] : offeredBy(error);
  if (offered.length === 0 || offered.includes(asked)) return error.data;
  return { ...new OtherRevisions(asked, offered).data, evidence: [{ label: "answer", text: error.message }] };
}

export function timeoutsOf(options: ConnectOptions): Timeouts & { startupTimeoutMs: number } {
  const { timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  return {
    timeoutMs,
    maxTimeMs: options.maxTimeMs ?? 10 * timeoutMs,
    startupTimeoutMs: options.startupTimeoutMs ?? Math.max(2 * timeoutMs, 5000),
  };
}

function settingsOf(options: ConnectOptions): SessionSettings {
  const { fixtures = {}, responders = {} } = options;
  const answerable = {
    ...(responders.sampling && { sampling: {} }),
    ...(responders.elicitation && { elicitation: { form: {}, url: {} } }),
  };
  const capabilities = { ...answerable, ...impliedCapabilities(fixtures), ...options.capabilities };
  return {
    ...timeoutsOf(options),
    hasOwnExtensions: options.capabilities?.extensions !== undefined,
    fixtures,
    responders,
    signal: options.signal,
    onlyAsked: options.onlyAsked,
    identity: {
      meta: options.meta,
      offeredRevision: options.offeredRevision,
      acceptUnknownRevision: options.acceptUnknownRevision,
      // The version is that of the suite format's client, which stored snapshots may hold. It is not the package's.
      clientInfo: { name: "mcp-workbench", version: "0.1.0", ...options.clientInfo },
      capabilities: options.apps ? withApps(capabilities) : capabilities,
    },
  };
}
