import { stripVTControlCharacters } from "node:util";
import { pythonExceptions } from "./python-traceback.js";
import type { Thrown } from "./thrown.js";

const LONGEST_LINE = 1000;
// JavaScript, Java and C# all print a line with the type and the message, then a line with "at" for each frame.
const WITH_FRAMES = /\b(\w*(?:Error|Exception))(?: [[(]\w+[\])])?(?:: (.*))?\n((?:[ \t]+at .*\n?)+)/g;
const FRAME_PLACE = /(?:\(| in |at (?:async )?)(?:file:\/\/)?([^\s()]+\.[a-z]{2,5}):(?:line )?(\d+)/;
const FOREIGN_FRAME =
  /node_modules|\bnode:|at (?:java|jdk|sun|reactor|io\.modelcontextprotocol|org\.springframework|System|Microsoft|ModelContextProtocol)\./;
const GO_PANIC = /\bpanic(?: serving \S+)?: (.*)\n(?:.*\n){0,3}?goroutine \d+ .*\n((?:.+\n?)*)/g;
const GO_PLACE = /^\t(?!.*\/(?:src\/(?:runtime|net)|pkg\/mod)\/)(.+\.go:\d+)/m;
const RUST_PANIC = /^thread .* panicked at (.+:\d+):\d+:\n(.*)/gm;

/** The exceptions whose stack traces are in a text. Of those in one language, the last printed comes last. */
export function exceptionsIn(output: string): Thrown[] {
  const lines = stripVTControlCharacters(output).split(/\r?\n/);
  const text = lines.map((line) => line.slice(0, LONGEST_LINE)).join("\n");
  const panic = (message = "", place?: string): Thrown => ({ type: "panic", message, place, origin: "runtime" });
  return [
    ...pythonExceptions(text),
    ...[...text.matchAll(WITH_FRAMES)].map(([, type, message = "", frames = ""]) => ({
      type,
      message,
      place: ownPlace(frames),
    })),
    ...[...text.matchAll(GO_PANIC)].map(([, message, frames = ""]) => panic(message, GO_PLACE.exec(frames)?.[1])),
    ...[...text.matchAll(RUST_PANIC)].map(([, place, message]) => panic(message, place)),
  ];
}

function ownPlace(frames: string): string | undefined {
  const own = frames.split("\n").filter((frame) => !FOREIGN_FRAME.test(frame));
  const [, file, line] = own.map((frame) => FRAME_PLACE.exec(frame)).find(Boolean) ?? [];
  return file && `${file}:${line}`;
}
