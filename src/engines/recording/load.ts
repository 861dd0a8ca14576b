import { Problem } from "../../base/report/problem.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { plural } from "../../base/text/escape.js";
import type { Limits } from "../../base/util/limits.js";
import { TraceReader } from "../../wire/trace/read-trace.js";
import { CallCollector, MOST_MIB } from "./call-collector.js";
import type { RecordedCall } from "./calls.js";

export interface LoadOptions {
  limits?: Partial<Limits>;
  signal?: AbortSignal;
  /** Masks the messages again, for a trace that was made with `--show-secrets`. */
  masker?: Redactor;
}

export interface Recorded {
  /** In the order in which they were sent. */
  calls: RecordedCall[];
  /** What the trace lacks. */
  notes: string[];
  /** Where it holds masks. Empty if nowhere. */
  masks: string;
}

/** The calls of a trace, all in memory. Throws if it has none that was answered. */
export async function loadCalls(file: string, { limits, signal, masker }: LoadOptions = {}): Promise<Recorded> {
  const reader = new TraceReader(file, { limits, signal });
  const collector = new CallCollector(masker, limits?.nesting);
  for await (const events of reader) {
    for (const event of events) {
      collector.see(event);
      if (collector.isFull) throw tooLarge(file, event.line);
    }
  }
  const { calls, cutFrames, masks } = collector;
  if (signal?.aborted) throw new Problem({ code: "cancelled", message: "Interrupted." });
  if (![...calls].some(({ outcome }) => outcome)) {
    const help = "To see what it does hold, use mcp-workbench conformance --from.";
    throw new Problem({ code: "file", message: `${file} holds no request that was answered.`, help });
  }
  const notes = [
    reader.cutLine && `${file} ends in the middle of line ${reader.cutLine}, which was left out.`,
    cutFrames && `${file} has only the start of ${plural(cutFrames, "frame")}. Those were left out.`,
  ];
  return { calls: [...calls], notes: notes.filter((note) => typeof note === "string"), masks: masks.text };
}

function tooLarge(file: string, line = 0): Problem {
  return new Problem({
    code: "file",
    message: `${file} has more than ${MOST_MIB} MiB of messages, and they would all have to be held in memory.`,
    help: `A trace can be cut at any line: head -n ${line - 1} makes one that fits.`,
  });
}
