import { type Coverage, type CoverageItem, isCovered } from "../../../base/report/coverage.js";
import { formatLocation } from "../../../base/report/problem.js";
import {
  countErrorFailures,
  countStrictFailures,
  isFailure,
  isNothingChecked,
  isSuccess,
  lowCoverage,
  type Report,
} from "../../../base/report/report.js";
import { formatDuration, indent } from "../../../base/text/escape.js";
import { printableLine } from "../common/printable.js";
import { percentText, sortedFindings } from "../common/summary.js";
import { drawFindings } from "./explanation.js";
import { type Style, widthOf } from "./style.js";
import { markOf } from "./test-lines.js";

const MOST_FAILURES_LISTED = 20;
// With fewer tests than this, the failures are still on the screen and are not repeated.
const LONG_RUN = 15;

/** What follows the tests: findings, coverage, the failures once more, and the verdict. */
export function drawSummary(report: Report, style: Style, isVerbose: boolean): string {
  const text = style.messages.report;
  const findings = drawFindings(sortedFindings(report), style, isVerbose).map((finding) => indent(finding, "  "));
  const [errors, strict] = [countErrorFailures(report), countStrictFailures(report)];
  const sections = [
    findings.length > 0 && [style.bold(text.findings), ...findings].join("\n"),
    ...(report.coverage ?? []).map((coverage) => drawCoverage(coverage, report, style)),
    report.total >= LONG_RUN && drawFailures(report, style),
    errors > 0 && style.red(text.errorFindings(errors)),
    strict > 0 && style.red(text.strict(strict)),
    drawUnfinished(report, style),
    drawVerdict(report, style),
  ];
  return sections.filter(Boolean).join("\n\n");
}

export function drawUnfinished(report: Report, { red, messages }: Style): string | false {
  if (report.interrupted) return red(messages.common.interrupted);
  return isNothingChecked(report) && red(messages.report.nothingChecked);
}

export function drawVerdict(report: Report, style: Style): string {
  const { passed, failed, errors, skipped, total, snapshotsUpdated, shard, durationMs } = report;
  const text = style.messages.report;
  const verdict = !isSuccess(report)
    ? style.red(text.fail)
    : passed === 0
      ? style.yellow(text.nothingRan)
      : style.green(text.pass);
  const warned = report.tests.filter(({ warning }) => warning).length;
  const counts = [
    text.passed(passed - warned),
    warned > 0 && style.yellow(text.warned(warned)),
    failed > 0 ? style.red(text.failed(failed)) : text.failed(0),
    errors > 0 && style.red(text.errors(errors)),
    skipped > 0 && style.yellow(text.skipped(skipped)),
  ];
  const facts = [
    text.total(total),
    snapshotsUpdated > 0 && text.snapshotsUpdated(snapshotsUpdated),
    shard && text.shard(shard.index, shard.total),
    formatDuration(durationMs),
  ];
  return `${style.bold(verdict)}  ${counts.filter(Boolean).join(", ")}  ${style.dim(`(${facts.filter(Boolean).join(", ")})`)}`;
}

function drawFailures({ tests }: Report, style: Style): string | false {
  const failures = tests.filter(isFailure);
  const lines = failures.slice(0, MOST_FAILURES_LISTED).map((test) => {
    const place = printableLine(test.location ? formatLocation(test.location) : test.suite, 300);
    return `  ${markOf(test, style)} ${printableLine(test.testId, 200)}  ${style.dim(place)}`;
  });
  if (failures.length > lines.length) lines.push(`  ${style.messages.report.more(failures.length - lines.length)}`);
  return lines.length > 0 && [style.bold(style.messages.report.failures), ...lines].join("\n");
}

function drawCoverage(coverage: Coverage, report: Report, style: Style): string {
  const { server, percent, covered, total, items, incomplete } = coverage;
  const text = style.messages.report;
  const title = (item: CoverageItem): string => `${text.kinds[item.kind]} ${printableLine(item.name, 80)}`;
  const width = items.reduce((widest, item) => Math.max(widest, Math.min(48, widthOf(title(item)))), 0);
  const lines = items.map((item) => {
    const unused = item.parameters.filter(({ used }) => !used).map(({ name }) => name);
    const used = [
      text.calls(item.calls),
      item.outcomes.join(", "),
      unused.length > 0 && `${text.unusedParameters}: ${unused.join(", ")}`,
    ];
    const facts = item.calls === 0 ? text.neverUsed : used.filter(Boolean).join(" · ");
    const gap = " ".repeat(Math.max(0, width - widthOf(title(item))));
    return `  ${isCovered(item) ? style.green("✓") : style.yellow("○")} ${title(item)}${gap}  ${style.dim(printableLine(facts, 300))}`;
  });
  return [
    style.bold(text.coverage(printableLine(server, 100), percentText(percent), covered, total)),
    ...lines,
    ...(incomplete ? [style.red(printableLine(incomplete, 400))] : []),
    ...(lowCoverage(report).includes(coverage) ? [style.red(text.belowMinimum(report.minCoverage ?? 0))] : []),
  ].join("\n");
}
