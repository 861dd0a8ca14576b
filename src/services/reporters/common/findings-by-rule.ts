import type { Finding } from "../../../base/report/finding.js";
import { partsOf, type Report } from "../../../base/report/report.js";
import { oneLine, truncate } from "../../../base/text/escape.js";
import { groupBy } from "../../../base/util/group-by.js";
import { groupedChanges } from "./changes.js";
import { sortedFindings } from "./summary.js";

const MOST_IN_TITLE = 3;

interface Layout {
  /** How many places to list for a rule, and tools for a place. */
  most?: number;
  /** Translations of the labels of evidence. */
  labels?: Record<string, string>;
}

/** The findings, arranged for reading. A server repeats one mistake in all its tools, so lint's are grouped by rule. */
export function readableFindings(report: Report, layout: Layout = {}): Finding[] {
  const parts = partsOf(report);
  const findings = parts.flatMap((part, index) => {
    const own = parts.length > 1 ? part.findings.filter(({ alsoIn }) => !alsoIn?.includes(index)) : part.findings;
    if (part.kind === "diff") return groupedChanges(own);
    return part.kind === "lint" ? byRule({ ...part, findings: own }, layout) : own;
  });
  return sortedFindings({ findings });
}

function byRule(lint: Report, { most = 8, labels = {} }: Layout): Finding[] {
  const groups = groupBy(sortedFindings(lint), ({ rule, level }) => `${rule} ${level}`);
  return [...groups.values()].flatMap((group): Finding[] => {
    const [first] = group;
    const statement = lint.hostMatrix?.rules[first.rule]?.statement;
    if (statement === undefined) return group;
    const places = [...groupBy(group, ({ pointer, message }) => `${pointer} ${message}`).values()];
    const lines = places.slice(0, most).flatMap((alike, index) => [
      placeLine(alike, statement, most),
      // A few examples of what the model receives make the point.
      ...(index < most / 2 ? exampleLines(alike, labels) : []),
    ]);
    const rest = places
      .slice(most)
      .flat()
      .reduce((sum, { count }) => sum + count, 0);
    const evidence = [{ label: "found", text: [...lines, ...(rest > 0 ? [`… and ${rest} more`] : [])].join("\n") }];
    return [
      {
        ...first,
        message: statement,
        tool: toolList(group, MOST_IN_TITLE) || undefined,
        pointer: undefined,
        count: 1,
        evidence,
      },
    ];
  });
}

/** Tools that have the same fault at the same place share a line. */
function placeLine(alike: [Finding, ...Finding[]], statement: string, most: number): string {
  const [{ pointer, message, count }] = alike;
  const place = [toolList(alike, most), pointer].filter(Boolean).join(" at ");
  const detail = `${message.replace(statement, "").trim()}${count > 1 ? ` (and ${count - 1} more places)` : ""}`;
  return place ? `${place}: ${detail}` : detail;
}

function toolList(findings: Finding[], most: number): string {
  const names = [...new Set(findings.flatMap(({ tool }) => tool ?? []))];
  const shown = names.slice(0, most).map((name) => truncate(name, 80));
  return `${shown.join(", ")}${names.length > most ? ` and ${names.length - most} more` : ""}`;
}

function exampleLines(alike: [Finding, ...Finding[]], labels: Record<string, string>): string[] {
  const [{ tool, evidence = [] }] = alike;
  const whose = alike.length > 1 ? ` (${tool})` : "";
  return evidence.map(({ label, text }) => `  ${labels[label] ?? label}${whose}: ${oneLine(text)}`);
}
