import { commands, type Uri, window, workspace } from "vscode";
import { printable } from "../../../../src/services/reporters/common/printable.js";
import { readReport } from "../cli/answers.js";
import { ask, folderFor, requireCommand } from "../cli/cli.js";
import { announce, withProgress } from "../notices.js";
import { output } from "../output.js";
import { drawOutcome } from "../results/draw.js";
import { outcomeOf } from "../results/outcome.js";
import type { Results, ServerCheck } from "../results/results.js";
import { settingsFor } from "../settings.js";
import { plain, text } from "../text.js";
import { askServer } from "./ask-server.js";
import { projectServer } from "./project-server.js";
import { Wizard } from "./wizard.js";

/** Asks for a server only if the project has none of its own. */
export async function checkServer(results: Results): Promise<void> {
  const folder = activeFolder();
  requireCommand(folder);
  // The command reads the server's source, the suites and the config from disk.
  await workspace.saveAll();
  const server = projectServer(folderFor(folder)) ?? (await askServer(new Wizard(text.check)));
  // Show the view now: at the end of the run it would interrupt the user's typing.
  await commands.executeCommand("workbench.panel.markers.view.focus");
  await runCheck(results, text.checkOf(server.name), { command: "check", server, folder });
}

export async function checkConformance(results: Results): Promise<void> {
  requireCommand();
  const server = await askServer(new Wizard(text.conformance));
  await commands.executeCommand("mcpWorkbenchResults.focus");
  await runCheck(results, text.conformanceOf(server.name), { command: "conformance", server });
}

export async function runCheck(results: Results, title: string, check: ServerCheck): Promise<void> {
  const { command, server, folder } = check;
  const args = [command, ...settingsFor(folder).timeoutFlags, ...server.flags];
  const outcome = await withProgress(title, (token) => outcomeOf(ask(args, readReport, folder, token, server.env)));
  results.set({ title, outcome, source: { check } });
  output.appendLine(`${printable(title)}\n${drawOutcome(outcome, plain)}`);
  announce(title, [outcome], outcome.report?.interrupted === true);
}

function activeFolder(): Uri | undefined {
  const file = window.activeTextEditor?.document.uri;
  return ((file && workspace.getWorkspaceFolder(file)) ?? workspace.workspaceFolders?.[0])?.uri;
}
