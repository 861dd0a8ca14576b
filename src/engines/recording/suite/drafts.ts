import { escapePlaceholders } from "../../../base/files/shape/placeholders.js";
import { stringifyJson } from "../../../base/json/codec.js";
import { isObject, type JsonObject, objectAt, valueAt } from "../../../base/json/value.js";
import { advice } from "../../../base/report/advice.js";
import { claimsReadOnly } from "../../../wire/protocol/annotations.js";
import { WORK_METHODS } from "../../../wire/protocol/methods.js";
import { REQUEST_PARAMS } from "../../../wire/protocol/shapes/from-client.js";
import { fitsShape } from "../../../wire/protocol/shapes/shape.js";
import { sideEffectsReason, slug, type TestDraft, withUniqueIds } from "../../suite/index.js";
import { subjectOf } from "../calls.js";
import { shapeAssertions, valueAssertions } from "./assertions.js";
import { Captures } from "./captures.js";
import { fixtureNameOf, fixtureObstacle, fixturesFor, fixturesOver } from "./host.js";
import type { Operation } from "./operations.js";

// A call that took this long may pass the usual timeout on a slower day.
const SLOW_MS = 10_000;

export interface DraftContext {
  /** As they were listed, by name. */
  tools: Map<string, JsonObject>;
  isAllowed(tool: string): boolean;
  /** Those of the whole suite. */
  fixtures: JsonObject;
  note(message: string): void;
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
    const { act, captured, sources, obstacle, relatives } = captures.fill(free, test);
    const reasons = [
      tool !== undefined && mayWrite(operation, context.tools) && !context.isAllowed(tool) && sideEffectsReason(tool),
      obstacle ?? fixtureObstacle(questions),
    ];
    test.description = `Line ${operation.line} of the trace`;
    test.skipReason = reasons.filter(Boolean).join(" ") || undefined;
    test.act = { ...(escapePlaceholders(fixed) as JsonObject), ...act };
    const needs = [...relatives].filter((other) => held.has(other) && writes.has(other)).map(({ id }) => id);
    test.settings = { needs: needs.length > 0 ? needs : undefined, ...settingsOf(group, context) };

    // After a skipped write, later tests meet a state that the trace never showed.
    const isHeld = test.skipReason !== undefined || needs.length > 0 || [...sources].some((other) => held.has(other));
    const isOnOtherState = firstHeldWrite !== undefined && !isHeld && readsState(operation);
    if (isOnOtherState) weakened++;
    test.mayBeRejected = outcome?.result === undefined;
    test.assert = assertionsOf(group, captured, isOnOtherState, context).map(
      (each) => escapePlaceholders(each) as JsonObject,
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

export function assertionsOf(
  group: Repeats,
  captured: string[],
  isOnOtherState: boolean,
  { tools }: Pick<DraftContext, "tools">,
): JsonObject[] {
  const [{ method, params, outcome, questions }] = group;
  const code = valueAt(outcome, "error", "code");
  if (outcome?.result === undefined) {
    return [Number.isInteger(code) ? { kind: "error", code } : { kind: "status", equals: "error" }];
  }
  const observed = { results: group.map((operation) => operation.outcome?.result ?? null), captured };
  const hasSchema = method === "tools/call" && objectAt(tools.get(subjectOf(params)), "outputSchema");
  const asked = new Set(questions.flatMap((question) => (!question.isGuess && fixtureNameOf(question)) || []));
  // A server may keep the roots that it was told earlier.
  asked.delete("roots");
  return [
    ...shapeAssertions(method, observed),
    ...(hasSchema && isObject(outcome.result) && outcome.result.isError !== true
      ? [{ kind: "outputSchemaValid", equals: true }]
      : []),
    ...(isOnOtherState ? [] : valueAssertions(method, observed)),
    ...[...asked].map((name) => ({ kind: "serverRequest", method: name })),
    ...(group.every(({ hasProgress }) => hasProgress) ? [{ kind: "notification", method: "progress" }] : []),
  ];
}
