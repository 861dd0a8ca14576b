import { readJsonDocument } from "../../../base/files/json-document.js";
import { anyObject } from "../../../base/files/shape/shape.js";
import { literal, type Template } from "../../../base/files/shape/template.js";
import type { OutputKind } from "../../../base/files/write/output-kinds.js";
import { Problem, usageProblem } from "../../../base/report/problem.js";
import { masked } from "../../../base/secrets/boundary.js";
import { readWhole } from "../../../engines/suite/compat/json-suite.js";
import { forAll } from "../../../engines/suite/load.js";
import type { Suite } from "../../../engines/suite/model.js";
import { runSuites } from "../../../engines/suite/run/run-suites.js";
import type { ConnectionInfo } from "../../../services/client/connection.js";
import type { Fixtures } from "../../../services/client/fixtures.js";
import { renderJson } from "../../../services/reporters/json.js";
import { describeTarget } from "../../../wire/target/target.js";
import { entryFiles, filesOfTarget } from "../../../wire/target/target-files.js";
import { passesAsOriginal, type Shell } from "../program.js";
import { offering, type ReportFlags, runOptionsOf, type ServerFlags, serverOf } from "./flags.js";
import { humanReport, jsonReport, junitReport, sarifReport } from "./reports.js";
import { scenariosOf } from "./scenarios.js";
import { loadProbeSuite, packSuite } from "./suites.js";
import { ProbeTrace } from "./trace.js";

type Write = ((text: string) => void) | undefined;

const PACK_RUN = "mcp-probe-conformance";

/** `name` is that of the JUnit report. */
export function runFile(name: string, flags: ReportFlags & { config: string }, shell: Shell): Promise<number> {
  return runAndReport(loadProbeSuite(flags.config, shell.redactor), name, flags, shell);
}

export function runPack(flags: ReportFlags & ServerFlags & { pack: string }, shell: Shell): Promise<number> {
  if (flags.command.trim() === "") throw usageProblem("--command is empty.");
  return runAndReport(packSuite(flags.pack, serverOf(flags)), PACK_RUN, flags, shell);
}

async function runAndReport(written: Suite, name: string, flags: ReportFlags, shell: Shell): Promise<number> {
  const { output, redactor } = shell;
  const fixtures = flags.clientReplyFile === undefined ? undefined : readReplies(flags.clientReplyFile);
  const suite = { ...offering(written, flags), fixtures };
  const guard = shell.files.reads(written.file, flags.clientReplyFile);
  const claim = (file: string | undefined, kind: OutputKind): Write =>
    file === undefined ? undefined : guard.claim(file, kind);
  const [writeJson, writeJunit, writeSarif] = [
    claim(flags.report, "probeReport"),
    claim(flags.junit, "junit"),
    claim(flags.sarif, "sarif"),
  ];
  claim(flags.traceFile, "probeTrace");
  const trace = flags.traceFile === undefined ? undefined : new ProbeTrace(flags.traceFile);
  let server = "";
  let serverFiles: string[] = [];
  let info: ConnectionInfo | undefined;
  const raw = await runSuites([suite], {
    ...runOptionsOf(flags, shell),
    trace,
    adjustTarget(target) {
      guard.reads(...filesOfTarget(target));
      server = describeTarget(target);
      serverFiles = entryFiles(target);
      return target;
    },
    onConnected(connection) {
      info ??= connection.info;
    },
  });
  const report = masked(raw, redactor);
  const traceFailure = trace?.close();
  const unreachable = report.tests.find(({ problem }) => problem?.unreachable)?.problem;
  if (unreachable && !suite.isServerPerTest) throw new Problem(unreachable);

  const scenarios = scenariosOf(report, suite, name !== PACK_RUN);
  // These reports have no overall verdict, only their scenarios' results.
  const stop = report.interrupted ? "The run was interrupted." : traceFailure?.message;
  if (stop) scenarios.push({ name: "(stopped)", status: "FAIL", reason: stop, notes: [] });
  const passed = !stop && passesAsOriginal(report);
  output.findings(report.findings);
  for (const { name, notes } of scenarios) for (const note of notes) output.warn(`scenario "${name}": ${note}`);
  if (report.total > 0 && report.skipped === report.total)
    output.warn("Every scenario was skipped, so nothing was tested.");
  const header = redactor.data({
    suite: suite.file,
    server,
    requested: flags.protocolVersion,
    negotiated: info?.unknownRevision ?? info?.protocolVersion,
    capabilities: Object.keys(info?.serverCapabilities ?? {}).sort(),
  });
  if (flags.format === "json") output.json(jsonReport(scenarios, passed));
  else output.print(humanReport(header, scenarios, passed, output.style));
  const files: [Write, () => string][] = [
    [writeJson, () => renderJson(jsonReport(scenarios, passed))],
    [writeJunit, () => junitReport(scenarios, name)],
    [writeSarif, () => sarifReport(scenarios, name === PACK_RUN ? undefined : suite.file, serverFiles)],
  ];
  forAll(files, ([write, render]) => write?.(render()));
  if (traceFailure) throw traceFailure;
  return passed ? 0 : 1;
}

function readReplies(file: string): Template<Fixtures> {
  const shape = anyObject.map((replies, at) => literal({ replies }, { replies }, at));
  return readWhole(readJsonDocument(file), shape, {});
}
