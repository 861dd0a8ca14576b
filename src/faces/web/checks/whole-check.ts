import { alreadyExists } from "../../../base/files/file-problem.js";
import type { Finding } from "../../../base/report/finding.js";
import { usageProblem } from "../../../base/report/problem.js";
import type { Report } from "../../../base/report/report.js";
import { isSameFinding } from "../../../base/report/same-finding.js";
import { loadMessages } from "../../../base/text/messages.js";
import { acceptFindings, isAcceptable } from "../../../engines/check/accept.js";
import { runCheck } from "../../../engines/check/run-check.js";
import type { SavableFault } from "../../../engines/fuzz/options.js";
import { type Config, configFor } from "../../../services/config/config.js";
import {
  foldedText,
  type Item,
  type Overview,
  overviewOf,
  tallyOf,
} from "../../../services/reporters/common/overview.js";
import type { Run } from "../runs/run.js";
import type { Server } from "../servers/server.js";
import { yamlPath } from "../suites/suite-files.js";
import { writeTextFile } from "../suites/text-file.js";
import type { Workspace } from "../workspace.js";
import { commandOptions } from "./command-options.js";
import { type FailingCall, failingCallOf } from "./failing-call.js";

export interface CheckRequest {
  serverId: string;
  allowTools: string[];
  strict?: boolean;
  /** The config's suites call tools, so they run only when asked for. */
  runsSuites: boolean;
  /** For a server that the config gives none. */
  baseline?: string;
}

export interface ShownItem extends Omit<Item, "findings"> {
  /** Those that a baseline can accept, as indexes into the report's findings. */
  acceptable: number[];
  isAccepted: boolean;
  calls: FailingCall[];
  /** The index of the fuzzer's fault, which can be saved as a test. */
  fault?: number;
}

export interface ShownOverview extends Omit<Overview, "items"> {
  items: ShownItem[];
  tally: string;
  folded: string[];
}

/** What a run of `check` leaves besides its report. */
interface Checked {
  server: Server;
  config: Config;
  paths: string[];
  faults: SavableFault[];
  /** The findings that were accepted since. */
  accepted: Set<Finding>;
}

const checked = new WeakMap<Run, Checked>();

/** Starts a run as `mcp-workbench check` would make it. Returns its id. */
export function startWholeCheck(workspace: Workspace, request: CheckRequest): string {
  const { servers, runs, project, assertions } = workspace;
  const { serverId, runsSuites, baseline, ...options } = request;
  const server = servers.get(serverId);
  const { name } = server.plan;
  const config = configFor(workspace.config, name);
  const [paths, faults] = [(runsSuites && config.suites) || [], [] as SavableFault[]];
  const input = {
    ...{ ...commandOptions(server), ...options, target: server.target, paths, suiteInput: { assertions } },
    baseline: config.baseline ?? (baseline === undefined ? undefined : project.nameOf(project.resolve(baseline))),
    // As in the terminal, whichever revision the open connection is pinned to.
    protocolVersion: undefined,
    serverName: name,
    serverWords: name === undefined ? undefined : name === config.server ? [] : ["--server", name],
    onFault: (fault: SavableFault) => void faults.push(fault),
  };
  const run = runs.start({ kind: "check", serverId }, (controls) =>
    runCheck("check", { ...input, ...controls }, { config }),
  );
  checked.set(run, { server, config, paths, faults, accepted: new Set() });
  return run.id;
}

export async function shownOverview(run: Run, language: string, isVerbose: boolean): Promise<ShownOverview> {
  const { report, server, faults, accepted } = outcomeOf(run);
  const messages = await loadMessages(language);
  const overview = overviewOf(report, messages, isVerbose);
  const tools = server.view.lists.tools.count ? (await server.list("tools")).items.map(({ name }) => name) : [];
  const items = overview.items.map(({ findings, ...item }): ShownItem => {
    const acceptable = findings.filter(isAcceptable);
    // A probe also calls tools that do not exist, and a diff tells of those that are gone.
    const calls = findings.flatMap((each) => failingCallOf(each) ?? []).filter(({ tool }) => tools.includes(tool));
    const indexOf = (isIt: (fault: Finding) => boolean): number => faults.findIndex(({ finding }) => isIt(finding));
    // One tool may crash in two ways, which only the messages tell apart.
    const fault = [
      indexOf((found) => acceptable.some((each) => isSameFinding(each, found) && each.message === found.message)),
      indexOf((found) => acceptable.some((each) => isSameFinding(each, found))),
    ].find((index) => index >= 0);
    return {
      ...item,
      acceptable: acceptable.map((each) => report.findings.indexOf(each)),
      isAccepted: acceptable.length > 0 && acceptable.every((each) => accepted.has(each)),
      calls: calls.filter(({ tool }, index) => calls.findIndex((other) => other.tool === tool) === index),
      fault,
    };
  });
  const folded = foldedText(overview, items.length, messages);
  return { ...overview, items, tally: tallyOf(overview, messages), folded };
}

/** Writes to the config's baseline, or else to `file`. */
export async function accept(
  { project, servers }: Workspace,
  run: Run,
  { findings: indexes, reason, file }: { findings: number[]; reason: string; file: string },
): Promise<void> {
  const { report, server, config, paths, accepted } = outcomeOf(run);
  if (reason.trim() === "") throw usageProblem("Give a reason.", "It tells the next reader why this was accepted.");
  if (config.baseline === undefined && !/[^\\/]\.json$/i.test(file))
    throw usageProblem("The file's name must end in .json.");
  const findings = indexes.flatMap((index) => report.findings[index] ?? []);
  const baseline = config.baseline ?? project.nameOf(project.resolve(file));
  await acceptFindings(report, findings, {
    baseline,
    paths,
    reason: reason.trim(),
    redactor: servers.redactorOf(server.id),
  });
  for (const finding of findings) accepted.add(finding);
}

/** As `fuzz --save`, for one fault. It gets a suite of its own, since its test may take the server down. */
export async function saveFault(
  { project }: Workspace,
  run: Run,
  { fault: index, file }: { fault: number; file: string },
): Promise<{ file: string; notes: string[] }> {
  const [fault, path] = [outcomeOf(run).faults[index], yamlPath(project, file)];
  if (!fault) throw usageProblem("That run has no such fault.");
  const { yaml, notes } = await fault.suite(path);
  if (!writeTextFile(path, file, yaml)) throw alreadyExists(file);
  return { file: project.nameOf(path), notes };
}

function outcomeOf(run: Run): Checked & { report: Report } {
  const [{ report }, known] = [run, checked.get(run)];
  if (!report || !known) throw usageProblem("That run has no overview.");
  return { ...known, report };
}
