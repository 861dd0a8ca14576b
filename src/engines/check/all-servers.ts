// `check` for each server of a host's config. All are listed first, so that lint knows each one's neighbours.

import type { ProgressEvent } from "../../base/report/events.js";
import { isProblem, maskedError, type ProblemData } from "../../base/report/problem.js";
import {
  buildReport,
  joinReports,
  partsOf,
  type Report,
  roundTime,
  unreachableTest,
} from "../../base/report/report.js";
import { masked } from "../../base/secrets/boundary.js";
import { connect } from "../../services/client/connect.js";
import type { HostConfig } from "../../services/config/hosts/all-servers.js";
import { isVisibleTo } from "../../wire/protocol/apps.js";
import type { Target } from "../../wire/target/target.js";
import type { Contract } from "../contract/contract.js";
import { toolContractOf } from "../contract/take.js";
import { refuseMistakes } from "../lint/selection.js";
import { toolOf, totalTokens } from "../lint/subjects.js";
import { CheckContext, type CommonInput, type Project } from "./context.js";
import { CHECK_OPTIONS } from "./option-table.js";
import type { InputOf } from "./registry.js";
import { runCheck } from "./run-check.js";
import { Screening } from "./screening.js";
import { planOf } from "./whole/plan.js";

type Input = InputOf<"check"> & CommonInput;
type Listed = HostConfig["servers"][number] & { contract?: Contract };

/** Lint's column for a host that has a config file. Any other gets the usual ones. */
const COLUMNS: Record<string, string> = {
  "Claude Code": "claude",
  "Claude Desktop": "claude",
  Codex: "codex",
  Cursor: "cursor",
  "Gemini CLI": "gemini",
  "VS Code": "vscode",
  opencode: "opencode",
};

/** One masked report, whose parts and findings each name their server. No tool is called. */
export async function checkAllServers(
  { host, file, servers }: HostConfig,
  given: Input,
  { config, files }: Project,
): Promise<Report> {
  const startedAt = performance.now();
  // These are about the project's own server.
  const project = { config: { ...config, contract: undefined, baseline: undefined }, files };
  const column = COLUMNS[host];
  const hosts = given.hosts ?? (column === undefined ? undefined : [column]);
  // A server that cannot be reached is no reason to stop.
  const onEvent = (event: ProgressEvent): void => void (event.type !== "plan" && given.onEvent?.(event));
  const input: Input = { ...given, hosts, paths: [], allowTools: [], onEvent };
  // A mistake in the options is refused before any server starts.
  await planOf(input, [], {});
  await refuseMistakes({ hosts, live: input.live });
  await Screening.open(new CheckContext(CHECK_OPTIONS, input, project).options, project.config);

  const listed: Listed[] = [];
  for (const server of servers) {
    if (given.signal?.aborted) break;
    listed.push({ ...server, ...(server.target && (await list(server.target, input, project))) });
  }
  const reports: Report[] = [];
  for (const { name, target, problem } of listed) {
    if (given.signal?.aborted) break;
    const neighbours = listed.flatMap(({ name: other, contract }) =>
      contract && other !== name ? { name: other, contract } : [],
    );
    if (problem)
      reports.push(...partsNamed(name, unreached(given.redactor ? masked(problem, given.redactor) : problem)));
    else if (target)
      reports.push(
        ...partsNamed(name, await runCheck("check", { ...input, target, serverName: name, neighbours }, project)),
      );
  }
  const summaries = listed.map(({ name, target, problem, contract }) => ({
    name,
    ...(!target && !problem && { disabled: true as const }),
    ...(contract && {
      tools: contract.tools.length,
      tokens: totalTokens(contract.tools.map(toolOf), contract.instructions ?? ""),
    }),
  }));
  const tokens = summaries.reduce((sum, each) => sum + (each.tokens ?? 0), 0);
  return {
    ...joinReports(reports, roundTime(performance.now() - startedAt)),
    ...(given.signal?.aborted && { interrupted: true }),
    hostConfig: { host, file, servers: summaries, tokens },
    notChecked: [],
  };
}

async function list(target: Target, input: Input, project: Project): Promise<Partial<Listed>> {
  const context = new CheckContext(CHECK_OPTIONS, { ...input, target }, project);
  const { redactor } = context.options;
  try {
    const connection = await connect(target, { ...context.options, apps: !input.plainHost });
    const contract = await toolContractOf(connection).finally(() => connection.close());
    const tools = contract.tools.filter((tool) => input.plainHost || isVisibleTo("model", tool));
    return { contract: masked({ ...contract, tools }, redactor) };
  } catch (error) {
    if (!isProblem(error)) throw maskedError(error, redactor);
    // The check explains any other failure.
    return error.data.unreachable ? { problem: masked(error.data, redactor) } : {};
  } finally {
    await context.releaseServers();
  }
}

function unreached(problem: ProblemData): Report {
  const suites = [{ name: "connect", file: "", durationMs: 0 }];
  return buildReport({
    kind: "conformance",
    durationMs: 0,
    suites,
    tests: [unreachableTest("connect", problem)],
    findings: [],
  });
}

function partsNamed(server: string, report: Report): Report[] {
  const named = (suite: string): string => `${server}: ${suite}`;
  return partsOf(report).map((part) => ({
    ...part,
    suites: part.suites.map((suite) => ({ ...suite, name: named(suite.name), server })),
    tests: part.tests.map((test) => ({ ...test, suite: named(test.suite) })),
    findings: part.findings.map((finding) => ({ ...finding, server })),
  }));
}
