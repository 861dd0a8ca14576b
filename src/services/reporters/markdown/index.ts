import type { Coverage, CoverageItem } from "../../../base/report/coverage.js";
import type { Finding } from "../../../base/report/finding.js";
import {
  countTests,
  isFailure,
  isSuccess,
  lowCoverage,
  partsOf,
  type Report,
  type TestResult,
} from "../../../base/report/report.js";
import { formatDuration, plural } from "../../../base/text/escape.js";
import { en } from "../../../base/text/locales/en/index.js";
import { diffLines } from "../common/diff-lines.js";
import {
  type Explanation,
  evidenceText,
  explainFailure,
  explainFinding,
  explainWithStderr,
  explanationText,
  testTitle,
} from "../common/explain.js";
import { readableFindings } from "../common/findings-by-rule.js";
import { foldedText, overviewOf, tallyOf } from "../common/overview.js";
import { escapeMarkup, printableLine } from "../common/printable.js";
import {
  connectionText,
  countsText,
  countWarned,
  coverageText,
  isAllSkipped,
  isFlaky,
  namedParts,
  PRODUCT,
  reasonsText,
  runFacts,
  type SuiteTests,
  testsBySuite,
  verdictText,
} from "../common/summary.js";
import { comparisonBlocks } from "./comparison.js";
import { hostMatrixBlocks } from "./host-matrix.js";
import { loadBlocks } from "./load.js";
import { code, codeCell, fence, fitting, folded, leftOut, tableRow, within } from "./syntax.js";

// Characters for each section, so that a flood in one cannot crowd out another.
const BUDGET = {
  suites: 4000,
  failures: 22_000,
  // Less than `failures` by the longest heading, so that the first failure always fits.
  oneFailure: 20_000,
  failureNames: 3000,
  findings: 14_000,
  coverage: 2000,
  coverageGaps: 3000,
  flaky: 2000,
  skipped: 2000,
};
type Budget = typeof BUDGET;
const LONGEST_COMMENT = 65_536;
const LONGEST_PART = 600;
const LONGEST_FENCE = 2000;
const PART_ICONS = { passed: "✅", warning: "⚠️", failed: "❌", skipped: "➖" };
const MOST_EXPLANATIONS = 5;

/** GitHub-flavoured Markdown, for a pull-request comment or a job summary. */
export function renderMarkdown(report: Report): string {
  if (report.notChecked) return renderOverview(report);
  const parts = namedParts(report);
  if (parts.length === 0) return renderPart(report, PRODUCT, 1);
  const marks = parts.map((part) => `${runIcon(part)} ${part.kind}`).join(" · ");
  const head = paragraphs([...verdict(report, PRODUCT), marks]);
  for (let share = 1; ; share /= 2) {
    const text = [head, ...parts.map((part) => renderPart(part, part.kind, share))].join("\n");
    if (text.length <= LONGEST_COMMENT || share < 1 / parts.length) return text;
  }
}

/** A report of `check`: what the terminal shows, and each part's own report folded under it. */
function renderOverview(report: Report): string {
  const overview = overviewOf(report, en);
  const { server, parts, items, notChecked } = overview;
  const rows = parts.map(({ name, status, facts }) =>
    tableRow([`${PART_ICONS[status]} ${report.hostConfig ? codeCell(name) : name}`, codeCell(facts)]),
  );
  const shown = fitting(BUDGET.failures, items, (item) => {
    const link = item.url ? ` ([reference](${item.url}))` : "";
    return `**${item.level}** ${code(item.name)}${link}\n\n${details({ ...item, assertion: undefined })}`;
  });
  const head = paragraphs([
    isSuccess(report) ? `## ✅ ${PRODUCT}: Passed` : `## ❌ ${PRODUCT}: Failed`,
    [`**${tallyOf(overview, en)}**`, code(server), formatDuration(report.durationMs)].filter(Boolean).join(" · "),
    ["| Part | Result |", "|---|---|", ...rows].join("\n"),
    ...section("What to fix", shown.join("\n\n")),
    foldedText(overview, shown.length, en).join(" · "),
    ...section(
      en.check.notChecked,
      notChecked.map(({ what, command }) => `${what}:\n\n${fence("text", command, LONGEST_FENCE)}`).join("\n\n"),
    ),
  ]);
  for (let share = 0.5; share > 0.01; share /= 2) {
    const whole = partsOf(report).map((part) => {
      const server = part.suites[0]?.server;
      const whose = server === undefined ? "" : ` for <code>${escapeMarkup(printableLine(server, 80))}</code>`;
      return folded(`All of ${part.kind}${whose}`, renderPart(part, part.kind, share));
    });
    const text = paragraphs([head.trimEnd(), ...whole]);
    if (text.length <= LONGEST_COMMENT) return text;
  }
  return head;
}

/** `share` is how much of each budget the part may use. */
function renderPart(part: Report, title: string, share: number): string {
  if (part.comparison) return paragraphs(comparisonBlocks(part, part.comparison, share));
  const budget = Object.fromEntries(Object.entries(BUDGET).map(([key, size]) => [key, size * share])) as Budget;
  return paragraphs([
    ...verdict(part, title),
    ...suiteTable(testsBySuite(part), budget),
    ...(part.load ? loadBlocks(part.load) : []),
    ...(part.hostMatrix
      ? hostMatrixBlocks(part, part.hostMatrix, share)
      : failures(part.tests.filter(isFailure), budget)),
    ...section("Findings", within(budget.findings, readableFindings(part), finding, "finding", "\n\n")),
    ...coverage(part, budget),
    ...section("Passed on a retry", within(budget.flaky, part.tests.filter(isFlaky), flakyLine, "test")),
    ...skipped(
      part.tests.filter(({ status }) => status === "skipped"),
      budget,
    ),
  ]);
}

function paragraphs(blocks: unknown[]): string {
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function verdict(report: Report, title: string): string[] {
  return [
    `## ${runIcon(report)} ${title}: ${verdictText(report)}`,
    [`**${countsText(report)}**`, ...runFacts(report)].join(" · "),
    reasonsText(report) ?? "",
    lowCoverage(report).length > 0 ? `Coverage is below the minimum of ${report.minCoverage}%.` : "",
  ];
}

function runIcon(report: Report): string {
  return icon(!isSuccess(report), !isAllSkipped(report), report.tests);
}

function icon(hasFailed: boolean, hasPassed: boolean, tests: TestResult[]): string {
  if (hasFailed) return "❌";
  if (countWarned(tests) > 0) return "⚠️";
  return hasPassed ? "✅" : "➖";
}

function suiteTable(groups: SuiteTests[], budget: Budget): string[] {
  if (groups.length === 0) return [];
  const hasFailed = ({ tests }: SuiteTests): boolean => tests.some(isFailure);
  const row = (group: SuiteTests): string => {
    const { passed, failed, errors, skipped } = countTests(group.tests);
    const name = `${icon(hasFailed(group), passed > 0, group.tests)} ${codeCell(group.suite.name)}`;
    const server = codeCell(connectionText(group.suite));
    const warned = countWarned(group.tests);
    const passes = warned > 0 ? `${passed - warned}, and ${warned} with a warning` : passed;
    return tableRow([name, server, passes, failed, errors, skipped, formatDuration(group.suite.durationMs)]);
  };
  const failedFirst = groups.toSorted((a, b) => Number(hasFailed(b)) - Number(hasFailed(a)));
  const head = "| Suite | Server | Passed | Failed | Errors | Skipped | Time |\n|---|---|--:|--:|--:|--:|--:|";
  return [`${head}\n${within(budget.suites, failedFirst, row, "suite")}`];
}

function failures(tests: TestResult[], budget: Budget): string[] {
  const shown = fitting(budget.failures, tests, (test) => failure(test, budget));
  const rest = tests.slice(shown.length);
  const names = within(budget.failureNames, rest, (test) => `- ${testName(test)}`, "failure");
  const notice = `_There is no room for the details of ${plural(rest.length, "more failure")}:_`;
  return section("Failures", [...shown, ...(rest.length > 0 ? [notice, names] : [])].join("\n\n"));
}

function failure(test: TestResult, budget: Budget): string {
  const attempts = (test.earlierAttempts?.length ?? 0) + 1;
  const outcome = `${test.status === "error" ? "Error" : "Failed"}${attempts > 1 ? ` after ${attempts} attempts` : ""}`;
  const explanations = explainWithStderr(test);
  const shown = fitting(budget.oneFailure, explanations.slice(0, MOST_EXPLANATIONS), details);
  const heading = `#### ${outcome}: ${testName(test)}`;
  return [heading, ...shown, leftOut(explanations.length - shown.length, "reason")].filter(Boolean).join("\n\n");
}

function details(explanation: Explanation): string {
  const { diff, evidence, assertion, name, message } = explanation;
  const prose = { ...explanation, diff: undefined, url: undefined, evidence: [] };
  const text = explanationText({ ...prose, message: assertion ? `${name}: ${message}` : message }, LONGEST_PART);
  return [
    fence("text", text, LONGEST_FENCE),
    diff && fence("diff", withSidesFirst(diff), LONGEST_FENCE),
    evidence.length > 0 && folded("Evidence", fence("text", evidenceText(evidence, LONGEST_FENCE), LONGEST_FENCE)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** GitHub colours a diff by the first character of each line. */
function withSidesFirst(diff: string): string {
  return diffLines(diff)
    .map(({ side, text }) => (side === " " ? text : `${side}${text.slice(1)}`))
    .join("\n");
}

function finding(found: Finding): string {
  const explanation = explainFinding(found);
  const link = explanation.url ? ` ([reference](${explanation.url}))` : "";
  return `**${found.level}** ${code(found.rule)}${link}\n\n${details(explanation)}`;
}

function coverage(report: Report, budget: Budget): string[] {
  const low = lowCoverage(report);
  const servers = [...low, ...(report.coverage ?? []).filter((entry) => !low.includes(entry))];
  const line = (entry: Coverage): string => {
    const shortfall = low.includes(entry) ? `, **below the minimum of ${report.minCoverage}%**` : "";
    const why = entry.incomplete ? `. ${code(entry.incomplete)}` : "";
    return `- ${code(entry.server)}: ${coverageText(entry)}${shortfall}${why}`;
  };
  const gaps = servers.flatMap(({ server, items }) => items.filter(hasGap).map((item) => gapRow(server, item)));
  const head = "| Server | Item | Calls | Unused parameters | Outcomes |\n|---|---|--:|---|---|";
  const table = `${head}\n${within(budget.coverageGaps, gaps, String, "item")}`;
  return [
    ...section("Coverage", within(budget.coverage, servers, line, "server")),
    gaps.length > 0 ? folded(`${plural(gaps.length, "item")} not fully used`, table) : "",
  ];
}

function hasGap({ calls, parameters }: CoverageItem): boolean {
  return calls === 0 || parameters.some(({ used }) => !used);
}

function gapRow(server: string, { kind, name, calls, parameters, outcomes }: CoverageItem): string {
  const unused = parameters.filter(({ used }) => !used).map((parameter) => parameter.name);
  const lists = [unused, outcomes].map((list) => codeCell(list.join(", ")));
  return tableRow([codeCell(server), `${kind} ${codeCell(name)}`, calls, ...lists]);
}

function flakyLine(test: TestResult): string {
  const [first] = (test.earlierAttempts ?? []).flatMap(explainFailure);
  return `- ${testName(test)}${first ? `, after ${code(first.message)}` : ""}`;
}

function skipped(tests: TestResult[], budget: Budget): string[] {
  const line = (test: TestResult): string => `- ${testName(test)}: ${code(test.skipReason ?? "no reason given")}`;
  return tests.length > 0 ? [folded(`${tests.length} skipped`, within(budget.skipped, tests, line, "test"))] : [];
}

function testName(test: TestResult): string {
  return [testTitle(test), test.suite]
    .map((part) => code(part))
    .filter(Boolean)
    .join(" in ");
}

function section(title: string, body: string): string[] {
  return body ? [`### ${title}`, body] : [];
}
