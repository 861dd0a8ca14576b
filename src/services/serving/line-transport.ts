import type { Readable, Writable } from "node:stream";
import {
  CLIENT_CAPABILITIES_META_KEY,
  INVALID_PARAMS,
  INVALID_REQUEST,
  isJSONRPCNotification,
  isJSONRPCRequest,
  isJSONRPCResponse,
  isSpecType,
  type JSONRPCMessage,
  type JSONRPCRequest,
  PARSE_ERROR,
  PROTOCOL_VERSION_META_KEY,
  STDIO_DEFAULT_MAX_BUFFER_SIZE,
  type Transport,
} from "@modelcontextprotocol/server";
import { stringifyJson, tryParseJson } from "../../base/json/codec.js";
import { objectAt } from "../../base/json/value.js";
import { STATELESS } from "../../wire/protocol/revisions.js";

interface Batch {
  waiting: Set<unknown>;
  answers: object[];
}

/** Buffers the answers to a JSON-RPC batch, and writes them as one array when the last is ready. */
class Batches {
  private readonly open = new Set<Batch>();

  constructor(private readonly write: (answers: object[]) => void) {}

  /** `answers` are those known at once: the refusals of the batch's malformed members. */
  expect(ids: unknown[], answers: object[]): void {
    const batch = { waiting: new Set(ids), answers };
    this.open.add(batch);
    this.writeIfComplete(batch);
  }

  /** Whether a batch was waiting for this id. A cancelled request is settled without an answer. */
  settle(id: unknown, answer?: object): boolean {
    const batch = [...this.open].find(({ waiting }) => waiting.has(id));
    if (!batch) return false;
    batch.waiting.delete(id);
    if (answer) batch.answers.push(answer);
    this.writeIfComplete(batch);
    return true;
  }

  private writeIfComplete(batch: Batch): void {
    if (batch.waiting.size > 0) return;
    this.open.delete(batch);
    if (batch.answers.length > 0) this.write(batch.answers);
  }
}

const BATCHING_REVISION = "2025-03-26";

/**
 * Replaces the SDK's stdio transport, which leaves malformed lines and batches unanswered, and lets any stray message
 * without `_meta` commit the process to the handshake era.
 */
export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  private readonly batches = new Batches((answers) => this.write(answers));
  private acceptsBatches = false;
  private eraChosen = false;

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
    /** For a server that passes arguments on: a number that a double would alter arrives as an ExactNumber. */
    private readonly keepsDigits = false,
  ) {}

  async start(): Promise<void> {
    readLines(this.input, STDIO_DEFAULT_MAX_BUFFER_SIZE, (line) => this.receiveLine(line));
    for (const stream of [this.input, this.output]) stream.on("error", () => void this.close());
  }

  async close(): Promise<void> {
    this.input.destroy();
    this.onclose?.();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!isJSONRPCResponse(message) || !this.batches.settle(message.id, message)) this.write(message);
  }

  private write(value: object): void {
    this.output.write(`${stringifyJson(value)}\n`);
  }

  private receiveLine(line: string | undefined): void {
    let value: unknown;
    try {
      value = JSON.parse(line ?? "");
    } catch {
      this.write(errorAnswer(null, PARSE_ERROR, `Parse error: the line is ${line ? "not JSON" : "too long"}`));
      return;
    }
    if (this.keepsDigits && isJSONRPCRequest(value) && value.params?.arguments) {
      value.params.arguments = objectAt(tryParseJson(line ?? ""), "params", "arguments") ?? value.params.arguments;
    }
    const batch = this.acceptsBatches && Array.isArray(value) && value.length > 0 ? value : undefined;
    const members: unknown[] = batch ?? [value];
    const refusals = members.filter((member) => !isMessage(member)).flatMap(refuseMalformed);
    const ids = members.filter(isJSONRPCRequest).map(({ id }) => id);
    if (batch) this.batches.expect(ids, refusals);
    else if (refusals[0]) this.write(refusals[0]);
    for (const message of members.filter(isMessage)) this.receive(message);
  }

  private receive(message: JSONRPCMessage): void {
    if (isJSONRPCNotification(message) && message.method === "notifications/cancelled") {
      this.batches.settle(message.params?.requestId);
    }
    if (this.eraChosen) this.onmessage?.(message);
    else if (isJSONRPCRequest(message)) this.receiveOpening(message);
  }

  private receiveOpening(request: JSONRPCRequest): void {
    const { id, method, params } = request;
    const version = params?._meta?.[PROTOCOL_VERSION_META_KEY];
    if (method === "initialize") {
      this.eraChosen = true;
      this.acceptsBatches = params?.protocolVersion === BATCHING_REVISION;
      this.onmessage?.(request);
    } else if (version !== undefined) {
      const hasCapabilities = params?._meta?.[CLIENT_CAPABILITIES_META_KEY] !== undefined;
      this.eraChosen = method !== "server/discover" && version === STATELESS && hasCapabilities;
      this.onmessage?.(request);
    } else if (method === "ping") {
      this.write({ jsonrpc: "2.0", id, result: {} });
    } else {
      this.write(
        errorAnswer(id, INVALID_PARAMS, `Send initialize first, or put ${PROTOCOL_VERSION_META_KEY} in _meta`),
      );
    }
  }
}

function isMessage(value: unknown): value is JSONRPCMessage {
  return isJSONRPCRequest(value) || isJSONRPCNotification(value) || isJSONRPCResponse(value);
}

/** Nothing for a broken notification or response, since neither may be answered. */
function refuseMalformed(value: unknown): object[] {
  const fields: Record<string, unknown> = typeof value === "object" ? { ...value } : {};
  const isNotification = typeof fields.method === "string" && !("id" in fields);
  const isResponse = !("method" in fields) && ("result" in fields || "error" in fields);
  if (isNotification || isResponse) return [];
  const id = isSpecType.RequestId(fields.id) ? fields.id : null;
  return [errorAnswer(id, INVALID_REQUEST, "Invalid Request: not a JSON-RPC request object")];
}

function errorAnswer(id: string | number | null, code: number, message: string): object {
  return { jsonrpc: "2.0", id, error: { code, message } };
}

/** Hands over each line that is not blank, or `undefined` in place of one longer than `maxLength`. */
function readLines(input: Readable, maxLength: number, onLine: (line: string | undefined) => void): void {
  let line: string | undefined = "";
  const endLine = (): void => {
    if (line?.trim() !== "") onLine(line);
    line = "";
  };
  input.setEncoding("utf8");
  input.on("data", (chunk: string) => {
    for (const [index, piece] of chunk.split("\n").entries()) {
      if (index > 0) endLine();
      if (line !== undefined) line = line.length + piece.length > maxLength ? undefined : line + piece;
    }
  });
  input.on("end", endLine);
}
