import { type CancellationToken, TestRunProfileKind, type TestRunRequest, Uri, window, workspace } from "vscode";
import { API_VERSION } from "../../../../src/engines/suite/model.js";
import { requireCommand } from "../cli/cli.js";
import { announce, notify, notifyOfError, withProgress } from "../notices.js";
import { isSuiteText } from "../suites/recognise.js";
import type { Suites } from "../suites/suites.js";
import type { Job, TestItems } from "../testing/items.js";
import type { Runner } from "../testing/runner.js";
import { text } from "../text.js";

/** `clicked` is the file of the editor whose title button was pressed. */
export async function runCurrent(
  runner: Runner,
  suites: Suites,
  clicked: unknown,
  updateSnapshots = false,
): Promise<void> {
  const document =
    clicked instanceof Uri ? await workspace.openTextDocument(clicked) : window.activeTextEditor?.document;
  if (!document) return notify("warning", text.noActiveFile);
  const { uri } = document;
  if (!isSuiteText(document.getText()))
    return notify("warning", text.notASpec(workspace.asRelativePath(uri), API_VERSION));
  if (uri.scheme !== "file") return notify("warning", text.notOnDisk);
  requireCommand(uri);
  if (updateSnapshots && !(await confirmUpdate([{ uri }]))) return;
  // An unsaved file may not be recognised as a suite yet. If saving fails, the run reports it.
  if (document.isDirty) await document.save();
  await suites.notice(uri);
  await runSuites(runner, [{ uri }], updateSnapshots);
}

export async function runWorkspace(runner: Runner, suites: Suites): Promise<void> {
  for (const document of workspace.textDocuments)
    if (document.isDirty && document.uri.scheme === "file" && isSuiteText(document.getText())) await document.save();
  const files = await suites.discover();
  if (files.length === 0) return notify("warning", text.noSpecs);
  await runSuites(
    runner,
    files.map(({ uri }) => ({ uri })),
  );
}

export async function runSuites(runner: Runner, jobs: Job[], updateSnapshots = false): Promise<void> {
  const { outcomes, isCancelled } = await withProgress(text.running, (token, progress) =>
    runner.run(jobs, { token, updateSnapshots, onStart: (message) => progress.report({ message }) }),
  );
  announce(subjectOf(jobs), outcomes, isCancelled);
}

/** The Testing view shows its own progress and outcome, so these runs notify only of an error. */
export function addRunProfiles(runner: Runner, items: TestItems): void {
  const handler =
    (updateSnapshots: boolean) =>
    async (request: TestRunRequest, token: CancellationToken): Promise<void> => {
      try {
        const jobs = await items.jobsOf(request);
        if (jobs.length === 0 || (updateSnapshots && !(await confirmUpdate(jobs)))) return;
        await runner.run(jobs, { token, request, updateSnapshots });
      } catch (error) {
        notifyOfError(error);
      }
    };
  items.controller.createRunProfile(text.runProfile, TestRunProfileKind.Run, handler(false), true);
  items.controller.createRunProfile(text.updateSnapshots, TestRunProfileKind.Run, handler(true), false);
}

async function confirmUpdate(jobs: Job[]): Promise<boolean> {
  const chosen = await window.showWarningMessage(
    text.confirmUpdate(subjectOf(jobs)),
    { modal: true },
    text.updateSnapshots,
  );
  return chosen !== undefined;
}

function subjectOf([first, ...others]: Job[]): string {
  return first && others.length === 0 ? workspace.asRelativePath(first.uri) : text.specs(others.length + 1);
}
