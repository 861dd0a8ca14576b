import { anyPathUnder } from "../../base/files/path-under.js";
import type { Level } from "../../base/report/finding.js";
import type { Report } from "../../base/report/report.js";
import { type Alert, listAlerts } from "./common/alerts.js";
import { explanationText } from "./common/explain.js";
import { clip, printable, printableLine } from "./common/printable.js";
import { repositoryRoot } from "./common/repository.js";

const COMMANDS: Record<Level, string> = { error: "error", warning: "warning", note: "notice" };
const LONGEST_TITLE = 200;
const LONGEST_PART = 1000;
const LONGEST_MESSAGE = 4000;

/** GitHub workflow commands, one a line. GitHub reads their paths from the root of the checkout, not from the cwd. */
export function renderAnnotations(report: Report, root: string = repositoryRoot()): string {
  return listAlerts(report)
    .map((alert) => command(alert, root))
    .join("");
}

function command({ rule, level, test, explanation, file }: Alert, root: string): string {
  const { location } = explanation;
  const properties = Object.entries({
    file: file && (anyPathUnder(root, file) ?? file),
    line: location?.line,
    col: location?.column,
    title: printableLine(test ?? rule, LONGEST_TITLE),
  })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escapeProperty(String(value))}`);
  const message = clip(explanationText(explanation, LONGEST_PART), LONGEST_MESSAGE);
  return `::${COMMANDS[level]} ${properties.join(",")}::${escapeData(message)}\n`;
}

function escapeData(text: string): string {
  // The older `##[command]` form is recognized anywhere in a line, and has no escape.
  return printable(text).replaceAll("%", "%25").replaceAll("\n", "%0A").replaceAll("##[", "##\\[");
}

function escapeProperty(text: string): string {
  return escapeData(text).replaceAll(":", "%3A").replaceAll(",", "%2C");
}
