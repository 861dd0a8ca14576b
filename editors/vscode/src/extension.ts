import { CancellationError, commands, type ExtensionContext } from "vscode";
import { stopAll } from "./cli/cli.js";
import { checkConformance, checkServer, runCheck } from "./commands/check.js";
import { generateSpec } from "./commands/generate.js";
import { addRunProfiles, runCurrent, runSuites, runWorkspace } from "./commands/run.js";
import { WebUi } from "./commands/web-ui.js";
import { notify, notifyOfError } from "./notices.js";
import { output } from "./output.js";
import { showProblems } from "./results/problems.js";
import { Results } from "./results/results.js";
import { showTree } from "./results/tree.js";
import { followWorkspace } from "./suites/follow.js";
import { offerSchema } from "./suites/schema.js";
import { Suites } from "./suites/suites.js";
import { TestItems } from "./testing/items.js";
import { Runner } from "./testing/runner.js";
import { text } from "./text.js";

export function activate({ subscriptions }: ExtensionContext): void {
  const suites = new Suites();
  const results = new Results();
  const items = new TestItems(suites);
  const runner = new Runner(suites, results, items);
  const webUi = new WebUi();
  addRunProfiles(runner, items);
  subscriptions.push(
    ...[output, suites, results, items, webUi],
    suites.onDidChange((uri) => suites.get(uri) ?? results.delete(uri)),
    showProblems(suites, results),
    showTree(suites, results),
    followWorkspace(suites),
    offerSchema(),
  );

  const handlers: Record<string, (argument: unknown) => Promise<void> | void> = {
    runCurrentSpec: (clicked) => runCurrent(runner, suites, clicked),
    runWorkspaceSpecs: () => runWorkspace(runner, suites),
    updateSnapshots: (clicked) => runCurrent(runner, suites, clicked, true),
    generateSpec,
    refreshResults: () => runAgain(runner, results),
    clearResults: () => results.clear(),
    checkServer: () => checkServer(results),
    checkConformance: () => checkConformance(results),
    openWebUi: () => webUi.open(),
    stopWebUi: () => webUi.stop(),
  };
  for (const [name, handler] of Object.entries(handlers)) {
    const guarded = async (argument: unknown): Promise<void> => {
      try {
        await handler(argument);
      } catch (error) {
        if (!(error instanceof CancellationError)) notifyOfError(error);
      }
    };
    subscriptions.push(commands.registerCommand(`mcpWorkbench.${name}`, guarded));
  }
}

export function deactivate(): Promise<void> {
  return stopAll();
}

async function runAgain(runner: Runner, results: Results): Promise<void> {
  const entries = results.all;
  if (entries.length === 0) return notify("info", text.nothingToRefresh);
  const jobs = entries.flatMap(({ source: { uri } }) => (uri ? { uri } : []));
  if (jobs.length > 0) await runSuites(runner, jobs);
  for (const { title, source } of entries) if (source.check) await runCheck(results, title, source.check);
}
