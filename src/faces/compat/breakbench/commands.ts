import { join } from "node:path";
import { readJsonDocument } from "../../../base/files/json-document.js";
import { Problem, type ProblemData } from "../../../base/report/problem.js";
import { isFailure } from "../../../base/report/report.js";
import { indent } from "../../../base/text/escape.js";
import type { Tool } from "../../../engines/contract/compat/baseline.js";
import { type BreakbenchConfig, readBreakbenchConfig } from "../../../engines/suite/compat/breakbench/config.js";
import { explainFailure, explanationText } from "../../../services/reporters/common/explain.js";
import { printable, printableLine } from "../../../services/reporters/common/printable.js";
import { filesOfTarget } from "../../../wire/target/target-files.js";
import { passesAsOriginal, type Shell } from "../program.js";
import { readBaseline, renderBaseline } from "./baseline.js";
import { describeDrift } from "./drift.js";
import { EXIT } from "./exit.js";
import { renderPage } from "./page.js";
import { type Receipt, receiptOf, renderReceipt } from "./receipt.js";
import { type ConfigRun, runConfig } from "./run-config.js";
import { missedIn, tourConfig } from "./tour.js";

// Our advice names flags, where this program has keys in its config.
const ADVICE: Partial<Record<ProblemData["code"], string>> = {
  timeout: "If the server needs longer, raise initialization_timeout_seconds or discovery_timeout_seconds in limits.",
  limit: "If that is expected, raise max_tool_pages or max_tools in limits.",
  closed: "The server inherits only a few variables, such as PATH and HOME. Give it others in server.env.",
};

export async function snapshot(file: string, flags: { output: string }, shell: Shell): Promise<number> {
  const write = shell.files.reads(file).claim(flags.output, "breakbenchBaseline");
  const config = loadConfig(file, shell);
  const { tools, failure } = await runConfig({ ...config, suite: { ...config.suite, tests: [] } }, shell);
  if (shell.signal.aborted) return interrupted(shell);
  if (failure) throw withOwnAdvice(failure.problem);
  write(renderBaseline(tools));
  return EXIT.ok;
}

export async function run(
  file: string,
  flags: { jsonOut: string; htmlOut: string; snapshot?: string },
  shell: Shell,
): Promise<number> {
  shell.files.reads(file, flags.snapshot);
  const runAndReport = claimReports(flags.jsonOut, flags.htmlOut, shell);
  const config = loadConfig(file, shell);
  const done = await runAndReport(config, flags.snapshot === undefined ? undefined : readBaseline(flags.snapshot));
  if (!done) return interrupted(shell);
  return passesAsOriginal(done.report) && done.drift.length === 0 ? EXIT.ok : EXIT.failed;
}

export async function demo({ outputDir }: { outputDir: string }, shell: Shell): Promise<number> {
  const { files, output } = shell;
  const claim = (name: string): RunAndReport =>
    claimReports(join(outputDir, `${name}.json`), join(outputDir, `${name}.html`), shell);
  const [runHealthy, runFaulty] = [claim("healthy"), claim("faulty")];
  const writeBaseline = files.claim(join(outputDir, "baseline.json"), "breakbenchBaseline");
  const healthy = await runHealthy(tourConfig("healthy", shell));
  if (!healthy) return interrupted(shell);
  writeBaseline(renderBaseline(healthy.tools));
  const faulty = await runFaulty(tourConfig("faulty", shell), healthy.tools);
  if (!faulty) return interrupted(shell);
  const missed = missedIn(healthy.receipt, faulty.receipt);
  if (missed.length > 0) output.warn(`The demo did not see what it expected: ${missed.join(", ")}.`);
  else output.remark(`Every expected fault was seen. The reports are in ${printable(outputDir)}.`);
  return missed.length === 0 ? EXIT.ok : EXIT.failed;
}

/** If interrupted it writes and gives nothing, since a receipt cannot say that it is only a part. */
type RunAndReport = (config: BreakbenchConfig, old?: Tool[]) => Promise<(ConfigRun & { receipt: Receipt }) | undefined>;

function claimReports(json: string, html: string, shell: Shell): RunAndReport {
  const [writeJson, writeHtml] = [shell.files.claim(json, "breakbenchReceipt"), shell.files.claim(html, "html")];
  return async (config, baseline) => {
    const configRun = await runConfig(config, shell, baseline);
    if (shell.signal.aborted) return undefined;
    const receipt = receiptOf(config, configRun, shell.redactor);
    writeJson(renderReceipt(receipt));
    writeHtml(renderPage(receipt));
    if (configRun.failure) throw withOwnAdvice(configRun.failure.problem, receipt.not_run);
    show(receipt, configRun, shell);
    return { ...configRun, receipt };
  };
}

function interrupted({ output }: Shell): number {
  output.remark("The run was interrupted, so nothing was written.");
  return EXIT.failed;
}

function loadConfig(file: string, { files, redactor }: Shell): BreakbenchConfig {
  const config = readBreakbenchConfig(readJsonDocument(file), { redactor });
  files.reads(...filesOfTarget(config.target));
  return config;
}

/** On stderr, since scripts may count on an empty stdout. */
function show({ cases, drift }: Receipt, { report }: ConfigRun, { output }: Shell): void {
  const { red, green, yellow } = output.errorStyle;
  for (const [index, { id, outcome, detail, expectations_met: isMet }] of cases.entries()) {
    const test = report.tests[index];
    const paint = test && isFailure(test) ? red : test?.status === "skipped" ? yellow : green;
    const said = outcome === "PASS" ? id : `${id}: ${detail}`;
    output.remark(`${paint(outcome)} ${printableLine(said, 400)}${isMet ? " (as expected)" : ""}`);
    for (const each of test && isMet === false ? explainFailure(test) : [])
      output.remark(indent(explanationText({ ...each, actual: undefined, expected: undefined }), "  "));
  }
  for (const each of drift)
    output.remark(`${red(each.kind)} ${printableLine(`${each.tool} ${describeDrift(each)}`, 400)}`);
  output.findings(report.findings);
}

function withOwnAdvice(problem: ProblemData, notRun: string[] = []): Problem {
  const evidence = [
    ...(problem.evidence ?? []),
    ...(notRun.length > 0 ? [{ label: "not run", text: notRun.join(", ") }] : []),
  ];
  return new Problem({ ...problem, evidence, help: ADVICE[problem.code] ?? problem.help });
}
