import type { Document } from "../../base/files/yaml/yaml.js";
import type { Steps } from "../../base/json/value.js";
import { type Finding, fails } from "../../base/report/finding.js";
import type { HostMatrix } from "../../base/report/host-matrix.js";
import { runPausing } from "../../base/report/pause.js";
import type { Location } from "../../base/report/problem.js";
import { buildReport, type Report, roundTime, type SuiteResult, type TestResult } from "../../base/report/report.js";
import { masked } from "../../base/secrets/boundary.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { DEFAULT_LIMITS } from "../../base/util/limits.js";
import type { Screen, ValuesOf } from "../../services/config/options.js";
import { isVisibleTo } from "../../wire/protocol/apps.js";
import type { Contract } from "../contract/contract.js";
import { type Judgement, judge, namesInHosts } from "./judge.js";
import { markStoppedHosts } from "./list-faults.js";
import type { Observation } from "./live/observe.js";
import { applyObservation, observedColumn } from "./live/verdicts.js";
import type { LINT_OPTIONS } from "./option-table.js";
import type { Selection } from "./selection.js";
import { type Server, toolOf, totalTokens } from "./subjects.js";

export const SERVER_TEST = "(server)";
const LONGEST_QUOTED_LINE = 500;

export interface LintOptions extends ValuesOf<typeof LINT_OPTIONS> {
  redactor?: Redactor;
  screen?: Screen;
  signal?: AbortSignal;
  /** The other servers of the user's host, under their keys in its config. @internal */
  neighbours?: { name: string; contract: Contract }[];
}

/** A contract, and where it came from. */
export interface LintInput {
  contract: Contract;
  suite: Omit<SuiteResult, "durationMs">;
  startedAt: number;
  wireFindings?: Finding[];
  /** The server is already known to answer `initialize`. */
  hasHandshake?: boolean;
  /** The file that it was read from. */
  document?: Document;
  /** What real hosts did with the server. */
  observations?: Observation[];
}

export function lintContract(subject: LintInput, selection: Selection, options: LintOptions): Promise<Report> {
  return runPausing(linting(subject, selection, options), options.signal);
}

function* linting(subject: LintInput, selection: Selection, options: LintOptions): Generator<void, Report> {
  const { suite, document, observations = [] } = subject;
  const server = serverOf(subject, selection, options);
  const ownIds = new Set(selection.rules.map(({ id }) => id));
  const indexes = new Map(subject.contract.tools.map((definition, index) => [definition, index]));
  const judgements: Judgement[] = [];
  for (const tool of server.tools) {
    const index = indexes.get(tool.definition) ?? -1;
    judgements.push(judge(tool, server, selection, (steps) => placeIn(document, ["tools", index, ...steps])));
    yield;
  }
  const whole = judge(undefined, server, selection, (steps) => placeIn(document, steps));
  judgements.push(whole);
  const rows = judgements.map(({ row }) => row);
  const marking = judgements.flatMap((judgement) => judgement.marking);
  markStoppedHosts(rows, selection.hosts, marking, server.wireFindings);
  for (const finding of server.wireFindings) {
    if (ownIds.has(finding.rule) || !selection.isReported(finding.rule)) continue;
    (judgements.find(({ row }) => row.tool === finding.tool) ?? whole).findings.push(finding);
  }
  for (const seen of observations) applyObservation(seen, judgements, server, selection);

  for (const each of judgements) each.findings = each.findings.filter((finding) => !options.screen?.accepts(finding));
  const findings = judgements.flatMap((judgement) => judgement.findings);
  const broken = new Set(findings.map(({ rule }) => rule));
  const hostMatrix: HostMatrix = {
    hosts: selection.hosts.map(({ id, title }) => observedColumn(id, observations) ?? { id, title }),
    serverName: server.name,
    rows,
    rules: Object.fromEntries(
      selection.rules
        .filter(({ id }) => broken.has(id))
        .map(({ id, kind, statement, source }) => [id, { kind, statement, source }]),
    ),
  };
  const tests = judgements.map((judgement) => testOf(judgement, suite.name, server, options));
  const durationMs = roundTime(performance.now() - subject.startedAt);
  const suites = [{ ...suite, durationMs }];
  return buildReport({ kind: "lint", durationMs, suites, tests, findings, hostMatrix, strict: options.strict });
}

function serverOf(
  { contract, wireFindings = [] }: Pick<LintInput, "contract" | "wireFindings">,
  selection: Selection,
  options: LintOptions,
): Server {
  // A plain host knows nothing of visibility, and shows its model every tool.
  const tools = contract.tools.filter((tool) => options.plainHost || isVisibleTo("model", tool)).map(toolOf);
  const instructions = contract.instructions ?? "";
  const server: Server = {
    name: serverNameFor(contract, options),
    isNameGuessed: options.serverName === undefined,
    protocolVersion: contract.protocolVersion,
    instructions,
    tools,
    contract,
    tokens: totalTokens(tools, instructions),
    neighbours: (options.neighbours ?? []).map(({ name, contract: theirs }) =>
      serverOf({ contract: theirs }, selection, { serverName: name }),
    ),
    namesInHosts: (tool) => namesInHosts(tool, server, selection),
    wireFindings,
    maxTokens: options.maxTokens,
    patternMs: options.limits?.patternMs ?? DEFAULT_LIMITS.patternMs,
    beforeCutting: (value) => (options.redactor ? masked({ value }, options.redactor).value : value),
  };
  return server;
}

export function serverNameFor(contract: Contract, options: LintOptions): string {
  return options.serverName ?? likelyName(contract.serverName ?? "");
}

/** What a user would call the server: `@acme/Notes Server` gives `notes-server`. */
function likelyName(ownName: string): string {
  const words = ownName
    .split("/")
    .at(-1)
    ?.toLowerCase()
    .match(/[\w-]+/g);
  return words?.join("-") ?? "server";
}

function placeIn(document: Document | undefined, steps: Steps): Location | undefined {
  if (!document) return undefined;
  const location = document.locate(steps, "key");
  // In a file of one line, each finding would carry the whole file.
  return (location.lineText?.length ?? 0) > LONGEST_QUOTED_LINE ? { ...location, lineText: undefined } : location;
}

function testOf({ row, findings }: Judgement, suite: string, server: Server, { strict }: LintOptions): TestResult {
  const failing = findings.filter((finding) => fails(finding, { strict }));
  const test = { testId: row.tool ?? SERVER_TEST, suite, durationMs: 0, assertionResults: [] };
  const [first] = failing;
  if (!first) {
    const isIdle = server.tools.length === 0;
    const warning = findings.find(({ level }) => level === "warning")?.message;
    return isIdle
      ? { ...test, status: "skipped", skipReason: "the server lists no tools for a model" }
      : { ...test, status: "passed", warning };
  }
  const message = failing
    .map(({ rule, pointer, message }) => `[${rule}]${pointer ? ` ${pointer}:` : ""} ${message}`)
    .join("\n");
  const assertionResults = [{ assertion: { kind: "findings" }, passed: false, message }];
  return { ...test, status: "failed", location: first.location, assertionResults };
}
