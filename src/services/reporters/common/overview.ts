// What `check` tells a person with a minute. The terminal, HTML and Markdown each draw it.

import { type Finding, LEVELS, type Level } from "../../../base/report/finding.js";
import {
  ACCEPTED,
  failsRun,
  type Gap,
  type HostConfigSummary,
  isFailure,
  isSuccess,
  type PartReport,
  partsOf,
  type Report,
  type TestResult,
} from "../../../base/report/report.js";
import { placeOf } from "../../../base/report/same-finding.js";
import type { Messages } from "../../../base/text/messages.js";
import { groupBy } from "../../../base/util/group-by.js";
import { sharedChangeOf } from "./changes.js";
import { type Explanation, explainFinding, explainWithStderr } from "./explain.js";
import { readableFindings } from "./findings-by-rule.js";
import { formatTokens } from "./host-matrix.js";
import { connectionText, explainLowCoverage, explainUnfinished, percentText, sortedFindings } from "./summary.js";

export interface PartLine {
  kind: PartReport["kind"];
  /** The kind, or in a check of all a host's servers the one that the line sums up. */
  name: string;
  status: "passed" | "warning" | "failed" | "skipped";
  facts: string;
}

/** A finding, or a failure that no finding explains. */
export interface Item extends Explanation {
  level: Level;
  fails: boolean;
  /** The message for a line that has no evidence below it. */
  brief?: string;
  /** The report's findings that it stands for. */
  findings: Finding[];
}

export interface Overview {
  /** The server's name, version and transport. */
  server: string;
  parts: PartLine[];
  /** The most harmful first. */
  items: Item[];
  /** The rules of the findings that are folded into a line. */
  inherited: string[];
  notes: string[];
  notChecked: { kind: Gap["kind"]; what: string; command: string }[];
}

// These take every tool away from a host, garble what it reads, or turn its model against the user.
const GRAVEST =
  /^(?:safety\/(?:hidden-instruction|shadowing)$|stdio\/|fuzz\/(?:crash|hang)$|jsonrpc\/request-answered$)/;

export function overviewOf(report: Report, messages: Messages, isVerbose = false): Overview {
  const parts = partsOf(report);
  const isFolded = (finding: Finding): boolean => !isVerbose && isAside(finding, report);
  const folded = report.findings.filter(isFolded);
  const unfolded = report.findings.filter((finding) => !isFolded(finding));
  const shown = { ...report, findings: oncePerName(unfolded, isVerbose) };
  const ofNames = new Set(unfolded.filter((each) => isOfName(each, isVerbose)));
  const found = readableFindings(shown, { labels: messages.common.evidence }).map((finding): Item => {
    const sdks = finding.inherited
      ? [{ label: messages.report.inheritedFrom, text: finding.inherited.join(", ") }]
      : [];
    const { tool, message, count } = finding;
    const placed = {
      ...finding,
      tool: tool && !message.includes(`"${tool}"`) ? tool : undefined,
      pointer: finding.pointer && message.includes(finding.pointer) ? undefined : finding.pointer,
      count: isVerbose ? count : 1,
    };
    const explanation = explainFinding(placed);
    // Lint's findings are headed by their rule's statement, which does not say what was seen.
    const ofRule = shown.findings.filter(({ rule, part }) => rule === finding.rule && part === finding.part);
    const seen = [...new Set(ofRule.map((each) => each.message))];
    const told = ofRule.includes(finding) ? [finding] : mergedInto(finding, ofRule);
    const renamed = told.filter((each) => isOfName(each, isVerbose)).map(({ tool }) => tool);
    return {
      ...explanation,
      findings: unfolded.filter((each) => (ofNames.has(each) ? renamed.includes(each.tool) : told.includes(each))),
      // A safety rule's quote is all its point, so one stands for the rest.
      brief:
        seen.length === 1 || (finding.rule.startsWith("safety/") && !ofRule.includes(finding))
          ? explainFinding({ ...placed, message: seen[0] ?? message }).message
          : undefined,
      evidence: [...explanation.evidence, ...sdks],
      level: finding.level,
      fails: failsRun(finding, report),
    };
  });
  const others = [...failuresOf(parts), ...explainUnfinished(report), ...explainLowCoverage(report)];
  const rank = ({ fails, level, name }: Item): number =>
    (fails ? 0 : 10) + 2 * LEVELS.indexOf(level) + (GRAVEST.test(name) ? 0 : 1);
  const rulesOf = (findings: Finding[]): string[] => [...new Set(findings.map(({ rule }) => rule))];
  const lines = parts.map((part, index) => partLine(part, index, messages, isVerbose));
  const reached = report.suites.find(({ serverInfo }) => serverInfo);
  return {
    server: reached ? connectionText({ ...reached, protocolVersion: undefined }) : "",
    parts: lines,
    ...(report.hostConfig && byServer(report.hostConfig, parts, lines, messages)),
    items: [...found, ...others.map((each): Item => ({ ...each, level: "error", fails: true, findings: [] }))].sort(
      (a, b) => rank(a) - rank(b),
    ),
    inherited: rulesOf(folded.filter(({ inherited }) => inherited)),
    notes: rulesOf(folded.filter(({ inherited }) => !inherited)),
    notChecked: (report.notChecked ?? []).map(({ kind, count = 0, command }) => ({
      kind,
      what: messages.check.gaps[kind](count),
      command,
    })),
  };
}

/** One rule may give several items: lint's for each level, and diff's for each change. */
function mergedInto(merged: Finding, ofRule: Finding[]): Finding[] {
  const first = ofRule.find(
    ({ tool, pointer, message }) =>
      tool === merged.tool && pointer === merged.pointer && merged.message.startsWith(message),
  );
  const change = first && sharedChangeOf(first);
  return ofRule.filter((each) => each.level === merged.level && sharedChangeOf(each) === change);
}

/** What the author cannot fix, or need not. It is only counted, and changes no part's mark. */
function isAside(finding: Finding, report: Report): boolean {
  const { inherited, minor, level, rule } = finding;
  return !failsRun(finding, report) && (!!inherited || !!minor || (level === "note" && !rule.startsWith("launch/")));
}

/** Hosts refuse one bad name in many ways, and a new name mends them all. The gravest rule stands for the rest. */
function oncePerName(findings: Finding[], isVerbose: boolean): Finding[] {
  const ofNames = findings.filter((finding) => isOfName(finding, isVerbose));
  const byTool = groupBy(sortedFindings({ findings: ofNames }), ({ server, tool }) => `${server} ${tool}`);
  const gravest = [...byTool.values()].map(([first, ...rest]): Finding => {
    const also =
      rest.length > 0 ? [{ label: "also", text: [...new Set(rest.map(({ rule }) => rule))].join(", ") }] : [];
    return { ...first, evidence: [...(first.evidence ?? []), ...also] };
  });
  return [...gravest, ...findings.filter((finding) => !isOfName(finding, isVerbose))];
}

function isOfName({ rule, tool, pointer = "" }: Finding, isVerbose: boolean): boolean {
  return !isVerbose && tool !== undefined && placeOf(pointer) === "/name" && !rule.startsWith("diff/");
}

/** A suite's failed tests, and whatever had no answer to judge. Tests that ended in one way are told once. */
function failuresOf(parts: PartReport[]): Explanation[] {
  const tests = parts.flatMap(({ kind, tests, suites: [{ server } = {}] }) =>
    tests
      .filter((test) => (kind === "suite" ? isFailure(test) : test.status === "error"))
      .map((test) => (server === undefined ? test : { ...test, testId: `${server} ${test.testId}` })),
  );
  const causeOf = (test: TestResult): string =>
    (test.status === "error" && test.error) || `${test.suite} ${test.testId}`;
  return [...groupBy(tests, causeOf).values()].flatMap((alike) => {
    const [first] = alike;
    const name = `${first.testId}${alike.length > 1 ? ` +${alike.length - 1}` : ""}`;
    return explainWithStderr(first)
      .slice(0, 1)
      .map((explanation) => ({ ...explanation, name }));
  });
}

function partLine(part: PartReport, index: number, { app, check, report }: Messages, isVerbose: boolean): PartLine {
  const { kind, tests, suites, hostMatrix, comparison, coverage = [], accepted = 0 } = part;
  const own = part.findings.filter((finding) => !finding.alsoIn?.includes(index) && !isAside(finding, part));
  // Counted as they are listed, so that a mistake in forty tools is one.
  const findings = readableFindings({ ...part, findings: oncePerName(own, isVerbose) });
  const shared = part.findings.filter((finding) => finding.alsoIn?.includes(index) && failsRun(finding, part)).length;
  const judged = tests.filter(({ status, skipReason }) => status !== "skipped" || skipReason === ACCEPTED);
  const count = (level: Level): number => findings.filter((finding) => finding.level === level).length;
  const [errors, warnings] = [count("error"), count("warning")];
  const revisions = suites.flatMap(({ protocolVersion }) => protocolVersion ?? []).join(", ");
  const rules = new Set(judged.filter(({ section }) => section).map(({ testId }) => testId)).size;
  const unfinished = kind === "suite" ? 0 : part.errors;
  const extent = {
    conformance: rules > 0 && check.rules(rules, revisions),
    lint: hostMatrix && check.tools(hostMatrix.rows.length - 1, hostMatrix.hosts.length),
    launch: part.passed > 0 ? check.launched : check.notLaunched,
    diff: comparison && check.compared(comparison.before),
    suite: [
      part.failed + part.errors > 0 && report.failed(part.failed + part.errors),
      report.passed(part.passed),
      part.skipped > 0 && report.skipped(part.skipped),
    ]
      .filter(Boolean)
      .join(", "),
    fuzz: part.seed !== undefined && check.fuzzed(judged.filter(({ description }) => description).length, part.seed),
    app: app.rendered(judged.filter(({ testId, screenshot }) => screenshot && testId.endsWith(": result")).length),
    load: false,
  }[kind];
  const facts = [
    errors > 0 && report.errors(errors),
    warnings > 0 && check.warnings(warnings),
    shared > 0 && check.shared(shared),
    unfinished > 0 && check.unfinished,
    extent,
    ...coverage.map(({ percent }) => check.coverage(percentText(percent))),
    accepted > 0 && check.accepted(accepted),
  ];
  const status = !isSuccess({ ...part, interrupted: undefined })
    ? "failed"
    : judged.length === 0 && kind === "launch"
      ? "skipped"
      : warnings > 0
        ? "warning"
        : "passed";
  return { kind, name: kind, status, facts: facts.filter(Boolean).join(" · ") };
}

const WORST_FIRST = ["failed", "warning", "passed", "skipped"] as const;

/** A line for each server in place of its parts' own, under the totals. */
function byServer(
  { host, file, servers, tokens }: HostConfigSummary,
  parts: PartReport[],
  lines: PartLine[],
  { check }: Messages,
): Pick<Overview, "server" | "parts"> {
  const size = (tools: number, cost = 0): string => check.size(tools, formatTokens(cost));
  const allTools = servers.reduce((sum, { tools = 0 }) => sum + tools, 0);
  return {
    server: `${file} · ${host} · ${size(allTools, tokens)}`,
    parts: servers.map(({ name, disabled, tools, tokens: cost }) => {
      const own = lines.filter((_, index) => parts[index]?.suites[0]?.server === name);
      const status = WORST_FIRST.find((each) => own.some((line) => line.status === each)) ?? "skipped";
      const troubled = own
        .filter((line) => line.status !== "passed")
        .map(({ kind, facts }) => `${kind}: ${facts.split(" · ")[0]}`);
      const facts = [disabled && check.disabled, tools !== undefined && size(tools, cost), ...troubled];
      return { kind: "conformance", name, status, facts: facts.filter(Boolean).join(" · ") };
    }),
  };
}

/** What is left out, if `shown` items are shown. */
export function foldedText(
  { items, inherited, notes }: Overview,
  shown: number,
  { check, report }: Messages,
): string[] {
  return [
    items.length > shown && report.more(items.length - shown),
    inherited.length > 0 && check.inherited(inherited.length),
    notes.length > 0 && check.notes(notes.length),
  ].filter((text) => text !== false);
}

/** What follows the verdict, such as "2 to fix". */
export function tallyOf({ items }: Overview, { check }: Messages): string {
  const toFix = items.filter(({ fails }) => fails).length;
  const warnings = items.filter(({ fails, level }) => !fails && level === "warning").length;
  return [check.toFix(toFix), warnings > 0 && check.warnings(warnings)].filter(Boolean).join(", ");
}
