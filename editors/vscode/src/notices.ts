import { type CancellationToken, commands, type Progress, ProgressLocation, window } from "vscode";
import { isProblem, messageOf } from "../../../src/base/report/problem.js";
import { printableLine } from "../../../src/services/reporters/common/printable.js";
import { Unavailable } from "./cli/cli.js";
import { output } from "./output.js";
import { conclude } from "./results/conclude.js";
import { drawOutcome } from "./results/draw.js";
import { briefly } from "./results/explain.js";
import type { Outcome } from "./results/outcome.js";
import { plain, text } from "./text.js";

const SHOW = {
  info: window.showInformationMessage,
  warning: window.showWarningMessage,
  error: window.showErrorMessage,
};

/** Notifications turn `[text](command:…)` into a link, so a server's text must not be able to inject one. */
function inert(message: string): string {
  return printableLine(message, 600).replaceAll("](", "] (");
}

/** It does not wait for the user. `hasDetails` offers the output channel. */
export function notify(level: keyof typeof SHOW, message: string, hasDetails = false): void {
  const buttons = hasDetails ? [text.showOutput] : [];
  void SHOW[level](inert(message), ...buttons).then((chosen) => chosen && output.show(true));
}

export function notifyOfError(error: unknown): void {
  if (error instanceof Unavailable) {
    const { title, command, argument } = error.remedy;
    void window
      .showErrorMessage(inert(error.message), title)
      .then((chosen) => chosen && commands.executeCommand(command, argument));
    return;
  }
  const problem = isProblem(error) ? error.data : { code: "internal" as const, message: messageOf(error) };
  output.appendLine(drawOutcome({ problem }, plain));
  notify("error", briefly(problem), true);
}

/** The one notification that closes a run. */
export function announce(subject: string, outcomes: Outcome[], isCancelled: boolean): void {
  const { level, message } = isCancelled
    ? ({ level: "warning", message: text.cancelled } as const)
    : conclude(outcomes, text);
  notify(level, `${subject}: ${message}`, outcomes.length > 0);
}

export function withProgress<T>(
  title: string,
  work: (token: CancellationToken, progress: Progress<{ message: string }>) => Promise<T>,
): Thenable<T> {
  const options = { location: ProgressLocation.Notification, title: inert(title), cancellable: true };
  return window.withProgress(options, (progress, token) =>
    work(token, { report: ({ message }) => progress.report({ message: inert(message) }) }),
  );
}
