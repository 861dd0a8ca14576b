import { isObject, type JsonObject, listAt, objectAt, valueAt } from "../../../base/json/value.js";
import { RecentMap } from "../../../base/util/recent-map.js";
import type { TransportName } from "../../target/target.js";
import { type IdKey, OpenRequests } from "../open-requests.js";
import { handshakeRevisionOf, isRevision, type Revision, STATELESS } from "../revisions.js";
import { type Arrival, type Exchange, headerIn, type Request } from "./context.js";

const MOST_OPEN = 10_000;

/** A subscriptions/listen request that the server has not ended. */
export interface Subscription {
  request: Request;
  /** The filter that the server acknowledged, and the log position where it did. */
  agreed?: JsonObject;
  agreedAt?: number;
}

/** The state that one connection's traffic has shown so far. It applies no rules. */
export class Conversation {
  readonly open = new OpenRequests<Request>(MOST_OPEN);
  readonly exchanges = new RecentMap<number | undefined, Exchange>(MOST_OPEN);
  readonly subscriptions = new RecentMap<IdKey, Subscription>(MOST_OPEN);
  /** The revision of the server's unsolicited messages. */
  revision: Revision | undefined;
  /** What the client declared in the handshake. */
  clientCapabilities: JsonObject | undefined;
  sessionId: string | undefined;
  /** Whether the client has confirmed the handshake. */
  isInitialized = false;
  /** The GET stream, while it is open. */
  listening: Exchange | undefined;
  /** Frames that the client sent malformed. Each may be answered under any id. */
  malformed = 0;
  /** The latest notification from the client. */
  notified: Pick<Request, "method" | "params" | "frame"> | undefined;
  #handshake: Revision | undefined;
  #speaksStateless = false;
  readonly #capabilities: { handshake?: JsonObject; stateless?: JsonObject } = {};
  #latestAnswered = 0;

  constructor(readonly transport: TransportName) {}

  /** Without a session id, each POST may come from a different client and reach a different server instance. */
  get isOneClient(): boolean {
    return this.transport !== "streamable-http" || this.sessionId !== undefined;
  }

  /** What the server declared in that revision's era, if it has been asked. */
  capabilities(revision: Revision | undefined): JsonObject | undefined {
    return revision && this.#capabilities[revision === STATELESS ? "stateless" : "handshake"];
  }

  revisionOf({ isIrregular, isStateless }: Request): Revision | undefined {
    if (isIrregular) return undefined;
    if (isStateless) return this.#speaksStateless ? STATELESS : undefined;
    return this.revision === STATELESS ? undefined : this.#handshake;
  }

  /** Whether the HTTP request names that revision. One that names none is taken for 2025-03-26. */
  agreesWithHeader(revision: Revision | undefined, exchange: Exchange | undefined): boolean {
    if (!exchange || this.transport !== "streamable-http") return true;
    return (headerIn(exchange.sentHeaders, "mcp-protocol-version") ?? "2025-03-26") === revision;
  }

  /** Whether the server has answered a request sent after that log position, and so has seen what came before. */
  hasCaughtUpWith(seq: number): boolean {
    return this.#latestAnswered > seq;
  }

  /** Whether a message cannot already have been in flight, on another stream, at that log position. */
  isSurelyAfter(seq: number, { exchange }: Arrival): boolean {
    return this.transport !== "streamable-http" || (exchange?.seq ?? 0) > seq || this.hasCaughtUpWith(seq);
  }

  asked(request: Request): void {
    // Of two open requests with one id, one answer will seem to match nothing.
    if (this.open.add(request)) this.malformed++;
    if (request.method !== "initialize" || this.isInitialized) return;
    this.clientCapabilities = objectAt(request.params, "capabilities");
    this.#handshake = handshakeRevisionOf(request.params.protocolVersion);
    if (this.revision !== STATELESS) this.revision = this.#handshake;
  }

  confirmed(): void {
    this.isInitialized = true;
    this.revision = this.#handshake ?? this.revision;
  }

  answered(request: Request, { result }: JsonObject, exchange: Exchange | undefined): void {
    this.open.answer(request);
    this.#latestAnswered = Math.max(this.#latestAnswered, request.frame.seq);
    if (request.method !== "initialize") {
      if (request.isStateless && isObject(result)) this.#learnStateless(request, result);
    } else if (isObject(result)) this.#learnHandshake(request, result, exchange);
    // A refusal is in no revision: it may come from a server of the other era.
    else request.isIrregular = true;
  }

  #learnHandshake(request: Request, result: JsonObject, exchange: Exchange | undefined): void {
    if (isHandshakeRevision(result.protocolVersion)) this.#handshake = result.protocolVersion;
    this.revision = this.#handshake;
    this.#capabilities.handshake = objectAt(result, "capabilities");
    this.clientCapabilities = objectAt(request.params, "capabilities");
    const sessionId = exchange && headerIn(exchange.headers, "mcp-session-id");
    if (sessionId === undefined || sessionId === this.sessionId) return;
    this.sessionId = sessionId;
    this.isInitialized = false;
  }

  /** An older server may answer anything to a stateless request, so only a sign of the new era counts. */
  #learnStateless({ method }: Request, result: JsonObject): void {
    const listsVersions = method === "server/discover" && Array.isArray(valueAt(result, "supportedVersions"));
    const isSign = listsVersions
      ? listAt(result, "supportedVersions").includes(STATELESS)
      : result.resultType !== undefined;
    if (!isSign) return;
    this.#speaksStateless = true;
    if (!this.isInitialized) this.revision = STATELESS;
    if (method === "server/discover") this.#capabilities.stateless = objectAt(result, "capabilities");
  }
}

function isHandshakeRevision(version: unknown): version is Revision {
  return isRevision(version) && version !== STATELESS;
}
