import { escapePlaceholders } from "../../../base/files/shape/placeholders.js";
import { stringifyJson } from "../../../base/json/codec.js";
import { type Json, type JsonObject, objectAt, textAt, valueAt } from "../../../base/json/value.js";
import { advice } from "../../../base/report/advice.js";
import { isProblem } from "../../../base/report/problem.js";
import { compileParts, SchemaError } from "../../../base/schema/validate.js";
import { errorText } from "../../../services/client/ending.js";
import { describeThrown } from "../../../services/client/exceptions/thrown.js";
import { type Uncaught, uncaughtIn } from "../../../services/client/exceptions/uncaught.js";
import { claimsReadOnly } from "../../../wire/protocol/annotations.js";
import { WORK_METHODS } from "../../../wire/protocol/methods.js";
import { REQUEST_PARAMS } from "../../../wire/protocol/shapes/from-client.js";
import { fitsShape } from "../../../wire/protocol/shapes/shape.js";
import { sideEffectsReason, slug, type TestDraft, withUniqueIds } from "../../suite/index.js";
import { type Reuse, subjectOf } from "../calls.js";
import { errorAssertion, type Proposed, shapeAssertions, valueAssertions } from "./assertions.js";
import { Captures } from "./captures.js";
import type { Omission } from "./expected-value.js";
import { fixtureNameOf, fixtureObstacle, fixturesFor, fixturesOver } from "./host.js";
import type { Operation } from "./operations.js";

// A call that took this long may pass the usual timeout on a slower day.
const SLOW_MS = 10_000;

const OMISSIONS: Record<Omission, string> = {
  size: "it is too large to hold",
  keys: "some of its keys change",
  varies: "it differed between repeats",
  names: "only names are compared",
  secret: "it holds a secret",
};

export interface DraftContext {
  /** As they were listed, by name. */
  tools: Map<string, JsonObject>;
  isAllowed(tool: string): boolean;
  /** Those of the whole suite. */
  fixtures: JsonObject;
  note(message: string): void;
  /** What the operations' lines are lines of. */
  kind: "trace" | "session";
  reusesAt?(line: number): Reuse[];
}

/** An operation, and its repeats with no write in between. */
export type Repeats = [Operation, ...Operation[]];

/** The same for operations that ended alike, whatever the values in their results. */
export function endingKey({ outcome, questions }: Operation): string {
  const ending = [valueAt(outcome, "error", "code"), valueAt(outcome, "result", "isError") === true];
  return stringifyJson([ending, fixturesFor(questions)]);
}

export function mayWrite({ method, params }: Operation, tools: DraftContext["tools"]): boolean {
  return method === "tools/call" && !claimsReadOnly(tools.get(subjectOf(params)) ?? {});
}

/** A test for each group, in order. A test does not run if it, or one that it needs, is skipped. */
export function draftTests(groups: Repeats[], context: DraftContext): { tests: TestDraft[]; skipped: number } {
  const tests = withUniqueIds(
    groups.map(([operation]) => ({ id: idOf(operation), act: {}, assert: [], isTemplate: true })),
  );
  const captures = new Captures();
  const testAt = new Map<number, TestDraft>();
  const [held, writes] = [new Set<TestDraft>(), new Set<TestDraft>()];
  let firstHeldWrite: TestDraft | undefined;
  let isHeldOnlyAsUnallowed = false;
  let weakened = 0;
  for (const [index, group] of groups.entries()) {
    const [operation] = group;
    const test = tests[index] as TestDraft;
    const { method, params, outcome, questions } = operation;
    const tool = method === "tools/call" ? subjectOf(params) : undefined;
    const { fixed, free } = actOf(operation);
    const reused = (context.reusesAt?.(operation.line) ?? []).flatMap((reuse) => {
      const source = testAt.get(reuse.line);
      return source ? { ...reuse, test: source } : [];
    });
    const { act, captured, sources, obstacle, relatives } = captures.fill(free, test, reused);
    for (const { line } of group) testAt.set(line, test);
    const reasons = [
      tool !== undefined && mayWrite(operation, context.tools) && !context.isAllowed(tool) && sideEffectsReason(tool),
      obstacle ?? fixtureObstacle(questions),
    ];
    test.description = `Line ${operation.line} of the ${context.kind}`;
    test.skipReason = reasons.filter(Boolean).join(" ") || undefined;
    test.act = { ...(escapePlaceholders(fixed) as JsonObject), ...act };
    const needs = [...relatives].filter((other) => held.has(other) && writes.has(other)).map(({ id }) => id);
    test.settings = { needs: needs.length > 0 ? needs : undefined, ...settingsOf(group, context) };

    // After a skipped write, later tests meet a state that the trace never showed.
    const isHeld = test.skipReason !== undefined || needs.length > 0 || [...sources].some((other) => held.has(other));
    const isOnOtherState = firstHeldWrite !== undefined && !isHeld && readsState(operation);
    if (isOnOtherState) weakened++;
    const bug = context.kind === "session" ? bugIn(operation) : undefined;
    test.mayBeRejected = outcome?.result === undefined || bug !== undefined;
    if (bug) context.note(`${test.id} fails until the server is fixed: it threw ${describeThrown(bug)}`);
    const { assertions, omissions }: Proposed = bug
      ? { assertions: [{ kind: "handled" }], omissions: [] }
      : assertionsOf(group, captured, isOnOtherState, context);
    test.assert = assertions.map((each) => escapePlaceholders(each) as JsonObject);
    const [omission] = omissions;
    if (omission) test.description += `; checks a part of the result: ${OMISSIONS[omission]}`;
    if (omission && omission !== "names")
      context.note(
        `${test.id} checks only a part of its result: ${omissions.map((each) => OMISSIONS[each]).join(", and ")}.`,
      );
    if (isHeld) held.add(test);
    if (mayWrite(operation, context.tools)) writes.add(test);
    if (isHeld && writes.has(test) && !firstHeldWrite) {
      firstHeldWrite = test;
      isHeldOnlyAsUnallowed = test.skipReason === sideEffectsReason(tool ?? "");
    }
    if (outcome?.result !== undefined) captures.offer(outcome.result, test, !WORK_METHODS.has(method));
  }
  if (weakened > 0) {
    const hint = isHeldOnlyAsUnallowed ? advice` To have them, allow it with {allowTools}.` : "";
    context.note(
      `${firstHeldWrite?.id} is skipped and may change what comes after it, so no values are asserted in ${weakened} of the later tests.${hint}`,
    );
  }
  return { tests, skipped: held.size };
}

/** A test that expected an uncaught exception would pass only until the bug was fixed. */
function bugIn({ method, params, outcome }: Operation): Uncaught | undefined {
  const result = objectAt(outcome, "result");
  const said = result?.isError === true ? errorText(result) : textAt(outcome, "error", "message");
  const uncaught = method === "tools/call" && said ? uncaughtIn(said, "", params.arguments) : undefined;
  return uncaught?.isHidden ? undefined : uncaught;
}

function readsState({ method }: Operation): boolean {
  return !method.startsWith("prompts/") && method !== "resources/templates/list";
}

export function idOf({ method, params }: Operation): string {
  const [area = ""] = method.split("/");
  if (!WORK_METHODS.has(method)) return slug(method);
  return `${area.slice(0, -1)}-${slug(subjectOf(params))}`;
}

/** The act, split into the fields that name the request and those that the host chose freely. */
export function actOf({ method, params }: Operation): { fixed: JsonObject; free: JsonObject } {
  const { name, uri, arguments: args, ref } = params;
  const shape = REQUEST_PARAMS.get(method);
  const isBlank = WORK_METHODS.has(method) && !subjectOf(params).trim();
  // A malformed request has no short form, so it is sent as recorded.
  if (!shape || !fitsShape(shape, params) || isBlank || ref !== undefined)
    return { fixed: { method, params }, free: {} };
  if (method === "tools/call") return { fixed: { method, tool: name }, free: { args } };
  if (method === "prompts/get") return { fixed: { method, name }, free: { args } };
  return { fixed: { method }, free: { uri } };
}

function settingsOf(group: Repeats, { fixtures }: DraftContext): JsonObject {
  const own = fixturesOver(fixtures, group[0].questions);
  const longest = group.reduce((most, { durationMs }) => Math.max(most, durationMs), 0);
  return {
    timeout: longest > SLOW_MS ? Math.ceil((3 * longest) / 1000) * 1000 : undefined,
    fixtures: own && escapePlaceholders(own),
  };
}

/** What a test of these calls asserts, for `generate --from` and for "Save as test". */
export function assertionsOf(
  group: Repeats,
  captured: string[],
  isOnOtherState: boolean,
  { tools }: Pick<DraftContext, "tools">,
): Proposed {
  const [{ method, params, outcome, questions }] = group;
  const { result } = outcome ?? {};
  const part = result === undefined ? "error" : "result";
  const observed = { results: group.map((operation) => operation.outcome?.[part] ?? null), captured, params };
  if (result === undefined) return errorAssertion(observed);
  const [isTool, isError] = [method === "tools/call", valueAt(result, "isError") === true];
  const schema = isTool && !isError ? objectAt(tools.get(subjectOf(params)), "outputSchema") : undefined;
  const asked = new Set(questions.flatMap((question) => (!question.isGuess && fixtureNameOf(question)) || []));
  // A server may keep the roots that it was told earlier.
  asked.delete("roots");
  const values = isOnOtherState ? { assertions: [], omissions: [] } : valueAssertions(method, observed);
  const assertions = [
    ...(isTool ? [{ kind: "executionError", equals: isError }] : []),
    ...(isOnOtherState || values.omissions.length > 0 ? shapeAssertions(method, observed) : []),
    ...(schema && conforms(result, schema) ? [{ kind: "outputSchemaValid", equals: true }] : []),
    ...values.assertions,
    ...[...asked].map((name) => ({ kind: "serverRequest", method: name })),
    ...(group.every(({ hasProgress }) => hasProgress) ? [{ kind: "notification", method: "progress" }] : []),
  ];
  return { assertions, omissions: values.omissions };
}

/** An assertion that the recorded result itself fails is not proposed. The run reports that fault as a finding. */
function conforms(result: Json, schema: JsonObject): boolean {
  const data = valueAt(result, "structuredContent");
  try {
    return data !== undefined && compileParts(schema)(schema, data).length === 0;
  } catch (error) {
    if (error instanceof SchemaError || isProblem(error)) return false;
    throw error;
  }
}
