import { type TestItem, TestMessage, type TestRun } from "vscode";
import { stringifyJson, tryParseJson } from "../../../../src/base/json/codec.js";
import { sortKeys } from "../../../../src/base/json/sort.js";
import { isFailure, type TestResult } from "../../../../src/base/report/report.js";
import { groupBy } from "../../../../src/base/util/group-by.js";
import {
  type Explanation,
  explainProblem,
  explainWithStderr,
} from "../../../../src/services/reporters/common/explain.js";
import { printable } from "../../../../src/services/reporters/common/printable.js";
import { explainRun } from "../../../../src/services/reporters/common/summary.js";
import { drawOutcome } from "../results/draw.js";
import { describe } from "../results/explain.js";
import { locationOf } from "../results/location.js";
import type { Outcome } from "../results/outcome.js";
import type { SuiteFile } from "../suites/suites.js";
import { coloured, text } from "../text.js";

export interface FileRun {
  file: Pick<SuiteFile, "uri" | "outline">;
  fileItem: TestItem;
  /** All tests of the file. More than the chosen ones may have run, because those need them. */
  leaves: TestItem[];
  chosen: TestItem[];
}

/** Tells the Testing view how one file's run ended. */
export function reportResults(run: TestRun, { file, fileItem, leaves, chosen }: FileRun, outcome: Outcome): void {
  const { report, problem } = outcome;
  const messagesOf = (explanations: Explanation[]): TestMessage[] => explanations.map((each) => messageOf(each, file));
  run.appendOutput(`${drawOutcome(outcome, coloured)}\n`.replaceAll("\n", "\r\n"));

  // A test has a result for each revision that it ran in.
  const byId = groupBy(report?.tests ?? [], ({ testId }) => testId);
  for (const leaf of leaves) {
    const results = byId.get(leaf.id);
    if (!results) continue;
    const duration = results.reduce((sum, { durationMs }) => sum + durationMs, 0);
    const messages = messagesOf(results.flatMap((result) => explainInRevision(result, results.length > 1)));
    if (results.some(({ status }) => status === "error")) run.errored(leaf, messages, duration);
    else if (results.some(isFailure)) run.failed(leaf, messages, duration);
    else if (results.some(({ status }) => status === "passed")) run.passed(leaf, duration);
    else run.skipped(leaf);
  }

  // Failures that belong to no test: a failed start, setup, teardown, and anything else that fails the run.
  const known = new Set(leaves.map(({ id }) => id));
  const ofFile = report
    ? [...report.tests.filter(({ testId }) => !known.has(testId)).flatMap(explainWithStderr), ...explainRun(report)]
    : explainProblem(problem);
  if (ofFile.length > 0) run.errored(fileItem, messagesOf(ofFile));
  for (const leaf of chosen.filter(({ id }) => !byId.has(id)))
    run.errored(leaf, new TestMessage(ofFile[0] ? text.notRun(printable(ofFile[0].message)) : text.noResult));
}

function explainInRevision(result: TestResult, hasSeveral: boolean): Explanation[] {
  const revision = hasSeveral && /\([^()]+\)$/.exec(result.suite)?.[0];
  return explainWithStderr(result).map((each) =>
    revision ? { ...each, message: `${each.message} ${revision}` } : each,
  );
}

function messageOf(explanation: Explanation, file: FileRun["file"]): TestMessage {
  const { expected, actual } = explanation;
  const message =
    expected !== undefined && actual !== undefined
      ? TestMessage.diff(
          describe({ ...explanation, expected: undefined, actual: undefined }),
          ...comparable(expected, actual),
        )
      : new TestMessage(describe(explanation));
  message.location = locationOf(explanation.location, file);
  return message;
}

/** The diff view compares lines, so text is left as it is and JSON is pretty-printed. */
function comparable(expected: string, actual: string): [string, string] {
  const [left, right] = [tryParseJson(expected), tryParseJson(actual)];
  if (left === undefined || right === undefined) return [expected, actual];
  const isText = typeof left === "string" && typeof right === "string" && `${left}${right}`.includes("\n");
  return isText ? [left, right] : [stringifyJson(sortKeys(left), 2), stringifyJson(sortKeys(right), 2)];
}
