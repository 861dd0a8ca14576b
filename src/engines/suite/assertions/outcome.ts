import { anyJson, boolean, integer, name, oneOf } from "../../../base/files/shape/shape.js";
import { stringifyJson } from "../../../base/json/codec.js";
import { isSubset } from "../../../base/json/subset.js";
import { type Json, type JsonObject, listAt, textAt } from "../../../base/json/value.js";
import { formatDuration } from "../../../base/text/escape.js";
import { RpcError } from "../../../services/client/answers.js";
import { type Check, type CheckResult, checkResult, kind, type Observation, onResult, quote } from "./check.js";
import { unlistedTool } from "./hints.js";
import { bounded, bounds, describeBounds, isWithin, NEEDS_BOUND, pattern, requireBounds } from "./keys.js";
import { valueKind } from "./negation.js";
import { onEach, selecting } from "./selection.js";

interface WantedError {
  code?: number;
  message?: string;
  matches?: RegExp;
  data?: Json;
}

export const status = kind(
  "success: the request got a result, even one with isError. error: it got a JSON-RPC error.",
  { equals: oneOf(["success", "error"]) },
  ({ equals }) =>
    (seen) =>
      outcomeIs(seen, equals, seen.failure ? "error" : "success"),
);

export const protocolError = kind(
  "Whether the request got a JSON-RPC error.",
  { equals: boolean },
  ({ equals }) =>
    (seen) =>
      outcomeIs(seen, equals, seen.failure !== undefined),
);

export const executionError = kind("Whether the result has isError: true.", { equals: boolean }, ({ equals }) =>
  onResult((result, seen) =>
    (result.isError === true) === equals ? { passed: true, actual: equals } : otherExecution(result, seen),
  ),
);

async function otherExecution(result: JsonObject, seen: Observation): Promise<CheckResult> {
  const actual = result.isError === true;
  const said = quote(seen, firstText(result) ?? result);
  return {
    passed: false,
    actual,
    expected: !actual,
    help: actual ? await unlistedTool(seen) : undefined,
    message: actual
      ? `Expected the tool to succeed, but it reported an error: ${said}`
      : `Expected the tool to report an error, but it succeeded with ${said}.`,
  };
}

export const error = kind(
  "The request got a JSON-RPC error, with every given property.",
  {
    code: integer().optional(),
    message: name.describe("Text that the error's message contains.").optional(),
    matches: pattern.optional(),
    data: anyJson.describe("A subset of the error's data.").optional(),
  },
  isError,
);

export function isError({ code, message, matches, data }: WantedError): Check {
  return (seen) => {
    if (!(seen.failure instanceof RpcError)) {
      const why = seen.failure && { message: `Expected a JSON-RPC error, but ${seen.failure.message}` };
      return { passed: false, ...(why ?? otherOutcome(seen)) };
    }
    const actual = seen.failure.error;
    const text = textAt(actual, "message") ?? "";
    const unmet = [
      code !== undefined && actual.code !== code && `code ${code}`,
      message !== undefined && !text.includes(message) && `a message that contains ${quote(seen, message)}`,
      matches && !bounded(seen, () => matches.test(text)) && `a message that matches ${matches}`,
      data !== undefined && !isSubset(data, actual.data) && `data that has ${quote(seen, data)}`,
    ].filter(Boolean);
    return checkResult(unmet.length === 0, actual, () => ({
      message: `Expected an error with ${unmet.join(" and ")}, got ${quote(seen, actual)}.`,
    }));
  };
}

export const contentType = kind(
  "The types of the result's content blocks. With neither key, there must be a block.",
  {
    equals: name.describe("The type of every block.").optional(),
    contains: name.describe("The type of some block.").optional(),
  },
  ({ equals, contains }) =>
    onResult((result, seen) => {
      const types = listAt(result, "content").map((block) => textAt(block, "type") ?? null);
      const fits =
        equals !== undefined ? types.every((type) => type === equals) : !contains || types.includes(contains);
      return checkResult(types.length > 0 && fits, types, () => {
        const wanted = equals ? `only ${equals} content` : contains ? `some ${contains} content` : "some content";
        return {
          expected: equals ?? contains,
          message: `Expected ${wanted}, got ${types.length > 0 ? quote(seen, types) : "none"}.`,
        };
      });
    }),
);

export const duration = kind(
  "How long the act took, in milliseconds.",
  { min: bounds.min, max: bounds.max },
  (keys, at) => {
    requireBounds(keys, at);
    return ({ durationMs }) =>
      checkResult(isWithin(durationMs, keys), Math.round(durationMs), () => ({
        message: `Expected the answer to take ${describeBounds(keys)} ms, but it took ${formatDuration(durationMs)}.`,
      }));
  },
).constrain(NEEDS_BOUND);

export const size = valueKind(
  "The size of each match as compact JSON, in UTF-8 bytes.",
  { ...selecting, ...bounds },
  (keys, at) => {
    requireBounds(keys, at);
    return onEach(keys, ({ value }, selection) => {
      const bytes = Buffer.byteLength(stringifyJson(value));
      return checkResult(isWithin(bytes, keys), bytes, () => ({
        message: `Expected ${selection.name} to be ${describeBounds(keys)} bytes, got ${bytes}.`,
      }));
    });
  },
  (keys) => ({ expectation: () => `not to be ${describeBounds(keys)} bytes` }),
).constrain(NEEDS_BOUND);

async function outcomeIs(seen: Observation, expected: Json, actual: Json): Promise<CheckResult> {
  const { failure } = seen;
  if (expected === actual) return { passed: true, actual };
  const { message, help } = otherOutcome(seen);
  return { passed: false, actual, expected, message, help: (failure && (await unlistedTool(seen))) ?? help };
}

export function firstText(result: JsonObject): string | undefined {
  return listAt(result, "content")
    .map((block) => textAt(block, "text"))
    .find((text) => text !== undefined);
}

function otherOutcome(seen: Observation): { message: string; help?: string } {
  const { failure, result = {} } = seen;
  if (failure) return { message: `Expected a result, but ${failure.message}`, help: failure.data.help };
  return {
    message: `Expected a JSON-RPC error, got the result ${quote(seen, result)}.`,
    help:
      result.isError === true ? "A tool's own failure is a result. Assert it with executionError: true." : undefined,
  };
}
