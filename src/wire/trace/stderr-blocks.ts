import { stripVTControlCharacters } from "node:util";
import type { TrafficEntry } from "./events.js";

const MOST_LINES = 1000;
// An indented or boxed frame, or a line that Python, Java, Go, Rust or Node prints within a trace.
const WITHIN_TRACE =
  /^(?:\s|$|[│╭╰]|\}$|Caused by\b|During handling of|The above exception|goroutine \d|created by |\[signal |stack backtrace:|note: (?:run with|Some details)|Node\.js v)/;
// For a line that is not indented: the line before it, and how it begins itself.
const SEQUELS: [before: RegExp, line: RegExp][] = [
  [/^(?:During handling of|The above exception)/, /^Traceback /],
  [/^(?:goroutine \d|\t.*\.go:\d)/, /^\S+\(.*\)$/],
  [/ panicked at .*:$/, /^/],
  [/^\s*\^+$/, /^[\w.]*(?:Error|Exception)\b/],
];
const PYTHON_EXCEPTION = /^[A-Za-z_][\w.]*(?:: |:?$)/;

/** The entries, with the stderr lines of one stack trace joined into one, at the place of the first. */
export function withTracesJoined(entries: TrafficEntry[]): TrafficEntry[] {
  const joined: TrafficEntry[] = [];
  let block: { text: string } | undefined;
  let [before, lines, awaitsException] = ["", 0, false];
  for (const entry of entries) {
    if (entry.kind !== "stderr") {
      // An answer may overtake the end of a trace, since they come through two pipes. A new request starts afresh.
      if (entry.kind === "frame" && entry.from === "client" && !awaitsException) block = undefined;
      joined.push(entry);
      continue;
    }
    const line = stripVTControlCharacters(entry.text.slice(0, 1000));
    const endsPython = awaitsException && PYTHON_EXCEPTION.test(line.trimStart());
    const follows = WITHIN_TRACE.test(line) || SEQUELS.some(([first, next]) => first.test(before) && next.test(line));
    if (block && lines++ < MOST_LINES && (endsPython || follows)) block.text += `\n${entry.text}`;
    else {
      const copy = { ...entry };
      joined.push(copy);
      [block, lines, awaitsException] = [copy, 1, false];
    }
    // A statement of a frame, such as a bare name, is indented under its `File` line.
    if (endsPython && !(/^\s*File "/.test(before) && /^\s/.test(line))) awaitsException = false;
    if (line.includes("Traceback (most recent call last)")) awaitsException = true;
    if (line.trim()) before = line;
  }
  return joined;
}
