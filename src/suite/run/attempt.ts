import { RpcError } from "../../client/answers.js";
import type { Connection } from "../../client/connection.js";
import type { Scope, Template } from "../../files/template.js";
import { type JsonObject, textAt } from "../../json/value.js";
import { isProblem, type Problem } from "../../report/problem.js";
import type { AssertionResult, Attempt } from "../../report/report.js";
import type { Check, Observation } from "../assertions/check.js";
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
}

/** One attempt with what lies behind it. Nothing in it is masked yet. */
export interface Outcome extends Attempt {
  /** Absent if the test could not even be put together. */
  act?: Act;
  result?: JsonObject;
  failure?: Problem;
}

export async function attempt(test: Test, surroundings: Surroundings): Promise<Outcome> {
  try {
    return await actAndJudge(test, surroundings);
  } catch (error) {
    if (!isProblem(error)) throw error;
    return { status: "error", durationMs: 0, assertionResults: [], error: error.message, failure: error };
  }
}

async function actAndJudge(
  test: Test,
  { connection, snapshots, scope: outer, signal }: Surroundings,
): Promise<Outcome> {
  const scope = withCase(test, outer);
  // All is filled in first, so that a bad placeholder in an assertion is found before the call has its effects.
  const act = test.act.fill(scope);
  const checks = test.assertions.map((assertion) => [assertion, assertion.fill(scope)] as const);
  const fixtures = test.fixtures?.fill(scope);
  const { log } = connection;
  log.redactor.addData([act.params ?? null, (fixtures as JsonObject) ?? null]);
  const { stop, ...watched } = await watch(connection, test, fixtures, test.subscribe?.fill(scope));
  try {
    const { method, params } = act;
    const startedAt = performance.now();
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
    const canBeJudged = !failure || wasCancelledAsAsked || isProblem(failure, "rpc-error", "capability");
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
