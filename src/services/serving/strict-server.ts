import {
  type Implementation,
  isJSONRPCErrorResponse,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
  McpServer,
  type McpServerOptions,
  PROTOCOL_VERSION_META_KEY,
  type ProtocolEra,
  ProtocolError,
  ProtocolErrorCode,
  type Transport,
  UnsupportedProtocolVersionError,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { STATELESS } from "../../wire/protocol/revisions.js";

const LIST_METHODS = new Set(["tools/list", "prompts/list", "resources/list", "resources/templates/list"]);
const missingResourceData = z.strictObject({ uri: z.string() });

/**
 * The SDK's server, made strict where the SDK is lenient. It works on the transport, because handlers see a request
 * only after the SDK has normalised it, and the SDK rewrites the error codes that they throw.
 */
export class StrictServer extends McpServer {
  constructor(
    private readonly era: ProtocolEra,
    info: Implementation,
    options: McpServerOptions,
    /** Refusals of the server's own, for requests that it must see as they arrived. */
    private readonly refuse?: (request: JSONRPCRequest) => ProtocolError | undefined,
  ) {
    super(info, options);
  }

  override async connect(transport: Transport): Promise<void> {
    await super.connect(transport);
    const send = transport.send.bind(transport);
    const deliver = transport.onmessage;
    if (this.era === "legacy") {
      transport.send = (message, options): Promise<void> => send(withHandshakeErrorCode(message), options);
    }
    transport.onmessage = (message, extra): void => {
      if (isJSONRPCRequest(message)) {
        const refusal = findRefusal(message, this.era) ?? this.refuse?.(message);
        if (refusal) {
          const error = { code: refusal.code, message: refusal.message, data: refusal.data };
          send({ jsonrpc: "2.0", id: message.id, error }).catch((cause: Error) => transport.onerror?.(cause));
          return;
        }
      }
      deliver?.(message, extra);
    };
  }
}

function findRefusal({ method, params }: JSONRPCRequest, era: ProtocolEra): ProtocolError | undefined {
  // On stdio the SDK checks the version of a connection's opening requests only.
  const requested = params?._meta?.[PROTOCOL_VERSION_META_KEY];
  if (era === "modern" && typeof requested === "string" && requested !== STATELESS) {
    return new UnsupportedProtocolVersionError({ supported: [STATELESS], requested });
  }
  if (LIST_METHODS.has(method) && params?.cursor !== undefined) {
    return new ProtocolError(ProtocolErrorCode.InvalidParams, "Invalid cursor: this server's lists have one page");
  }
  return undefined;
}

/** The handshake revisions give a missing resource -32002, but the SDK sends -32602 in every era. */
function withHandshakeErrorCode(message: JSONRPCMessage): JSONRPCMessage {
  if (!isJSONRPCErrorResponse(message) || message.error.code !== ProtocolErrorCode.InvalidParams) return message;
  if (!missingResourceData.safeParse(message.error.data).success) return message;
  return { ...message, error: { ...message.error, code: ProtocolErrorCode.ResourceNotFound } };
}
