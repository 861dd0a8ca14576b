import { drawProblem } from "../../../../src/services/reporters/terminal/explanation.js";
import { TerminalReporter } from "../../../../src/services/reporters/terminal/live.js";
import type { Style } from "../../../../src/services/reporters/terminal/style.js";
import type { Outcome } from "./outcome.js";

/** What the command would have shown in a terminal. */
export function drawOutcome({ report, problem }: Outcome, style: Style): string {
  if (!report) return `${drawProblem(problem, style)}\n`;
  const lines: string[] = [];
  new TerminalReporter({ print: (line) => void lines.push(line), status: () => {} }, style).finish(report);
  return `${lines.join("\n")}\n`;
}
