import { appendFileSync } from "node:fs";
import { extname, resolve } from "node:path";
import { fileProblem } from "../../base/files/file-problem.js";
import { isStream, kindOf } from "../../base/files/paths.js";
import type { OutputKind } from "../../base/files/write/output-kinds.js";
import { removeIfStale } from "../../base/files/write/stale-reports.js";
import type { ProgressEvent } from "../../base/report/events.js";
import { isProblem, messageOf, Problem, usageProblem } from "../../base/report/problem.js";
import { isSuccess, type Report, type TestResult, UNREACHABLE_ID } from "../../base/report/report.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { Plugins } from "../../services/config/plugins.js";
import { FORMATS, isFormat } from "../../services/reporters/formats.js";
import { withVerdict } from "../../services/reporters/json.js";
import { renderTerminal, TerminalReporter } from "../../services/reporters/terminal/live.js";
import { type Context, EXIT, type Exit } from "./context.js";
import { divertConsole } from "./load-plugins.js";

export interface ReportFlags {
  verbose?: boolean;
  reporter?: string[];
  /** By the position of the reporter. */
  reporterOutput?: (string | undefined)[];
  /** Goes into the names of the files that the config's reporters write. */
  reportTag?: string;
  junit?: string;
  sarif?: string;
  html?: string;
  plugin?: string[];
}

interface Chosen {
  name: string;
  output?: string;
}

/** The plugins of this process's latest run and its report, once there is one, for when a fatal problem follows. */
export const latestRun: { plugins: Plugins; report?: Report } = {
  plugins: { reporters: [], commands: [], assertions: [] },
};

/** The reporters that a command line asks for. Create this before the work, so that a wrong name fails early. */
export class Reporting {
  readonly #chosen: Chosen[];
  /** The reporter that writes to stdout instead of the terminal reporter. */
  readonly #onStdout: Chosen | undefined;
  readonly #terminal: TerminalReporter | undefined;
  #isLoneSuite = false;

  constructor(
    private readonly context: Context<ReportFlags>,
    private readonly plugins: Plugins,
  ) {
    const { output, flags } = context;
    Object.assign(latestRun, { plugins, report: undefined });
    this.#chosen = choose(flags, plugins);
    const takers = this.#chosen.filter(({ name, output }) => output === "-" && name !== "github");
    if (takers.length > 1) throw usageProblem(`${takers[0]?.name} and ${takers[1]?.name} cannot both write to stdout.`);
    for (const { name, output } of this.#chosen) {
      if (output === undefined || output === "-") continue;
      const kind = kindOfReport(name, plugins);
      context.files.claim(output, kind);
      // For an exit that leaves no time to write, such as a second Ctrl-C.
      if (kind !== "unknown") removeIfStale(context.files, output, kind);
    }
    this.#onStdout = takers.find(({ name }) => name !== "terminal");
    if (this.#onStdout && isFormat(this.#onStdout.name)) divertConsole();
    this.#terminal = this.#onStdout ? undefined : new TerminalReporter(output, output.style, flags.verbose);
  }

  /** The files that the reporters are known to write. */
  get files(): string[] {
    return filesOf(this.#chosen);
  }

  get showsFrames(): boolean {
    return this.#chosen.some(({ name }) => name === "html");
  }

  readonly onEvent = (event: ProgressEvent): void => {
    if (event.type === "plan") this.#isLoneSuite = event.suites.length === 1 && !event.isShard;
    // That will be a fatal error, which leaves stdout empty.
    if (event.type === "finished" && this.#isFatal(event.test)) return;
    this.#terminal?.onEvent(event);
  };

  /** Writes a masked report in every format. If the only server could not be reached, the files say so and the problem is thrown. */
  async finish(report: Report, specFile?: string): Promise<Exit> {
    const unreachable = report.tests.find(({ problem }) => problem?.unreachable)?.problem;
    const isFatal = unreachable !== undefined && report.tests.some((test) => this.#isFatal(test));
    if (!isFatal) this.#terminal?.finish(report);
    // A plugin's reporter could modify the report, so the verdict and our own formats come first.
    const exit = unreachable ? EXIT.unreachable : isSuccess(report) ? EXIT.ok : EXIT.failed;
    const failures: Problem[] = [];
    const isStdoutTaken = this.#onStdout !== undefined;
    latestRun.report = { ...report };
    const isCustom = ({ name }: Chosen): number => Number(this.plugins.reporters.some((each) => each.name === name));
    for (const chosen of this.#chosen.toSorted((a, b) => isCustom(a) - isCustom(b))) {
      if (isFatal && chosen === this.#onStdout) continue;
      await writeReport(this.context, this.plugins, chosen, report, { specFile, isStdoutTaken }).catch(
        (error: unknown) => {
          failures.push(
            isProblem(error) ? error : usageProblem(`The reporter "${chosen.name}" failed: ${messageOf(error)}`),
          );
        },
      );
    }
    const [first, ...others] = [...(isFatal ? [unreachable] : []), ...failures.map(({ data }) => data)];
    if (first) throw new Problem({ ...first, others: others.length > 0 ? others : first.others });
    return exit;
  }

  /** With a server for each test, one that does not start fails only its own test. */
  #isFatal({ testId, problem }: TestResult): boolean {
    return this.#isLoneSuite && testId === UNREACHABLE_ID && problem?.unreachable === true;
  }
}

function kindOfReport(name: string, plugins: Plugins): OutputKind | "unknown" {
  if (plugins.reporters.some((reporter) => reporter.name === name)) return "unknown";
  return isFormat(name) ? name : "terminal";
}

export async function writeReport(
  context: Context<ReportFlags>,
  plugins: Plugins,
  { name, output: file }: Chosen,
  report: Report,
  { specFile, isStdoutTaken }: { specFile?: string; isStdoutTaken?: boolean } = {},
): Promise<void> {
  const { output, messages, files } = context;
  const custom = plugins.reporters.find((reporter) => reporter.name === name);
  if (custom && file !== undefined && file !== "-") files.check(file, "unknown");
  if (custom) return custom.generate({ report, specFile, outputPath: file });
  if (file === undefined || (name === "terminal" && file === "-")) return;
  if (name === "json" && file === "-") return output.json(withVerdict(report));
  const serverFiles = name === "sarif" ? await (await import("./source-files.js")).serverFilesOf(context) : [];
  const text = isFormat(name) ? await FORMATS[name].render(report, serverFiles) : renderTerminal(report);
  if (name === "github") await appendJobSummary(report);
  if (file !== "-") {
    files.write(file, kindOfReport(name, plugins), text);
    if (!output.isJson) output.remark(output.errorStyle.dim(messages.common.wrote(file)));
  } else if (name === "github" && isStdoutTaken) {
    // The Actions runner reads commands from both streams.
    process.stderr.write(text);
  } else {
    output.write(text);
  }
}

function choose(flags: ReportFlags & { json?: boolean }, plugins: Plugins): Chosen[] {
  const { reporter: named = [], reporterOutput: outputs = [] } = flags;
  if (outputs.length > named.length)
    throw usageProblem(
      "There is a --reporter-output with no --reporter of its own.",
      "Put each right after its reporter, or write --reporter NAME=FILE.",
    );
  const known = reporterNames(plugins);
  const unknown = named.map((text) => text.replace(/=.*/s, "")).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw usageProblem(`There is no reporter "${unknown}".`, didYouMean(unknown, known, "The reporters are"));
  const chosen = listReporters(flags, plugins);
  const nameless = chosen.find(({ output }) => output === "");
  if (nameless) throw usageProblem(`The file for the reporter "${nameless.name}" has an empty name.`);
  const files = filesOf(chosen);
  const shared = files.find((file, index) => files.indexOf(file) !== index);
  if (shared) throw usageProblem(`Two reporters would write ${shared}.`);
  return chosen;
}

function reporterNames({ reporters }: Plugins): string[] {
  return [...reporters.map(({ name }) => name), "terminal", ...Object.keys(FORMATS)];
}

/** The reporters that the flags name, except those that do not exist. */
export function listReporters(flags: ReportFlags & { json?: boolean }, plugins: Plugins): Chosen[] {
  const { reporter: named = [], reporterOutput: outputs = [] } = flags;
  const chosen = named.flatMap((text, index): Chosen[] => {
    const [name = "", inline] = text.split(/=(.*)/s);
    if (!reporterNames(plugins).includes(name)) return [];
    const isCustom = kindOfReport(name, plugins) === "unknown";
    const byDefault = isCustom ? undefined : isFormat(name) ? FORMATS[name].defaultOutput : "-";
    return [{ name, output: tagged(inline, flags.reportTag) ?? outputs[index] ?? tagged(byDefault, flags.reportTag) }];
  });
  for (const name of ["junit", "sarif", "html"] as const)
    if (flags[name] !== undefined) chosen.push({ name, output: flags[name] });
  const has = (name: string, output?: string): boolean =>
    chosen.some((each) => each.name === name && (!output || each.output === output));
  if (flags.json && !has("json", "-")) chosen.push({ name: "json", output: "-" });
  // With --json, stderr is kept for a fatal error, so there annotations have to be asked for.
  if (process.env.GITHUB_ACTIONS === "true" && !has("github") && !flags.json)
    chosen.push({ name: "github", output: "-" });
  return chosen;
}

/** `reports/mcp.xml` becomes `reports/mcp.lint.xml`. */
function tagged(file: string | undefined, tag: string | undefined): string | undefined {
  if (!tag || !file || file === "-" || (kindOf(file) && isStream(file))) return file;
  const extension = extname(file);
  return `${file.slice(0, file.length - extension.length)}.${tag}${extension}`;
}

function filesOf(chosen: Chosen[]): string[] {
  return chosen.flatMap(({ output }) => (output && output !== "-" ? resolve(output) : []));
}

async function appendJobSummary(report: Report): Promise<void> {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (!file) return;
  const markdown = await FORMATS.markdown.render(report);
  try {
    appendFileSync(file, `${markdown}\n`);
  } catch (error) {
    throw fileProblem("write", file, error);
  }
}
