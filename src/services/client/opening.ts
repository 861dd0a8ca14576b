import { toText } from "../../base/json/codec.js";
import { type Json, type JsonObject, listAt, objectAt, textAt } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import { isProblem, Problem } from "../../base/report/problem.js";
import { formatDuration } from "../../base/text/escape.js";
import { META } from "../../wire/protocol/messages.js";
import { isRevision, REVISIONS, type Revision, STATELESS } from "../../wire/protocol/revisions.js";
import type { TransportName } from "../../wire/target/target.js";
import { badResponse, rpcErrorOf } from "./answers.js";
import { Call } from "./call.js";
import type { Channel, Outgoing } from "./channel.js";
import { type Identity, versionHeader, withEnvelope, withUsersMeta } from "./envelope.js";

/** What a server said of itself when the connection opened. */
export interface NegotiatedInfo {
  protocolVersion: Revision;
  /** What the server named in its place, under `acceptUnknownRevision`. */
  unknownRevision?: string;
  serverCapabilities: JsonObject;
  serverInfo?: JsonObject;
  serverInstructions?: string;
}

/** The server listed the revisions that it supports, and ours is not among them. */
export class OtherRevisions extends Problem {
  constructor(
    asked: Revision,
    readonly offered: Json[],
  ) {
    const names = offered.map(toText);
    super({
      code: "handshake",
      message: `The server does not speak revision ${asked}. It offers ${names.slice(0, 10).join(", ") || "none"}.`,
      help: advice`We speak ${REVISIONS.join(", ")}. Choose one that the server offers with {protocolVersion}.`,
    });
  }
}

export function silenceHelp(transport: TransportName): string {
  const slowStart = advice`If it is slow to start, raise {startupTimeout}.`;
  return {
    stdio: advice`${slowStart} Otherwise it may be waiting for a Content-Length header (MCP sends one message per line), may not flush its stdout, or may serve HTTP (use {url}).`,
    "streamable-http": `Check that it is an MCP server. ${slowStart}`,
    sse: `If the server speaks Streamable HTTP, leave the transport out. ${slowStart}`,
  }[transport];
}

/** The two requests that can open a connection, under one start-up deadline. */
export class Opening {
  readonly #deadline: number;
  readonly #calls = new Set<Call>();

  constructor(
    readonly channel: Channel,
    private readonly identity: Identity,
    private readonly timeoutMs: number,
    private readonly signal?: AbortSignal,
  ) {
    this.#deadline = performance.now() + timeoutMs;
  }

  async discover(): Promise<NegotiatedInfo> {
    const ask = (): Promise<JsonObject> =>
      this.#request(withEnvelope("server/discover", undefined, STATELESS, this.identity));
    // A refusal may offer the very revision that it refused, as when a fleet is half upgraded. So retry once.
    const result = await ask().catch((error: unknown) =>
      listAt(rpcErrorOf(error), "data", "supported").includes(STATELESS) ? ask() : Promise.reject(error),
    );
    if (!Array.isArray(result.supportedVersions)) {
      throw badResponse("server/discover", "it has no supportedVersions", result, this.channel.log);
    }
    if (!result.supportedVersions.includes(STATELESS))
      throw new OtherRevisions(STATELESS, listAt(result, "supportedVersions"));
    return agreement(STATELESS, result, objectAt(result, "_meta", META.serverInfo) ?? objectAt(result, "serverInfo"));
  }

  /**
   * A request of the stateless era that is harmless in any. On the official SDK the first such request ties a process
   * to that era, so an `initialize` queued behind it is refused and the process stays usable.
   */
  preferStateless(): void {
    this.#request(withEnvelope("ping", undefined, STATELESS, this.identity)).catch(() => {});
  }

  /** Sends `initialize`. The handshake is complete only after `confirm`. */
  async initialize(protocolVersion: Revision): Promise<NegotiatedInfo> {
    const { clientInfo, capabilities, offeredRevision = protocolVersion, acceptUnknownRevision } = this.identity;
    const result = await this.#request({
      method: "initialize",
      params: withUsersMeta({ protocolVersion: offeredRevision, capabilities, clientInfo }, this.identity),
    });
    const answered = result.protocolVersion;
    if (answered === undefined) throw badResponse("initialize", "it has no protocolVersion", result, this.channel.log);
    const serverInfo = objectAt(result, "serverInfo");
    if (isRevision(answered) && answered !== STATELESS) return agreement(answered, result, serverInfo);
    if (!acceptUnknownRevision || typeof answered !== "string" || answered === "")
      throw new OtherRevisions(protocolVersion, [answered]);
    return { ...agreement(protocolVersion, result, serverInfo), unknownRevision: answered };
  }

  async confirm({ protocolVersion }: NegotiatedInfo): Promise<void> {
    if (protocolVersion === STATELESS) return;
    const headers = versionHeader(protocolVersion);
    const method = "notifications/initialized";
    const response = new AbortController();
    await this.#timed(method, async (call) => {
      call.onAbandon = () => response.abort();
      await this.channel.notify({ method, headers }, response.signal).catch((error: unknown) => {
        throw call.failure ?? error;
      });
    });
    await this.channel.transport.listen?.(headers);
  }

  /** Stops waiting for whatever is still unanswered. */
  end(): void {
    for (const call of this.#calls) call.cancel();
  }

  #request(outgoing: Outgoing): Promise<JsonObject> {
    return this.#timed(outgoing.method, (call) => this.channel.request(outgoing, call));
  }

  async #timed<T>(method: string, work: (call: Call) => Promise<T>): Promise<T> {
    const remaining = this.#deadline - performance.now();
    const call = new Call(method, { timeoutMs: remaining, maxTimeMs: remaining }, this.signal);
    this.#calls.add(call);
    try {
      return await work(call);
    } catch (error) {
      if (!isProblem(error, "timeout")) throw error;
      const isExplained = error.data.help !== call.failure?.data.help;
      throw new Problem({
        ...error.data,
        message: `The start-up timed out: the server did not answer ${method} within ${formatDuration(this.timeoutMs)}.`,
        help: isExplained ? error.data.help : silenceHelp(this.channel.transport.name),
      });
    } finally {
      call.end();
      this.#calls.delete(call);
    }
  }
}

function agreement(protocolVersion: Revision, result: JsonObject, serverInfo: JsonObject | undefined): NegotiatedInfo {
  return {
    protocolVersion,
    serverCapabilities: objectAt(result, "capabilities") ?? {},
    serverInfo,
    serverInstructions: textAt(result, "instructions"),
  };
}
