import type { Finding } from "../../../base/report/finding.js";
import { type Comparison, isSuccess, type Report } from "../../../base/report/report.js";
import { indent } from "../../../base/text/escape.js";
import { diff as text } from "../../../base/text/locales/en/diff.js";
import { changesByLevel, firstOfEachRule } from "../common/changes.js";
import { reasonsText } from "../common/summary.js";
import { code, fence, folded, within } from "./syntax.js";

// Characters for each level. A GitHub comment holds 65,536.
const BUDGET = { error: 30_000, warning: 15_000, note: 12_000, wire: 3000 };
const LONGEST_MESSAGE = 500;
const LONGEST_FENCE = 1500;

/** A contract diff as a pull-request comment. */
export function comparisonBlocks(report: Report, { before, after, notCompared }: Comparison, share: number): unknown[] {
  const { error, warning, note, wire } = changesByLevel(report);
  const isFirst = firstOfEachRule();
  const item = (finding: Finding): string => {
    const advice = finding.level !== "note" && isFirst(finding) ? finding.help : undefined;
    const details = (finding.evidence ?? []).map(({ label, text: body }) =>
      label === "wording"
        ? fence("diff", byLines(body), LONGEST_FENCE)
        : `${label === "witness" ? "Witness" : code(label)}:\n${fence(label === "also" ? "text" : "json", body, LONGEST_FENCE)}`,
    );
    const head = `- ${code(finding.message, LONGEST_MESSAGE)} (${code(finding.rule)})`;
    return [head, ...[...details, ...(advice ? [advice] : [])].map((part) => indent(part, "  "))].join("\n");
  };
  const list = (findings: Finding[], budget: number): string => within(budget * share, findings, item, "change");
  const icon = !isSuccess(report) ? "❌" : error.length + warning.length > 0 ? "⚠️" : "✅";
  const counts =
    report.findings.length === wire.length ? text.noChanges : text.counts(error.length, warning.length, note.length);
  return [
    `## ${icon} MCP contract: ${counts}`,
    `${code(before)} → ${code(after)}`,
    reasonsText(report),
    wire.length > 0 && `### Errors of the server\n\n${list(wire, BUDGET.wire)}`,
    error.length > 0 && `### ${text.headings.error}\n\n${list(error, BUDGET.error)}`,
    warning.length > 0 && `### ${text.headings.warning}\n\n${list(warning, BUDGET.warning)}`,
    note.length > 0 && folded(`${text.headings.note} (${note.length})`, list(note, BUDGET.note)),
    notCompared && folded(`${text.notCompared} (${notCompared.length})`, fence("text", notCompared.join("\n"), 3000)),
  ];
}

/** A word diff with each run of words on a line of its own, which is what GitHub can colour. */
function byLines(wordDiff: string): string {
  return wordDiff
    .split(/ ?(\[-.*?-\]|\{\+.*?\+\}) ?/)
    .flatMap((run, index) => (index % 2 === 1 ? `${run[1]} ${run.slice(2, -2)}` : run ? `  ${run}` : []))
    .join("\n");
}
