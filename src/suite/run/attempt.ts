import { RpcError } from "../../client/answers.js";
import type { Connection } from "../../client/connection.js";
import type { Scope, Template } from "../../files/template.js";
import { type JsonObject, textAt } from "../../json/value.js";
import { isProblem, type Problem } from "../../report/problem.js";
import type { AssertionResult, Attempt } from "../../report/report.js";
import type { Check, Observation } from "../assertions/check.js";
import { checkCall, notAllowed } from "../call-check.js";
import type { Act, Test } from "../model.js";
import type { SnapshotStore } from "../snapshots.js";
import { perform } from "./act.js";
import { learnCaptured } from "./captured-secrets.js";
import { withCase } from "./prepare.js";
import { watch } from "./watching.js";

// These would hold just as well for a request that was refused, so they alone do not make an error expected.
const BLIND_TO_ERRORS = ["notification", "serverRequest", "duration"];

export interface Surroundings {
  connection: Connection;
  snapshots: SnapshotStore;
  scope: Scope;
  signal?: AbortSignal;
  allowsTool?: (name: string) => boolean;
  /** The tools as they were listed at the start, if the suite asks for that. */
  tools?: JsonObject[];
}

/** One attempt with what lies behind it. Nothing in it is masked yet. */
export interface Outcome extends Attempt {
  /** Absent if the test could not even be put together. */
  act?: Act;
  result?: JsonObject;
  failure?: Problem;
  skipReason?: string;
  /** From 1, in a test that has steps. */
  step?: number;
  /** The steps before that one, all of which passed. */
  earlierSteps?: Outcome[];
}

/** Takes a test's steps in order, until one does not pass. */
export async function attempt(test: Test, surroundings: Surroundings): Promise<Outcome> {
  let last = await attemptStep(test, surroundings);
  if (!test.laterSteps) return last;
  const earlierSteps: Outcome[] = [];
  for (const step of test.laterSteps) {
    if (last.status !== "passed") break;
    earlierSteps.push(last);
    last = await attemptStep({ ...test, ...step }, surroundings);
  }
  const all = [...earlierSteps, last];
  return {
    ...last,
    step: all.length,
    earlierSteps,
    durationMs: all.reduce((sum, { durationMs }) => sum + durationMs, 0),
    assertionResults: all.flatMap(({ assertionResults }) => assertionResults),
  };
}

async function attemptStep(test: Test, surroundings: Surroundings): Promise<Outcome> {
  try {
    return await actAndJudge(test, surroundings);
  } catch (error) {
    if (!isProblem(error)) throw error;
    return { status: "error", durationMs: 0, assertionResults: [], error: error.message, failure: error };
  }
}

async function actAndJudge(
  test: Test,
  { connection, snapshots, scope: outer, signal, allowsTool, tools }: Surroundings,
): Promise<Outcome> {
  const scope = withCase(test, outer);
  // All is filled in first, so that a bad placeholder in an assertion is found before the call has its effects.
  const act = test.act.fill(scope);
  const checks = test.assertions.map((assertion) => [assertion, assertion.fill(scope)] as const);
  const fixtures = test.fixtures?.fill(scope);
  const tool = act.method === "tools/call" ? (textAt(act.params, "name") ?? "") : undefined;
  if (tool !== undefined && allowsTool?.(tool) === false)
    return { status: "skipped", durationMs: 0, assertionResults: [], skipReason: notAllowed(tool) };
  const { log } = connection;
  log.redactor.addData([act.params ?? null, (fixtures as JsonObject) ?? null]);
  const { stop, ...watched } = await watch(connection, test, fixtures, test.subscribe?.fill(scope));
  try {
    const { method, params } = act;
    let startedAt = performance.now();
    const seen: Observation = {
      testId: test.id,
      method,
      params,
      durationMs: 0,
      mark: log.mark,
      ...watched,
      connection,
      snapshots,
    };
    try {
      if (tool !== undefined && test.checksArguments) {
        seen.tool = await checkCall(connection, params, tools);
        startedAt = performance.now();
      }
      seen.result = await perform(connection, act, { timeoutMs: test.timeoutMs, signal });
    } catch (error) {
      if (!isProblem(error)) throw error;
      seen.failure = error;
    }
    seen.durationMs = performance.now() - startedAt;
    const { result, failure, durationMs } = seen;
    // A token that one call returns and the next one sends is a secret in both, and in this test's snapshot.
    if (test.storeAs) learnCaptured(log.redactor, result ?? (failure instanceof RpcError ? failure.error : undefined));
    const outcome = { act, result, failure, durationMs, error: failure?.message };
    // A timeout or a crash is not the error that a test may expect, and leaves nothing to judge.
    const wasCancelledAsAsked = failure?.code === "cancelled" && act.cancelAfterMs !== undefined && !signal?.aborted;
    const isJudgedAnyway = test.judgesAnyFailure && !signal?.aborted;
    const canBeJudged =
      !failure || wasCancelledAsAsked || isJudgedAnyway || isProblem(failure, "rpc-error", "capability");
    const isUnexpected =
      failure && test.assertions.every(({ written }) => BLIND_TO_ERRORS.includes(textAt(written, "kind") ?? ""));
    if (!canBeJudged || isUnexpected) return { ...outcome, status: "error", assertionResults: [] };
    const assertionResults: AssertionResult[] = [];
    for (const [assertion, check] of checks) assertionResults.push(await judge(assertion, check, seen));
    const status = assertionResults.every(({ passed }) => passed) ? "passed" : "failed";
    return { ...outcome, status, assertionResults };
  } finally {
    await stop();
  }
}

async function judge({ written, at }: Template<Check>, check: Check, seen: Observation): Promise<AssertionResult> {
  const assertion = written as JsonObject;
  try {
    const verdict = await check(seen);
    return { assertion, ...verdict, location: verdict.passed ? undefined : at.location };
  } catch (error) {
    if (!isProblem(error)) throw error;
    return { assertion, passed: false, message: error.message, help: error.data.help, location: at.location };
  }
}
