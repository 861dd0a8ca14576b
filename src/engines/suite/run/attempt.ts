import type { Scope, Template } from "../../../base/files/shape/template.js";
import { type JsonObject, textAt } from "../../../base/json/value.js";
import { isProblem, type Problem } from "../../../base/report/problem.js";
import type { AssertionResult, Attempt } from "../../../base/report/report.js";
import { RpcError } from "../../../services/client/answers.js";
import type { Connection } from "../../../services/client/connection.js";
import { type Check, type CheckResult, type Observation, runCheck } from "../assertions/check.js";
import { unexpectedToolError } from "../assertions/tool-error.js";
import { checkCall, notAllowed } from "../call-check.js";
import type { Act, Step, Test } from "../model.js";
import type { SnapshotStore } from "../snapshots.js";
import { perform } from "./act.js";
import { learnCaptured } from "./captured-secrets.js";
import { withCase } from "./prepare.js";
import { isOnNotification, Watch } from "./watching.js";

// These would also pass for a refused request, so they alone do not make an error expected.
const BLIND_TO_ERRORS = ["notification", "serverRequest", "duration"];

export interface AttemptContext {
  connection: Connection;
  snapshots: SnapshotStore;
  scope: Scope;
  signal?: AbortSignal;
  allowsTool?: (name: string) => boolean;
  /** The tools as they were listed at the start, if the suite asks for that. */
  tools?: JsonObject[];
  acceptsToolErrors?: boolean;
}

/** One attempt with its details. Nothing in it is masked yet. */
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
export function attempt(test: Test, context: AttemptContext): Promise<Outcome> {
  return test.laterSteps ? attemptSteps(test, test.laterSteps, context) : attemptStep(test, context);
}

async function attemptSteps(test: Test, laterSteps: Step[], context: AttemptContext): Promise<Outcome> {
  let last = await attemptStep(test, context);
  const earlierSteps: Outcome[] = [];
  for (const step of laterSteps) {
    if (last.status !== "passed") break;
    earlierSteps.push(last);
    last = await attemptStep({ ...test, ...step }, context);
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

async function attemptStep(test: Test, context: AttemptContext): Promise<Outcome> {
  const { connection, signal, allowsTool, tools } = context;
  const watch = new Watch(connection);
  try {
    const scope = withCase(test, context.scope);
    // Fill in everything first, so that a bad placeholder in an assertion is found before the call has side effects.
    const act = test.act.fill(scope);
    const checks = test.assertions.map((assertion) => assertion.fill(scope));
    const fixtures = test.fixtures?.fill(scope);
    const tool = act.method === "tools/call" ? (textAt(act.params, "name") ?? "") : undefined;
    if (tool !== undefined && allowsTool?.(tool) === false)
      return { status: "skipped", durationMs: 0, assertionResults: [], skipReason: notAllowed(tool) };
    const { redactor } = connection.log;
    redactor.addData(act.params);
    redactor.addData(fixtures as JsonObject | undefined);
    const listing = tool !== undefined && connection.prepareCall(tool);
    if (listing) await listing;
    if (test.subscribe || test.assertions.some(isOnNotification)) await watch.ask(test, test.subscribe?.fill(scope));
    watch.start(fixtures);
    const seen = observationOf(test, act, watch, context);
    let startedAt = performance.now();
    try {
      if (tool !== undefined && test.checksArguments) {
        seen.tool = await checkCall(connection, act.params, tools);
        startedAt = performance.now();
      }
      seen.result = await perform(connection, act, { timeoutMs: test.timeoutMs, signal }, test.isOnePage);
    } catch (error) {
      if (!isProblem(error)) throw error;
      seen.failure = error;
    }
    seen.durationMs = performance.now() - startedAt;
    const { result, failure, durationMs } = seen;
    // A token that one call returns and the next one sends is a secret in both, and in this test's snapshot.
    if (test.storeAs) learnCaptured(redactor, result ?? (failure instanceof RpcError ? failure.error : undefined));
    const isJudged = !failure || canBeJudged(failure, test, act, signal);
    const assertionResults = isJudged ? await judge(test, checks, seen, context) : [];
    const status = !isJudged ? "error" : assertionResults.every(({ passed }) => passed) ? "passed" : "failed";
    return { act, result, failure, durationMs, error: failure?.message, status, assertionResults };
  } catch (error) {
    if (!isProblem(error)) throw error;
    return { status: "error", durationMs: 0, assertionResults: [], error: error.message, failure: error };
  } finally {
    const unsubscribing = watch.stop();
    if (unsubscribing) await unsubscribing;
  }
}

/** A result for each assertion, in their order, and then one for a tool error that none of them expects. */
async function judge(
  test: Test,
  checks: Check[],
  seen: Observation,
  { acceptsToolErrors }: AttemptContext,
): Promise<AssertionResult[]> {
  const results = new Array<AssertionResult>(checks.length);
  const pending: number[] = [];
  for (let index = 0; index < checks.length; index++) {
    const asked = runCheck(checks[index] as Check, seen);
    const checkResult = asked instanceof Promise ? await asked : asked;
    if (checkResult.isPending) pending.push(index);
    results[index] = resultOf(test.assertions[index] as Template<Check>, checkResult);
  }
  if (seen.result?.isError === true && !acceptsToolErrors) {
    const unexpected = await unexpectedToolError(test.assertions, checks, results, seen);
    if (unexpected) results.push({ ...unexpected, location: test.act.at.location });
  }
  seen.hasHeld = results.every(({ passed }, index) => passed || pending.includes(index));
  for (const index of seen.hasHeld ? pending : [])
    results[index] = resultOf(test.assertions[index] as Template<Check>, await runCheck(checks[index] as Check, seen));
  return results;
}

function observationOf(test: Test, act: Act, watch: Watch, { connection, snapshots }: AttemptContext): Observation {
  return {
    testId: test.id,
    test,
    method: act.method,
    params: act.params,
    result: undefined,
    durationMs: 0,
    mark: connection.log.mark,
    notifications: watch.notifications,
    requests: watch.requests,
    findings: watch.findings,
    connection,
    snapshots,
  };
}

/** A timeout, a crash or an unsent request is not an error that a test can expect, and leaves nothing to check. */
function canBeJudged(failure: Problem, test: Test, act: Act, signal: AbortSignal | undefined): boolean {
  if (test.assertions.every(({ written }) => BLIND_TO_ERRORS.includes(textAt(written, "kind") ?? ""))) return false;
  if (failure.code === "rpc-error") return true;
  const wasCancelledAsAsked = failure.code === "cancelled" && act.cancelAfterMs !== undefined;
  return (wasCancelledAsAsked || test.judgesAnyFailure === true) && !signal?.aborted;
}

function resultOf({ written, at }: Template<Check>, { isPending: _, ...checkResult }: CheckResult): AssertionResult {
  return { assertion: written as JsonObject, ...checkResult, location: checkResult.passed ? undefined : at.location };
}
