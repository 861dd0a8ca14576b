import type { Template } from "../../../base/files/shape/template.js";
import { type JsonObject, textAt } from "../../../base/json/value.js";
import { isProblem, type Problem } from "../../../base/report/problem.js";
import type { AssertionResult } from "../../../base/report/report.js";
import { RpcError } from "../../../services/client/answers.js";
import { isAboutAccess, statusOf } from "../assertions/access.js";
import { type Check, type CheckResult, type Observation, runCheck } from "../assertions/check.js";
import { unexpectedToolError } from "../assertions/tool-error.js";
import { checkCall, notAllowed } from "../call-check.js";
import { type Act, type AttemptContext, type Outcome, type Test, withCase } from "../model.js";
import { perform } from "./act.js";
import { learnCaptured } from "./captured-secrets.js";
import { isOnNotification, TestListener } from "./watching.js";

// These would also pass for a refused request, so they alone do not make an error expected.
const BLIND_TO_ERRORS = ["notification", "serverRequest", "duration", "httpStatus"];

/** For a test with an `attempt` of its own. */
interface RequestOptions {
  /** The call is checked against these, and not against what the server lists now. */
  tools?: JsonObject[];
  /** The assertions also run after a timeout, a crash or a call that was not sent. */
  judgesAnyFailure?: boolean;
  /** A result with `isError` is a result like any other. */
  acceptsToolErrors?: boolean;
}

export function attempt(test: Test, context: AttemptContext): Promise<Outcome> {
  return (test.attempt ?? attemptRequest)(test, context);
}

/** Sends a test's request, and judges the answer. */
export async function attemptRequest(
  test: Test,
  context: AttemptContext,
  options: RequestOptions = {},
): Promise<Outcome> {
  const { connection, signal, allowsTool } = context;
  const watch = new TestListener(connection);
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
    const render = act.render && (await (await import("./render.js")).prepareRender(test, act, context));
    if (test.subscribe || test.assertions.some(isOnNotification)) await watch.ask(test, test.subscribe?.fill(scope));
    watch.start(fixtures);
    const seen = observationOf(test, act, watch, context);
    let startedAt = performance.now();
    try {
      if (tool !== undefined && test.checksArguments) {
        seen.tool = await checkCall(connection, act.params, options.tools);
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
    const rendered = render && result && (await render(result));
    seen.view = rendered?.rendering;
    const isJudged =
      !failure ||
      (options.judgesAnyFailure
        ? !signal?.aborted
        : isExpectedRefusal(test, seen) || canBeJudged(failure, test, act, signal));
    const assertionResults = isJudged ? await judge(test, checks, seen, options) : [];
    if (rendered) assertionResults.push(...rendered.results);
    const status = !isJudged ? "error" : assertionResults.every(({ passed }) => passed) ? "passed" : "failed";
    return {
      act,
      result,
      failure,
      durationMs,
      error: failure?.message,
      status,
      assertionResults,
      screenshot: seen.view?.screenshot,
    };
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
  { acceptsToolErrors }: RequestOptions,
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

function observationOf(
  test: Test,
  act: Act,
  watch: TestListener,
  { connection, snapshots }: AttemptContext,
): Observation {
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

function isExpectedRefusal(test: Test, seen: Observation): boolean {
  return isAboutAccess(test) && (statusOf(seen) ?? 0) >= 400;
}

/** A timeout, a crash or an unsent request is not an error that a test can expect, and leaves nothing to check. */
function canBeJudged(failure: Problem, test: Test, act: Act, signal: AbortSignal | undefined): boolean {
  if (test.assertions.every(({ written }) => BLIND_TO_ERRORS.includes(textAt(written, "kind") ?? ""))) return false;
  if (failure.code === "rpc-error") return true;
  return failure.code === "cancelled" && act.cancelAfterMs !== undefined && !signal?.aborted;
}

function resultOf({ written, at }: Template<Check>, { isPending: _, ...checkResult }: CheckResult): AssertionResult {
  return { assertion: written as JsonObject, ...checkResult, location: checkResult.passed ? undefined : at.location };
}
