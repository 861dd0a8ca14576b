import { countTests, isFailure, type TestResult } from "../../../base/report/report.js";
import { indent } from "../../../base/text/escape.js";
import { groupBy } from "../../../base/util/group-by.js";
import { explainFailure } from "../common/explain.js";
import { printableLine } from "../common/printable.js";
import type { Style } from "./style.js";
import { drawTest, markOf } from "./test-lines.js";

// Long enough for a flag that names many tools, which is of no use if it is cut.
const LONGEST_REASON = 20_000;
const MOST_NAMED = 3;

/** Tests that are rules: a line for each section, with what is broken under it. The findings explain it later. */
export function drawSections(tests: readonly TestResult[], style: Style, isVerbose: boolean): string[] {
  const lines = [...grouped(tests, "section")].flatMap(([section, members]) => {
    const shown = members.filter((test) => isVerbose || isFailure(test) || test.warning);
    if (!isVerbose && members.every(({ status }) => status === "skipped")) return [];
    return [drawHeading(section, members, style), ...shown.map((test) => drawRule(test, style))];
  });
  const skips = isVerbose ? [] : [...grouped(tests, "skipReason")];
  return [...lines, ...skips.map(([reason, members]) => drawSkips(reason, members, style))];
}

function drawHeading(section: string, tests: TestResult[], style: Style): string {
  const { report, conformance } = style.messages;
  const { passed, failed, errors, skipped } = countTests(tests);
  const warned = tests.filter(({ warning }) => warning).length;
  const counts = [
    failed > 0 && report.failed(failed),
    errors > 0 && report.errors(errors),
    warned > 0 && report.warned(warned),
    passed > warned && report.passed(passed - warned),
    skipped > 0 && report.skipped(skipped),
  ];
  const gravest =
    tests.find(isFailure) ??
    tests.find(({ warning }) => warning) ??
    tests.find(({ status }) => status === "passed") ??
    tests[0];
  const title = Object.hasOwn(conformance.sections, section)
    ? conformance.sections[section]
    : printableLine(section, 100);
  return `  ${gravest && markOf(gravest, style)} ${title}  ${style.dim(counts.filter(Boolean).join(", "))}`;
}

function drawRule(test: TestResult, style: Style): string {
  if (test.status === "error") return indent(drawTest(test, style, false), "  ");
  const text = explainFailure(test)[0]?.message ?? test.warning ?? test.skipReason ?? test.description ?? "";
  return `    ${markOf(test, style)} ${printableLine(test.testId, 100)}  ${style.dim(printableLine(text, 400))}`;
}

function drawSkips(reason: string, tests: TestResult[], style: Style): string {
  const which =
    tests.length <= MOST_NAMED
      ? tests.map(({ testId }) => testId).join(", ")
      : style.messages.conformance.rules(tests.length);
  return `  ${style.yellow("○")} ${style.dim(`${printableLine(which, 300)}: ${printableLine(reason, LONGEST_REASON)}`)}`;
}

/** Tests without the key are left out. */
function grouped(tests: readonly TestResult[], key: "section" | "skipReason"): Map<string, TestResult[]> {
  const keyed = tests.filter((test) => test[key] !== undefined);
  return groupBy(keyed, (test) => test[key] ?? "");
}
