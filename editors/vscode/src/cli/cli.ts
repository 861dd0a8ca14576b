import { homedir } from "node:os";
import { dirname } from "node:path";
import { CancellationError, type CancellationToken, type Uri, workspace } from "vscode";
import { mergeEnvironment } from "../../../../src/base/files/shape/environment.js";
import { Problem } from "../../../../src/base/report/problem.js";
import { joinWords } from "../../../../src/base/text/command-words.js";
import { browserCommand } from "../../../../src/services/auth/browser.js";
import { output } from "../output.js";
import { settingsFor } from "../settings.js";
import { text } from "../text.js";
import type { Reader } from "./answers.js";
import { Invocation } from "./invocation.js";
import { locateCommand, pathIn } from "./locate.js";

/** The command cannot be started. That is not a test failure, and the editor can offer a fix. */
export class Unavailable extends Problem {
  constructor(
    message: string,
    readonly remedy: { title: string; command: string; argument?: string },
  ) {
    super({ code: "usage", message });
  }
}

const VALIDATE_MS = 60_000;
const running = new Set<Invocation>();

/** Where the command runs for a file. */
export function folderFor(file?: Uri): string {
  const folder = (file && workspace.getWorkspaceFolder(file)) ?? workspace.workspaceFolders?.[0];
  return folder?.uri.fsPath ?? (file ? dirname(file.fsPath) : homedir());
}

/** Throws Unavailable. Every process starts through this, so it is the only check for an untrusted workspace. */
export function requireCommand(file?: Uri): string {
  if (!workspace.isTrusted)
    throw new Unavailable(text.untrusted, { title: text.manageTrust, command: "workbench.trust.manage" });
  const { cliPath, env } = settingsFor(file);
  const root = folderFor(file);
  const from = file ? dirname(file.fsPath) : root;
  const command = locateCommand(cliPath, { root, from, env: mergeEnvironment(process.env, env) });
  if (command) return command;
  const path = pathIn(cliPath, root);
  throw new Unavailable(`${path ? text.noSuchFile(path) : text.notFound(cliPath)} ${text.howToInstall}`, {
    title: text.openSettings,
    command: "workbench.action.openSettings",
    argument: "mcpWorkbench.cliPath",
  });
}

export function start(
  args: string[],
  file?: Uri,
  token?: CancellationToken,
  variables?: Record<string, string>,
): Invocation {
  const command = requireCommand(file);
  // Without a terminal, the command can sign in only if BROWSER is set.
  const env = mergeEnvironment(
    { BROWSER: joinWords(browserCommand()), ...process.env },
    { ...settingsFor(file).env, ...variables },
  );
  const invocation = new Invocation({ command, args: [...args, "--json"], cwd: folderFor(file), env });
  const cancellation = token?.onCancellationRequested(() => invocation.stop());
  running.add(invocation);
  void invocation.ended.then(() => {
    running.delete(invocation);
    cancellation?.dispose();
  });
  return invocation;
}

/** Runs a command for the user. Throws a Problem if there is no answer, or a CancellationError if `token` fired. */
export async function ask<T>(
  args: string[],
  read: Reader<T>,
  file: Uri | undefined,
  token: CancellationToken,
  variables?: Record<string, string>,
): Promise<T> {
  if (token.isCancellationRequested) throw new CancellationError();
  const invocation = start(args, file, token, variables);
  const answer = await invocation.answer(read).catch((error: unknown) => {
    throw token.isCancellationRequested ? new CancellationError() : error;
  });
  if (invocation.remarks) output.appendLine(invocation.remarks);
  return answer;
}

/** Nobody can cancel this, and it loads the project's plugins, so it has a time limit. */
export async function validate<T>(argument: string, read: Reader<T>, file: Uri): Promise<T> {
  return start(["validate", argument], file).answer(read, VALIDATE_MS);
}

export async function stopAll(): Promise<void> {
  for (const invocation of running) invocation.stop();
  await Promise.all([...running].map(({ ended }) => ended));
}
