import type { IncomingMessage } from "node:http";
import { type Json, textAt } from "../../../base/json/value.js";
import { RecentMap } from "../../../base/util/recent-map.js";
import { META } from "../../../wire/protocol/messages.js";
import { STATELESS } from "../../../wire/protocol/revisions.js";
import { type HttpTarget, loggedTarget } from "../../../wire/target/target.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import { isSuccess } from "../../../wire/transport/http-body.js";
import type { Recorder } from "./recorder.js";

const MOST_REMEMBERED = 10_000;

export interface Connection {
  log: TrafficLog;
  transport: NonNullable<HttpTarget["transport"]>;
  exchanges: number;
  /** Whether the server has accepted a POST and given no session id. */
  isSessionless?: boolean;
}

/** Groups the requests on one port into conversations, as the wire rules need. */
export class Connections {
  readonly #byKey = new RecentMap<string, Connection>(MOST_REMEMBERED);
  readonly #paths = new Set<string>();

  constructor(
    private readonly target: HttpTarget,
    private readonly recorder: Recorder,
  ) {
    this.#paths.add(new URL(target.url).pathname);
  }

  /** Nothing for a request that is not MCP, such as one for a sign-in. */
  of({ method = "", headers }: IncomingMessage, url: URL, body: Json | undefined): Connection | undefined {
    const announced = method === "POST" ? this.#byKey.get(`endpoint ${url.href}`) : undefined;
    if (announced) return announced;
    if (!this.#paths.has(url.pathname) || !["GET", "POST", "DELETE"].includes(method)) return undefined;
    const { "mcp-session-id": session, "mcp-protocol-version": revision, "user-agent": agent } = headers;
    // Without a session, the client's name is all that tells one from another.
    const latest = `handshake ${agent}`;
    if (textAt(body, "method") === "initialize") return this.#open(latest);
    if (session !== undefined) return this.#known(`session ${session}`);
    if (revision === STATELESS || textAt(body, "params", "_meta", META.protocolVersion) !== undefined) {
      return this.#known(`stateless ${agent} ${textAt(body, "params", "_meta", META.clientInfo, "name")}`);
    }
    const opensStream = method === "GET" && revision === undefined && !this.#byKey.get(latest)?.isSessionless;
    return opensStream ? this.#open(`stream ${agent}`, "sse") : this.#known(latest);
  }

  answered(connection: Connection, request: IncomingMessage, url: URL, { statusCode, headers }: IncomingMessage): void {
    const { location, "mcp-session-id": session } = headers;
    if (session !== undefined) this.#byKey.set(`session ${session}`, connection);
    if (request.method === "POST" && isSuccess(statusCode)) connection.isSessionless ??= session === undefined;
    if (location !== undefined && URL.canParse(location, url.href)) this.#paths.add(new URL(location, url).pathname);
  }

  announced(connection: Connection, endpoint: string, stream: URL): void {
    if (URL.canParse(endpoint, stream.href)) this.#byKey.set(`endpoint ${new URL(endpoint, stream).href}`, connection);
  }

  #known(key: string): Connection {
    return this.#byKey.get(key) ?? this.#open(key);
  }

  #open(key: string, transport: Connection["transport"] = "streamable-http"): Connection {
    const connection = { log: this.recorder.open(loggedTarget(this.target, transport)), transport, exchanges: 0 };
    this.#byKey.set(key, connection);
    return connection;
  }
}
