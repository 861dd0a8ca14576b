import type { JsonObject } from "../../../base/json/value.js";
import { raiseHint } from "../../../base/report/advice.js";
import type { Limits } from "../../../base/util/limits.js";
import { ERROR_CODES, type Message, messagesIn } from "../../../wire/protocol/messages.js";
import { readFrame } from "../../../wire/trace/events.js";
import { toFrame } from "../../../wire/transport/transport.js";

export type Incoming = { messages: Message[] } | { refusal: JsonObject };

/** The messages in a line or a body from the client, or the error to answer it with. */
export function readIncoming(bytes: Buffer, { frameBytes, nesting }: Limits): Incoming {
  if (bytes.length > frameBytes) {
    return refuse(
      ERROR_CODES.invalidRequest,
      `The message has more than ${frameBytes} bytes. ${raiseHint("frameBytes")}`,
    );
  }
  const value = readFrame(toFrame("client", bytes), nesting);
  if (value instanceof Error) return refuse(ERROR_CODES.parseError, "The message cannot be read as a JSON object.");
  const messages = messagesIn(value);
  if (messages.length === 0) return refuse(ERROR_CODES.invalidRequest, "The JSON is not a JSON-RPC message.");
  return { messages };
}

function refuse(code: number, message: string): Incoming {
  return { refusal: { jsonrpc: "2.0", id: null, error: { code, message } } };
}
