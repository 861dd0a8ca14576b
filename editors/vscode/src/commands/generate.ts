import { join } from "node:path";
import { Uri, window, workspace } from "vscode";
import { printable } from "../../../../src/services/reporters/common/printable.js";
import { readGenerated } from "../cli/answers.js";
import { ask, folderFor, requireCommand } from "../cli/cli.js";
import { notify, withProgress } from "../notices.js";
import { output } from "../output.js";
import { settingsFor } from "../settings.js";
import { text } from "../text.js";
import { askServer } from "./ask-server.js";
import { given, Wizard } from "./wizard.js";

export async function generateSpec(): Promise<void> {
  requireCommand();
  const wizard = new Wizard(text.generate);
  const server = await askServer(wizard);
  const depths = Object.entries(text.depths).map(([label, description]) => ({ label, description }));
  const { label: depth } = await wizard.pick(text.askDepth, depths);
  const defaultUri = Uri.file(join(folderFor(), "spec.yaml"));
  const file = given(await window.showSaveDialog({ defaultUri, filters: { YAML: ["yaml", "yml"] } }));

  // The save dialog has already confirmed overwriting an existing file.
  const flags = ["--overwrite", `--output=${file.fsPath}`, `--depth=${depth}`, ...settingsFor(file).timeoutFlags];
  const { tests, skipped, notes } = await withProgress(text.generating, (token) =>
    ask(["generate", ...flags, ...server.flags], readGenerated, file, token, server.env),
  );
  await window.showTextDocument(file);
  const news = text.command.suite.generated(workspace.asRelativePath(file), tests, skipped);
  output.appendLine(printable([news, ...notes, ""].join("\n")));
  notify("info", notes.length > 0 ? `${news} ${text.notes(notes.length)}` : news, notes.length > 0);
}
