import { setTimeout as sleep } from "node:timers/promises";
import { objectAt, valueAt } from "../../../base/json/value.js";
import { option } from "../../../base/report/advice.js";
import type { ProblemData } from "../../../base/report/problem.js";
import { type Attempt, isFailure, roundTime, type TestResult } from "../../../base/report/report.js";
import { framesSince } from "../../../wire/trace/excerpts.js";
import type { AttemptContext, Outcome, Test } from "../model.js";
import { attempt } from "./attempt.js";

export type TestOutcome = Omit<TestResult, "testId" | "description" | "suite" | "location">;

/** Runs a test with its retries, and gathers the evidence for a failure. */
export async function runTest(
  test: Test,
  context: AttemptContext,
  keepsFrames: boolean,
): Promise<[TestOutcome, Outcome]> {
  const { connection, signal } = context;
  const [mark, startedAt] = [connection.log.mark, performance.now()];
  const earlier: Attempt[] = [];
  let outcome = await attempt(test, context);
  while (isFailure(outcome) && earlier.length < (test.retry?.times ?? 0) && outcome.act && !connection.ended) {
    await sleep(test.retry?.delayMs, undefined, { signal }).catch(() => {});
    if (signal?.aborted) break;
    earlier.push(attemptOf(outcome));
    outcome = await attempt(test, context);
  }
  const { status, assertionResults, error, skipReason, step, result: rawResult } = outcome;
  const [durationMs, problem] = [roundTime(outcome.durationMs), problemOf(outcome, test)];
  const testOutcome: TestOutcome = {
    status,
    durationMs,
    assertionResults,
    error,
    skipReason,
    step,
    problem,
    rawResult,
  };
  if (outcome.screenshot) testOutcome.screenshot = outcome.screenshot;
  if (earlier.length > 0) testOutcome.earlierAttempts = earlier;
  if (isFailure(outcome)) {
    const isShown = outcome.failure?.data.evidence?.some(({ label }) => label === "stderr");
    const stderr = isShown ? [] : await connection.stderrSince(mark);
    if (stderr.length > 0) testOutcome.evidence = stderr;
    const { exceptionDuring } = await import("../../../services/client/exceptions/uncaught.js");
    const seen = { result: objectAt(rawResult), failure: outcome.failure, connection, mark };
    const thrown = await exceptionDuring(seen, valueAt(outcome.act?.params, "arguments"));
    if (thrown)
      testOutcome.exception = {
        type: thrown.type,
        message: connection.log.excerpt(thrown.message),
        place: thrown.place,
      };
  }
  if (keepsFrames || isFailure(outcome)) testOutcome.frames = framesSince(connection.log, mark, startedAt);
  return [testOutcome, outcome];
}

const SEND_ANYWAY = 'To send a request anyway, give the act "params". To skip the test, use skipUnless.';

/** The client's advice, with what a test can do about it. Its own timeout outranks the flag. */
function problemOf({ failure }: Outcome, { timeoutMs }: Test): ProblemData | undefined {
  if (failure?.code === "capability")
    return { ...failure.data, help: `${failure.data.help ?? ""} ${SEND_ANYWAY}`.trim() };
  if (failure?.code !== "timeout" || timeoutMs === undefined) return failure?.data;
  return { ...failure.data, help: failure.data.help?.replace(option("timeout"), '"timeout" in this test') };
}

function attemptOf({ status, durationMs, assertionResults, error }: Outcome): Attempt {
  return { status, durationMs: roundTime(durationMs), assertionResults, error };
}
