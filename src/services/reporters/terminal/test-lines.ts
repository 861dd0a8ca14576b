import { type Attempt, assertionName, type SuiteResult, type TestResult } from "../../../base/report/report.js";
import { formatDuration, indent } from "../../../base/text/escape.js";
import { type Explanation, explainFailure, explainWithStderr } from "../common/explain.js";
import { printableLine } from "../common/printable.js";
import { connectionText } from "../common/summary.js";
import { drawExplanation } from "./explanation.js";
import type { Style } from "./style.js";

const MARKS = { passed: ["✓", "green"], failed: ["✗", "red"], skipped: ["○", "yellow"], error: ["!", "red"] } as const;

export function markOf({ status, warning }: Attempt & Pick<TestResult, "warning">, style: Style): string {
  if (warning) return style.yellow("⚠");
  const [mark, colour] = MARKS[status];
  return style[colour](mark);
}

export function drawSuiteHeading(suite: SuiteResult, style: Style): string {
  return `${style.bold(printableLine(suite.name, 300))}  ${style.dim(printableLine(connectionText(suite), 200))}`.trimEnd();
}

/** A test's line, and under it whatever explains its status. */
export function drawTest(test: TestResult, style: Style, isVerbose: boolean, isTimed = true): string {
  const { testId, description, durationMs, skipReason, earlierAttempts = [], assertionResults } = test;
  const { report } = style.messages;
  const attempts = earlierAttempts.length + 1;
  const facts = [
    description,
    skipReason ? `(${skipReason})` : isTimed && formatDuration(durationMs),
    attempts > 1 && `(${report.attempt(attempts, attempts)})`,
  ];
  const line = `${markOf(test, style)} ${printableLine(testId, 200)}  ${style.dim(printableLine(facts.filter(Boolean).join("  "), 400))}`;
  const isPlainPass = test.status === "passed" && attempts === 1 && !assertionResults.some(({ message }) => message);
  if (isPlainPass && !isVerbose) return `  ${line.trimEnd()}`;
  const earlier = earlierAttempts.map((attempt, index) => {
    const why = explainFailure(attempt)[0]?.message ?? "";
    return `${markOf(attempt, style)} ${style.dim(`${report.attempt(index + 1, attempts)}: ${printableLine(why, 300)}`)}`;
  });
  const passes = assertionResults
    .filter(({ passed, message }) => passed && (isVerbose || message))
    .map(
      (result) =>
        `${style.green("✓")} ${style.dim(printableLine([assertionName(result), result.message].filter(Boolean).join(": "), 400))}`,
    );
  const failures = drawFailures(test, style);
  const details = [...earlier, ...passes, ...failures].map((text) => indent(text, "    "));
  return indent([line.trimEnd(), ...details].join("\n"), "  ");
}

/** When the act got an error, every assertion on the result fails for that reason, which is shown once. */
function drawFailures(test: TestResult, style: Style): string[] {
  const { error } = test;
  const explanations = explainWithStderr(test);
  const repeats = explanations.filter(
    ({ assertion, message }, index) => index > 0 && assertion && error && message.endsWith(`: ${error}`),
  );
  const drawn = explanations.filter((each) => !repeats.includes(each)).map((each) => drawFailure(each, test, style));
  const names = printableLine(repeats.map(({ name }) => name).join(", "), 300);
  return repeats.length > 0 ? [...drawn, `${style.red(`${names}:`)} ${style.messages.suite.noResult}`] : drawn;
}

function drawFailure(explanation: Explanation, test: TestResult, style: Style): string {
  const name = explanation.assertion ? printableLine(explanation.name, 100) : style.messages.common.error;
  // A test that was never sent has no source line to blame.
  const isBystander = !explanation.assertion && test.durationMs === 0 && test.problem?.code === "closed";
  return drawExplanation(
    style.red(`${name}:`),
    isBystander ? { ...explanation, location: undefined } : explanation,
    style,
  );
}
