import type { Scope } from "../../../base/files/shape/template.js";
import type { JsonObject } from "../../../base/json/value.js";
import { isProblem, type ProblemData } from "../../../base/report/problem.js";
import { framesSince } from "../../../wire/trace/excerpts.js";
import { type AccessCheck, isAboutAccess, isAnswered, type Unconnected } from "../assertions/access.js";
import { type Test, withCase } from "../model.js";
import type { TestOutcome } from "./run-test.js";

/** The verdict on a test whose role got no connection. It is an error, unless the test is about that. */
export function judgeUnconnected(test: Test, seen: Unconnected, scope: Scope): TestOutcome {
  const { failure, log } = seen;
  if (!isAboutAccess(test) || !isAnswered(seen)) {
    const message = test.role === undefined ? failure.message : `As "${test.role}": ${failure.message}`;
    return errored({ ...failure.data, message });
  }
  try {
    const assertionResults = test.assertions.map((assertion) => {
      const check: AccessCheck = assertion.fill(withCase(test, scope));
      const result = check.unconnected?.(seen) ?? {
        passed: false,
        message: `There is no result to check: ${failure.message}`,
      };
      return {
        assertion: assertion.written as JsonObject,
        ...result,
        location: result.passed ? undefined : assertion.at.location,
      };
    });
    const outcome = { durationMs: 0, assertionResults, error: failure.message };
    if (assertionResults.every(({ passed }) => passed)) return { status: "passed", ...outcome };
    const frames = log && framesSince(log, 0, log.since(0)[0]?.at ?? 0);
    return { status: "failed", ...outcome, evidence: failure.data.evidence, frames };
  } catch (error) {
    if (!isProblem(error)) throw error;
    return errored(error.data);
  }
}

export function errored(problem: ProblemData): TestOutcome {
  return { status: "error", durationMs: 0, assertionResults: [], error: problem.message, problem };
}
