import { stripVTControlCharacters } from "node:util";
import { fileProblem } from "../../base/files/file-problem.js";
import { stringifyJson } from "../../base/json/codec.js";
import type { Finding } from "../../base/report/finding.js";
import type { Problem, ProblemData } from "../../base/report/problem.js";
import { masked } from "../../base/secrets/boundary.js";
import type { Redactor } from "../../base/secrets/redact.js";
import type { Messages } from "../../base/text/messages.js";
import { printable } from "../../services/reporters/common/printable.js";
import { renderJson } from "../../services/reporters/json.js";
import { drawFindings, drawProblem } from "../../services/reporters/terminal/explanation.js";
import { type Style, styleFor } from "../../services/reporters/terminal/style.js";

const CLEAR_LINE = "\r\x1b[K";
const MOST_HELD = 1000;
const IN_ACTIONS = process.env.GITHUB_ACTIONS === "true";

/** stdout and stderr. Results go to the first and everything else to the second. */
export class Output {
  /** Why stdout could not be written, unless a reader such as `head` merely exited early. */
  failure: Problem | undefined;
  #status = "";
  /** With `--json`, held back so that a fatal error can be the only line on stderr. */
  readonly #held: string[] = [];
  #omitted = 0;

  constructor(
    readonly messages: Messages,
    private readonly redactor: Redactor,
    readonly isJson: boolean,
  ) {
    process.stdout.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") this.failure ??= fileProblem("write", "the output", error);
    });
    process.stderr.on("error", () => {});
  }

  get style(): Style {
    return styleFor(process.stdout, this.messages, process.env);
  }

  get errorStyle(): Style {
    return styleFor(process.stderr, this.messages, process.env);
  }

  /** Text that is already safe for a terminal, and a newline. */
  print(text: string): void {
    this.write(`${defused(text)}\n`);
  }

  write(text: string): void {
    process.stdout.write(this.#status ? `${CLEAR_LINE}${text}${this.#status}` : text);
  }

  json(document: unknown): void {
    const text = renderJson(document);
    this.write(IN_ACTIONS ? text.replaceAll("##[", "##\\u005b") : text);
  }

  /** One of several documents. */
  jsonLine(document: unknown): void {
    this.print(printable(stringifyJson(document)));
  }

  /** A last line that the next one replaces. It shows only on a terminal. */
  status(line: string): void {
    if (!process.stdout.isTTY || process.env.TERM === "dumb" || line === this.#status) return;
    // With wrapping off, a long line cannot leave its first half behind.
    this.#status = line && `\x1b[?7l${line}\x1b[?7h`;
    process.stdout.write(`${CLEAR_LINE}${this.#status}`);
  }

  /** A message for the user, on stderr. */
  remark(text: string): void {
    if (this.isJson) {
      // The latest are kept, since findings come after a flood of log messages.
      if (this.#held.push(text) > MOST_HELD && this.#held.shift() !== undefined) this.#omitted++;
      return;
    }
    if (this.#status) process.stdout.write(CLEAR_LINE);
    process.stderr.write(`${defused(text)}\n`);
  }

  warn(message: string, level: "warning" | "note" = "warning"): void {
    const style = this.errorStyle;
    const heading = (level === "note" ? style.cyan : style.yellow)(`${this.messages.common[level]}:`);
    this.remark(`${heading} ${printable(masked(message, this.redactor))}`);
  }

  findings(findings: readonly Finding[]): void {
    for (const text of drawFindings(masked(findings, this.redactor), this.errorStyle, false)) this.remark(text);
  }

  fatal(problem: ProblemData, stack?: string): void {
    this.status("");
    const error = masked({ ...problem, stack }, this.redactor);
    const warnings = this.#held.length > 0 ? this.#release().map(stripVTControlCharacters) : undefined;
    const text = this.isJson
      ? printable(stringifyJson({ error, warnings }))
      : [drawProblem(error, this.errorStyle), ...(error.stack ? [printable(error.stack)] : [])].join("\n");
    process.stderr.write(`${defused(text)}\n`);
  }

  /** Writes the remarks that `--json` has held back. */
  flush(): void {
    for (const text of this.#release()) process.stderr.write(`${defused(text)}\n`);
  }

  /** Resolves when all output has been flushed. A pipe accepts only so much at a time. */
  async drain(): Promise<void> {
    this.status("");
    this.flush();
    await Promise.all(
      [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write("", resolve))),
    );
  }

  #release(): string[] {
    const omission = this.#omitted > 0 ? [this.messages.explore.omitted(this.#omitted)] : [];
    this.#omitted = 0;
    return [...omission, ...this.#held.splice(0)];
  }
}

/** GitHub Actions reads commands from the log, so a server's text must not be able to inject one. */
function defused(text: string): string {
  return IN_ACTIONS ? text.replace(/^([^\S\n]*):(?=:)/gm, "$1\\u003a").replaceAll("##[", "##\\u005b") : text;
}
