import type { Template } from "../../../base/files/shape/template.js";
import { stringifyJson } from "../../../base/json/codec.js";
import { jsonInside } from "../../../base/json/leaves.js";
import { isNumber, type Json, type JsonObject, mapChildren, textAt, valueAt } from "../../../base/json/value.js";
import type { AssertionResult } from "../../../base/report/report.js";
import { type Check, type Observation, quote, runCheck } from "./check.js";
import { unlistedTool } from "./hints.js";
import { firstText } from "./outcome.js";

/** These kinds decide for themselves whether a tool may fail. */
const JUDGING_KINDS = ["executionError", "handled"];
const COMPARING_KINDS = ["equals", "contains", "subset", "jsonpath", "count", "notEmpty", "schema"];
/** The keys that give a content block's type, not its content. */
const FORM_KEYS = ["type", "mimeType"];
const OTHER_TEXT = "Zq 0";

/**
 * The failure for a result with `isError` that the test does not expect. A comparison counts as expecting the error if
 * it passes, and would fail on a successful result with the same shape and other values.
 */
export async function unexpectedToolError(
  assertions: Template<Check>[],
  checks: Check[],
  results: AssertionResult[],
  seen: Observation,
): Promise<AssertionResult | undefined> {
  const { result = {} } = seen;
  const success = { ...result, isError: false };
  const reworded = { ...success, ...(withOtherValues(payloadOf(result)) as JsonObject) };
  for (const [index, check] of checks.entries()) {
    const kind = textAt(assertions[index]?.written, "kind") ?? "";
    if (JUDGING_KINDS.includes(kind)) return undefined;
    if (!COMPARING_KINDS.includes(kind) || !results[index]?.passed) continue;
    // What an error does not say is no sign that it was expected.
    if (valueAt(assertions[index]?.written, "not")) continue;
    // A schema may refuse other values by their length or format, which says nothing of an error.
    const { passed } = await runCheck(check, { ...seen, result: kind === "schema" ? success : reworded });
    if (!passed) return undefined;
  }
  return {
    assertion: { kind: "executionError", equals: false },
    passed: false,
    actual: true,
    message: `The tool reported an error that no assertion expects: ${quote(seen, firstText(result) ?? result)}`,
    help:
      (await unlistedTool(seen)) ??
      "If that is right, assert executionError: true, or compare the error's text with a value.",
  };
}

function payloadOf({ content, structuredContent }: JsonObject): JsonObject {
  return { content, structuredContent };
}

function withOtherValues(value: Json, step?: string | number, isInBlock = false): Json {
  if (isInBlock && FORM_KEYS.includes(String(step))) return value;
  const inner = jsonInside(value);
  if (inner !== undefined) return stringifyJson(withOtherValues(inner));
  if (typeof value === "string") return OTHER_TEXT;
  if (typeof value === "boolean") return !value;
  if (isNumber(value)) return value === 0 ? 1 : 0;
  return mapChildren(value, (child, key) => withOtherValues(child, key, isInBlock || step === "content"));
}
