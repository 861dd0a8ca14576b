import type { Readable, Writable } from "node:stream";
import { stringifyJson } from "../../../base/json/codec.js";
import type { Limits } from "../../../base/util/limits.js";
import { wholeLines } from "../../../wire/trace/line-splitter.js";
import { readIncoming } from "./incoming.js";
import { Player, type ReplayContext, type Send } from "./player.js";

/** Resolves when the input has ended, and all that can still be answered has been. */
export async function replayOnStdio(
  context: ReplayContext,
  input: Readable,
  output: Writable,
  limits: Limits,
): Promise<void> {
  const send: Send = (message) => void output.write(`${stringifyJson(message)}\n`);
  const player = new Player(context, send);
  const running = new Set<Promise<void>>();
  const lines = wholeLines(limits.frameBytes, (line) => {
    if (line.length < 3 && line.toString().trim() === "") return;
    const incoming = readIncoming(line, limits);
    if ("refusal" in incoming) return send(incoming.refusal);
    for (const message of incoming.messages) {
      const answering = player.receive(message, send).finally(() => running.delete(answering));
      running.add(answering);
    }
  });
  for await (const chunk of input) lines.push(chunk);
  lines.flush();
  player.stopWaiting();
  await Promise.all(running);
}
