import { ExactNumber } from "../../../../base/json/exact-number.js";
import {
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  type Steps,
  textAt,
} from "../../../../base/json/value.js";
import type { Answer } from "../context.js";
import type { Judge } from "../judge.js";

// Gemini CLI's, which is the lowest that a host applies by default.
const LONGEST_TEXT = 40_000;

/** What a host will alter in a tool's result, though the protocol allows it. */
export function judgeHostLimits(judge: Judge, tool: string, result: JsonObject, answer: Answer): void {
  const length = listAt(result, "content").reduce<number>(
    (sum, block) => sum + (textAt(block, "text")?.length ?? 0),
    0,
  );
  if (length > LONGEST_TEXT) {
    // Rounded, so that the results of one tool merge into few findings.
    const fault = `The tool ${judge.show(tool)} returned about ${Number(length.toPrecision(2))} characters of text.`;
    judge.rule("tools/result-size", answer, fault, { root: result, steps: ["content"], tool });
  }
  const steps = unsafeIntegerIn(result.structuredContent);
  if (!steps) return;
  const place = { root: result, steps: ["structuredContent", ...steps], tool };
  judge.at(
    "tools/large-integer",
    answer,
    place,
    `the result of the tool ${judge.show(tool)}`,
    "is an integer beyond 2^53",
  );
}

function unsafeIntegerIn(value: Json | undefined): Steps | undefined {
  if (value instanceof ExactNumber) return /^-?\d+$/.test(value.text) ? [] : undefined;
  if (!Array.isArray(value) && !isObject(value)) return undefined;
  for (const [step, child] of Array.isArray(value) ? value.entries() : entriesOf(value)) {
    const steps = unsafeIntegerIn(child);
    if (steps) return [step, ...steps];
  }
  return undefined;
}
