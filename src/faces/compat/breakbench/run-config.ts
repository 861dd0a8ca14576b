import { compareText } from "../../../base/json/sort.js";
import type { JsonObject } from "../../../base/json/value.js";
import type { ProblemData } from "../../../base/report/problem.js";
import { type Report, UNREACHABLE_ID } from "../../../base/report/report.js";
import { masked } from "../../../base/secrets/boundary.js";
import { Redactor } from "../../../base/secrets/redact.js";
import { asTool, type Tool } from "../../../engines/contract/compat/baseline.js";
import type { BreakbenchConfig } from "../../../engines/suite/compat/breakbench/config.js";
import { discovered } from "../../../engines/suite/compat/breakbench/discover.js";
import { runSuites } from "../../../engines/suite/run/run-suites.js";
import type { Connection } from "../../../services/client/connection.js";
import { learnSecrets } from "../../../wire/target/target.js";
import type { Shell } from "../program.js";
import { StderrStart } from "./bounded.js";
import { type Drift, findDrift, type LiveTool } from "./drift.js";
import { asFirstMasked, BREAKBENCH_MASKS } from "./masks.js";

/** The results of one run of a config, with secrets masked. */
export interface ConfigRun {
  report: Report;
  tools: Tool[];
  drift: Drift[];
  stderr: string;
  /** Why no case ran. */
  failure?: { problem: ProblemData; phase: "handshake" | "discovery" };
}

/** Runs a config as a suite, and keeps what a receipt needs besides the Report. */
export async function runConfig(
  config: BreakbenchConfig,
  { redactor, signal }: Shell,
  baseline?: Tool[],
): Promise<ConfigRun> {
  const stderr = new StderrStart(config.limits.max_stderr_bytes);
  let connection: Connection | undefined;
  const raw = await runSuites([config.suite], {
    redactor,
    signal,
    onlyAsked: true,
    trace: stderr,
    limits: { stderrBytes: stderr.room },
    onConnected(opened) {
      connection = opened;
    },
  });
  const listed = connection && discovered.get(connection);
  const live = listed && maskTools(listed, config);
  const report = masked(raw, redactor);
  const problem = live ? undefined : report.tests.find(({ testId }) => testId === UNREACHABLE_ID)?.problem;
  const drift = baseline && live ? findDrift(baseline, live) : [];
  return {
    report,
    tools: live?.map(({ masked }) => masked).sort((a, b) => compareText(a.name, b.name)) ?? [],
    // Names from the baseline have not been masked by our rules yet.
    drift: drift.map((each) => ({ ...each, tool: redactor.text(each.tool) })),
    stderr: stderr.text(redactor),
    failure: problem && { problem, phase: connection ? "discovery" : "handshake" },
  };
}

/** With a redactor that has learnt nothing from the cases, so that editing a case cannot cause drift. */
function maskTools(listed: JsonObject[], { target, secrets }: BreakbenchConfig): LiveTool[] {
  const redactor = new Redactor(true, BREAKBENCH_MASKS);
  learnSecrets(redactor, target);
  for (const secret of secrets) redactor.addLiteral(secret);
  return listed
    .map(asTool)
    .map((tool) => ({ masked: redactor.data(tool), firstMasked: asFirstMasked(tool, secrets) as Tool }));
}
