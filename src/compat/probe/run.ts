import type { ConnectionInfo } from "../../client/connection.js";
import type { Fixtures } from "../../client/fixtures.js";
import { parseJsonDocument } from "../../files/json-document.js";
import type { OutputKind } from "../../files/output-kinds.js";
import { Reading } from "../../files/place.js";
import { readText } from "../../files/read-text.js";
import { anyObject } from "../../files/shape.js";
import { literal, type Template } from "../../files/template.js";
import { Problem, usageProblem } from "../../report/problem.js";
import { renderJson } from "../../reporters/json.js";
import { masked } from "../../secrets/boundary.js";
import { forAll } from "../../suite/load.js";
import type { Suite } from "../../suite/model.js";
import { runSuites } from "../../suite/run/run-suites.js";
import { entryFiles } from "../../trace/entry-files.js";
import { describeTarget } from "../../trace/target.js";
import { filesOfTarget } from "../../trace/target-files.js";
import type { Shell } from "../program.js";
import { passesAsOriginal } from "../verdict.js";
import { offering, type ReportFlags, runOptionsOf, type ServerFlags, serverOf } from "./flags.js";
import { humanReport } from "./human.js";
import { jsonReport, junitReport, sarifReport } from "./reports.js";
import { inOwnFlags, scenariosOf } from "./scenarios.js";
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
  if (unreachable && !suite.isServerPerTest) throw new Problem({ ...unreachable, help: inOwnFlags(unreachable.help) });

  const scenarios = scenariosOf(report, suite, name !== PACK_RUN);
  // These reports have no verdict but their scenarios.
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
  const document = parseJsonDocument(readText(file), file);
  const reading = new Reading(document);
  const replies = anyObject.read(document.value, reading.at());
  reading.finish();
  return literal({ replies }, { replies }, reading.at());
}
