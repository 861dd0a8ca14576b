import { closeSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileProblem } from "../../../base/files/file-problem.js";
import { makeFolder } from "../../../base/files/write/write-atomic.js";
import { stringifyJson } from "../../../base/json/codec.js";
import { type Json, type JsonObject, valueAt } from "../../../base/json/value.js";
import type { Problem } from "../../../base/report/problem.js";
import { stored } from "../../../base/secrets/boundary.js";
import { type Message, messagesIn } from "../../../wire/protocol/messages.js";
import { isHttpTarget } from "../../../wire/target/target.js";
import { type Frame, readFrame } from "../../../wire/trace/events.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";

type Line = { kind: string; payload: Json; id?: Json };

/** Appends `{kind, payload}` lines. What mcp-probe left out has kinds of its own, so that old readers count as before. */
export class ProbeTrace {
  readonly #descriptor: number;
  #connections = 0;
  #failure: Problem | undefined;

  constructor(private readonly file: string) {
    try {
      makeFolder(dirname(file));
      this.#descriptor = openSync(file, "a", 0o600);
    } catch (error) {
      throw fileProblem("write", file, error);
    }
  }

  follow(log: TrafficLog): void {
    const connection = ++this.#connections;
    const reader = new FrameReader();
    const write = ({ kind, payload, id }: Line): void => {
      const time = new Date().toISOString();
      this.#append(stringifyJson({ kind, payload: stored(payload, log.redactor), id, connection, time }));
    };
    log.listen((entry) => {
      if (entry.kind === "open") reader.isHttp = isHttpTarget(entry.target);
      if (entry.kind === "stderr") write({ kind: "stderr", payload: entry.text });
      if (entry.kind === "exit") write({ kind: "exit", payload: { code: entry.code, signal: entry.signal } });
      if (entry.kind === "frame") reader.linesOf(entry, log.limits.nesting).forEach(write);
    });
  }

  /** Gives the first write that failed, which must not break the conversation. */
  close(): Problem | undefined {
    closeSync(this.#descriptor);
    return this.#failure;
  }

  #append(line: string): void {
    try {
      if (!this.#failure) writeFileSync(this.#descriptor, `${line}\n`);
    } catch (error) {
      this.#failure = fileProblem("write", this.file, error);
    }
  }
}

/** Names the frames of one connection. */
class FrameReader {
  isHttp = false;
  #isOpen = false;

  linesOf(frame: Frame, nesting: number): Line[] {
    const value = readFrame(frame, nesting);
    if (value instanceof Error || messagesIn(value).length === 0)
      return [{ kind: "stray_output", payload: frame.text }];
    return [value].flat().flatMap((body) => messagesIn(body).map((message) => this.#lineOf(frame.from, message, body)));
  }

  #lineOf(from: Frame["from"], message: Message, payload: Json): Line {
    if (this.isHttp && from === "client") return { kind: "http_request", payload };
    if (message.kind === "notification") {
      if (from === "client") this.#isOpen = true;
      return { kind: `${from}_notification`, payload };
    }
    const { id } = message;
    const phase = this.#isOpen ? "" : "handshake_";
    if (message.kind === "request") {
      // The stateless revision opens with no notification.
      if (message.method === "server/discover" && from === "client") this.#isOpen = true;
      return { kind: from === "client" ? `${phase}request` : "server_request", payload, id };
    }
    if (from === "client") return { kind: "client_response", payload, id };
    return this.isHttp
      ? { kind: "http_response", payload, id }
      : { kind: `${phase}response`, payload: outcomeOf(message.body), id };
  }
}

function outcomeOf({ result = null, error = null }: JsonObject): JsonObject {
  if (error === null) return { ok: true, result };
  const [code, message, data] = ["code", "message", "data"].map((key) => valueAt(error, key) ?? null);
  return { ok: false, error: { code, message, data } };
}
