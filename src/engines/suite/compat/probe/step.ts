import type { Place } from "../../../../base/files/shape/place.js";
import { anyJson, boolean, type Infer, integer, oneOf, type Shape, text } from "../../../../base/files/shape/shape.js";
import type { Template } from "../../../../base/files/shape/template.js";
import { formatSteps } from "../../../../base/json/steps.js";
import { type Json, valueAt } from "../../../../base/json/value.js";
import type { Finding } from "../../../../base/report/finding.js";
import { acceptsAnything } from "../../../../base/schema/accepts-anything.js";
import { pointerPath } from "../../../../base/schema/model/pointer.js";
import { checkSchema, compileValidator, misspeltKeywords } from "../../../../base/schema/validate.js";
import type { Check } from "../../assertions/check.js";
import { hasSubset, isEqualTo } from "../../assertions/equality.js";
import { isError } from "../../assertions/outcome.js";
import { ACCEPTS_ANYTHING, conformsTo, schemaFile } from "../../assertions/schemas.js";
import type { Outcome, Test } from "../../model.js";
import { attemptRequest } from "../../run/attempt.js";
import { assertion, mapping, plainTest, rawAct, type Step, warning } from "../json-suite.js";
import { rustPattern } from "./rust-pattern.js";

const pointer = text.map((written, at) => {
  const source = written.trim() === "" ? "" : written;
  if (source === "" || source.startsWith("/")) return source;
  return at.fail(`"${source}" is not a JSON pointer.`, "It starts with a slash, as in /content/0/text.");
});

const expectKeys = mapping({
  result: anyJson.optional(),
  match_mode: oneOf(["subset", "strict"]).optional(),
  ordered_arrays: boolean.optional(),
  result_schema: anyJson.optional(),
  result_schema_path: schemaFile.optional(),
  result_pointer: pointer.optional(),
});

const expectError = mapping({
  code: integer().optional(),
  message_contains: text.optional(),
  message_regex: rustPattern.optional(),
}).map(({ code, message_contains: message, message_regex: matches }, at) => {
  const written = { kind: "error", label: "expect_error", code, message, matches: matches?.source };
  return assertion(written, isError({ code, message, matches }), at);
});

export function stepShape(warnings: Finding[]): Shape<Step> {
  return mapping({
    send: mapping({ method: text, params: anyJson.optional() }).optional(),
    call_tool: mapping({ name: text, arguments: anyJson.optional() }).optional(),
    expect: expectKeys.optional(),
    expect_error: expectError.optional(),
  }).map(({ send, call_tool: call, expect, expect_error: error }, at): Step => {
    if (!send === !call) at.fail('A step has exactly one of "send" and "call_tool".');
    if (!expect && !error) at.fail('A step needs "expect" or "expect_error".');
    if (expect && error)
      warnings.push(warning("unused-expect", at.child("expect"), '"expect" is not checked beside "expect_error".'));
    const act = send
      ? rawAct(send.method, send.params ?? undefined, at.child("send"))
      : rawAct("tools/call", { name: call?.name, arguments: call?.arguments ?? {} }, at.child("call_tool"));
    return { at, act, assertions: error ? [error] : expect ? assertionsOf(expect, at.child("expect"), warnings) : [] };
  });
}

function assertionsOf(keys: Infer<typeof expectKeys>, at: Place, warnings: Finding[]): Template<Check>[] {
  const { result_pointer: source = "", result_schema_path: fromFile, ordered_arrays: ordered } = keys;
  const inline = keys.result_schema ?? undefined;
  const schema = inline ?? fromFile;
  // A whole result is never null, so beside a schema that null can only be a key left blank.
  const value = keys.result === null && source === "" && schema !== undefined ? undefined : keys.result;
  if (inline !== undefined && fromFile !== undefined)
    at.fail('Give "result_schema" or "result_schema_path", not both.');
  if (value === undefined && schema === undefined)
    at.fail('"expect" needs "result", "result_schema" or "result_schema_path".');
  const path = pointerPath(source);
  const assertions: Template<Check>[] = [];
  if (value !== undefined) {
    const isStrict = keys.match_mode === "strict";
    const check = isStrict ? isEqualTo({ path }, value) : hasSubset({ path }, value, ordered);
    const written = { kind: isStrict ? "equals" : "subset", label: "result", path: path.text, value };
    const expectsToolError = source === "/isError" || valueAt(value, "isError") !== undefined;
    assertions.push(assertion(written, expectsToolError ? check : notingToolError(check), at.child("result")));
  }
  if (schema !== undefined) {
    const label = inline === undefined ? "result_schema_path" : "result_schema";
    inspectSchema(schema, at.child(label), warnings);
    // To mcp-probe, `format` is only an annotation.
    const check = conformsTo({ path }, schema, compileValidator);
    const isAlone = value === undefined && valueAt(schema, "properties", "isError") === undefined;
    const written = { kind: "schema", label, path: path.text, schema };
    assertions.push(assertion(written, isAlone ? notingToolError(check) : check, at.child(label)));
  }
  return assertions;
}

function inspectSchema(schema: Json, at: Place, warnings: Finding[]): void {
  const faults = checkSchema(schema);
  for (const { steps, message } of faults)
    at.child(...steps).fail(`The schema is not valid at ${formatSteps(steps)}: ${message}.`);
  if (faults.length > 0) return;
  for (const { steps, message } of misspeltKeywords(schema))
    warnings.push(warning("unknown-keyword", at.child(...steps), `In the schema, ${message}`));
  // A finding rather than an error, since mcp-probe runs such a file.
  if (acceptsAnything(schema)) warnings.push({ ...warning("cannot-fail", at, ACCEPTS_ANYTHING), level: "error" });
}

/** The result is unchanged, but a loose template also matches a tool that failed. */
function notingToolError(check: Check): Check {
  const message = 'It holds, but the result has isError: true. Put "isError" in the template to say what you expect.';
  return async (seen) => {
    const checked = await check(seen);
    return checked.passed && seen.result?.isError === true ? { ...checked, message } : checked;
  };
}

/** A test that takes its steps in order, until one does not pass. With none, it shows that the server can be reached. */
export function scenarioTest(name: string, at: Place, steps: Step[], acceptsToolErrors?: boolean): Test {
  const attempt: Test["attempt"] = async (test, context) => {
    const taken: Outcome[] = [];
    for (const step of steps) {
      taken.push(await attemptRequest({ ...test, ...step }, context, { acceptsToolErrors }));
      if (taken.at(-1)?.status !== "passed") break;
    }
    return {
      status: "passed",
      ...taken.at(-1),
      step: taken.length || undefined,
      earlierSteps: taken.slice(0, -1),
      durationMs: taken.reduce((sum, { durationMs }) => sum + durationMs, 0),
      assertionResults: taken.flatMap(({ assertionResults }) => assertionResults),
    };
  };
  const [first = { act: rawAct("", undefined, at), assertions: [] }] = steps;
  return { ...plainTest(name, { ...first, at }), attempt };
}
