import { commands } from "vscode";
import { printable } from "../../../../src/services/reporters/common/printable.js";
import { readReport } from "../cli/answers.js";
import { ask, requireCommand } from "../cli/cli.js";
import { announce, withProgress } from "../notices.js";
import { output } from "../output.js";
import { drawOutcome } from "../results/draw.js";
import { outcomeOf } from "../results/outcome.js";
import type { Results } from "../results/results.js";
import { settingsFor } from "../settings.js";
import { plain, text } from "../text.js";
import { askServer, type Server } from "./ask-server.js";
import { Wizard } from "./wizard.js";

export async function askAndCheckConformance(results: Results): Promise<void> {
  requireCommand();
  const server = await askServer(new Wizard(text.conformance));
  // Show the view now: at the end of the run it would interrupt the user's typing.
  await commands.executeCommand("mcpWorkbenchResults.focus");
  await checkConformance(results, text.conformanceOf(server.name), server);
}

export async function checkConformance(results: Results, title: string, server: Server): Promise<void> {
  const args = ["conformance", ...settingsFor().timeoutFlags, ...server.flags];
  const outcome = await withProgress(title, (token) => outcomeOf(ask(args, readReport, undefined, token, server.env)));
  results.set({ title, outcome, source: { server } });
  output.appendLine(`${printable(title)}\n${drawOutcome(outcome, plain)}`);
  announce(title, [outcome], outcome.report?.interrupted === true);
}
