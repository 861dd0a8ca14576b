import { stringifyJson } from "../../../base/json/codec.js";
import { type JsonObject, objectAt } from "../../../base/json/value.js";
import { VERSION } from "../../../base/util/version.js";
import type { Outgoing } from "../../../services/client/channel.js";
import { versionHeader, withEnvelope } from "../../../services/client/envelope.js";
import { type Fixtures, impliedCapabilities, replyTo } from "../../../services/client/fixtures.js";
import { withApps } from "../../../wire/protocol/apps.js";
import { META } from "../../../wire/protocol/messages.js";
import { declares, isRepeatable, LISTS } from "../../../wire/protocol/methods.js";
import { type Revision, STATELESS } from "../../../wire/protocol/revisions.js";
import type { Answer } from "./answer.js";
import type { Peer, RawMessage } from "./peer.js";

const CLIENT_INFO = { name: "mcp-workbench", version: VERSION };

/** The simulated host, where we declare one. It has no folders to offer. */
export const HOST: Fixtures = {
  roots: [],
  sampling: { content: { type: "text", text: "A sample." } },
  elicitation: { action: "decline" },
};

export const FEATURES = ["tools", "resources", "prompts"] as const;

/** A harmless request that a server with these capabilities must serve. */
export function ordinaryMethod(capabilities: JsonObject, revision: Revision): string {
  const feature = FEATURES.find((each) => declares(capabilities, each));
  return feature ? LISTS[feature].method : revision === STATELESS ? "server/discover" : "ping";
}

/** It declines every elicitation and uses no tool, so it can declare all that a server may want to ask for. */
export const HOST_CAPABILITIES = {
  ...impliedCapabilities(HOST),
  sampling: { tools: {} },
  elicitation: { form: {}, url: {} },
};

/** How a request differs from a normal one. */
export interface RequestOverrides extends Pick<RawMessage, "timeoutMs" | "signal" | "id"> {
  /** Begins the sentence of a finding. By default the method. */
  what?: string;
  /** Overrides the revision's headers. `undefined` removes one. */
  headers?: Record<string, string | undefined>;
  /** Overrides `_meta`, in the same way. */
  meta?: JsonObject;
}

// Far from 0 and 1, which a server that does not echo ids is likely to send.
const FIRST_ID = 100;

/** A minimal client that speaks one revision over a Peer. */
export class ProbeClient {
  #lastId = FIRST_ID;

  constructor(
    readonly peer: Peer,
    public revision: Revision,
    private readonly host: Fixtures = {},
    private readonly declaresApps = false,
  ) {
    peer.requests.add(({ id, ...request }) => {
      // No host of the stateless era would answer.
      if (this.revision === STATELESS) return;
      const text = stringifyJson({ jsonrpc: "2.0", id, ...replyTo(request, host, this.capabilities) });
      peer.respond(text, versionHeader(this.revision));
    });
  }

  get capabilities(): JsonObject {
    const isFull = this.host === HOST && this.revision >= "2025-11-25";
    const capabilities = isFull ? HOST_CAPABILITIES : impliedCapabilities(this.host);
    return this.declaresApps ? withApps(capabilities) : capabilities;
  }

  newId(): number {
    return ++this.#lastId;
  }

  request(method: string, params?: JsonObject, overrides: RequestOverrides = {}): Promise<Answer> {
    const { what = method, id = this.newId() } = overrides;
    // Without the extension, the server might no longer know a tool that it listed.
    const own = this.declaresApps && objectAt(overrides.meta, META.clientCapabilities);
    const meta = own ? { ...overrides.meta, [META.clientCapabilities]: withApps(own) } : overrides.meta;
    const fields = meta ? { ...params, _meta: { ...objectAt(params, "_meta"), ...meta } } : params;
    const outgoing = withEnvelope(method, fields, this.revision, {
      clientInfo: CLIENT_INFO,
      capabilities: this.capabilities,
    });
    return this.#send(outgoing, { ...overrides, what, id });
  }

  /** `initialize` has no version header, and may name any version. */
  initialize(protocolVersion: string, overrides: RequestOverrides = {}): Promise<Answer> {
    const params = { protocolVersion, capabilities: this.capabilities, clientInfo: CLIENT_INFO };
    return this.#send(
      { method: "initialize", params },
      { what: `initialize for ${protocolVersion}`, ...overrides, id: this.newId() },
    );
  }

  notify(method: string, given?: JsonObject, what = method): Promise<Answer> {
    // A server of both eras may take a notification without a version for a sign of the older one.
    const params = this.revision === STATELESS ? { ...given, _meta: { [META.protocolVersion]: STATELESS } } : given;
    const headers = { ...versionHeader(this.revision), ...(this.revision === STATELESS && { "Mcp-Method": method }) };
    return this.raw({ what, text: stringifyJson({ jsonrpc: "2.0", method, params }), headers, isNotification: true });
  }

  raw(message: RawMessage): Promise<Answer> {
    return this.peer.send({
      headers: versionHeader(this.revision),
      isRepeatable: true,
      isStateless: this.revision === STATELESS,
      ...message,
    });
  }

  close(): Promise<void> {
    return this.peer.close(versionHeader(this.revision));
  }

  #send(
    { method, params, headers, isStateless }: Outgoing,
    overrides: RequestOverrides & Pick<RawMessage, "what">,
  ): Promise<Answer> {
    const { what, id, timeoutMs, signal } = overrides;
    const all = Object.entries({ ...headers, ...overrides.headers });
    const changed = this.peer.transport.name === "stdio" ? [] : Object.entries(overrides.headers ?? {});
    return this.peer.send({
      ...{ what, id, timeoutMs, signal },
      text: stringifyJson({ jsonrpc: "2.0", id, method, params }),
      headers: Object.fromEntries(all.filter((header): header is [string, string] => header[1] !== undefined)),
      shown: changed.map(([name, value]) => (value === undefined ? `(no ${name})` : `${name}: ${value}`)),
      isStateless,
      isRepeatable: isRepeatable(method),
    });
  }
}
