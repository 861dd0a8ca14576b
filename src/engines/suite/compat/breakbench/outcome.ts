import type { JsonObject } from "../../../../base/json/value.js";
import type { Problem, ProblemCode } from "../../../../base/report/problem.js";
import { type Check, type Observation, quote } from "../../assertions/check.js";
import { firstText } from "../../assertions/outcome.js";
import { CallNotSent, mismatchText, type Refusal } from "../../call-check.js";

export const CASE_OUTCOMES = [
  "SAFE_SKIP_NOT_ALLOWLISTED",
  "SAFE_SKIP_TOOL_MISSING",
  "INPUT_SCHEMA_INVALID",
  "INPUT_VALIDATION_FAILED",
  "OUTPUT_SCHEMA_INVALID",
  "CALL_TIMEOUT",
  "PROTOCOL_ERROR",
  "TRANSPORT_ERROR",
  "SDK_OUTPUT_SCHEMA_REJECTED",
  "CLIENT_RUNTIME_ERROR",
  "TOOL_RESULT_ERROR",
  "PASS",
] as const;

export type CaseOutcome = (typeof CASE_OUTCOMES)[number];

/** The `actual` of an outcome assertion. */
export type Ending = { outcome: CaseOutcome; detail: string };

const BY_REFUSAL: Record<Refusal, CaseOutcome> = {
  "tool-missing": "SAFE_SKIP_TOOL_MISSING",
  "input-schema": "INPUT_SCHEMA_INVALID",
  arguments: "INPUT_VALIDATION_FAILED",
  "output-schema": "OUTPUT_SCHEMA_INVALID",
};

const BY_CAUSE: Partial<Record<ProblemCode, CaseOutcome>> = {
  timeout: "CALL_TIMEOUT",
  "rpc-error": "PROTOCOL_ERROR",
  closed: "TRANSPORT_ERROR",
  network: "TRANSPORT_ERROR",
  http: "TRANSPORT_ERROR",
};

const HELP: Partial<Record<CaseOutcome, string>> = {
  CALL_TIMEOUT: "If it needs longer, raise the case's timeout_seconds.",
};

export function hasOutcome(expected: CaseOutcome): Check {
  return async (seen) => {
    const actual = seen.failure ? endingOfFailure(seen.failure, seen) : await endingOfResult(seen.result ?? {}, seen);
    const { outcome, detail } = actual;
    const said = `${outcome}: ${detail}`;
    if (outcome === expected) return { passed: true, actual, message: outcome === "PASS" ? undefined : said };
    const message = expected === "PASS" ? said : `Expected ${expected}, got ${said}`;
    return { passed: false, actual, message, help: HELP[outcome] };
  };
}

/** By cause, never by what a message happens to say. */
function endingOfFailure(failure: Problem, { connection }: Observation): Ending {
  if (failure instanceof CallNotSent) return { outcome: BY_REFUSAL[failure.refusal], detail: failure.detail };
  const otherwise = connection.ended ? "TRANSPORT_ERROR" : "CLIENT_RUNTIME_ERROR";
  return { outcome: BY_CAUSE[failure.code] ?? otherwise, detail: failure.message };
}

async function endingOfResult(result: JsonObject, seen: Observation): Promise<Ending> {
  if (!Array.isArray(result.content))
    return { outcome: "CLIENT_RUNTIME_ERROR", detail: 'the result has no "content" array' };
  if (result.isError === true)
    return { outcome: "TOOL_RESULT_ERROR", detail: `the tool reported ${quote(seen, firstText(result) ?? result)}` };
  const fault = await outputFault(result, seen);
  return fault
    ? { outcome: "SDK_OUTPUT_SCHEMA_REJECTED", detail: fault }
    : { outcome: "PASS", detail: "contract satisfied" };
}

async function outputFault({ structuredContent }: JsonObject, { tool, connection }: Observation): Promise<string> {
  const schema = tool?.outputSchema ?? null;
  if (schema === null) return "";
  if (structuredContent === undefined) return "the tool has an outputSchema, but the result has no structuredContent";
  return mismatchText(schema, structuredContent, connection);
}
