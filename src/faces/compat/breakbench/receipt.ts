import { type Json, valueAt } from "../../../base/json/value.js";
import { isFailure, type TestResult } from "../../../base/report/report.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import { truncate, visible } from "../../../base/text/escape.js";
import type { Tool } from "../../../engines/contract/compat/baseline.js";
import type { BreakbenchConfig } from "../../../engines/suite/compat/breakbench/config.js";
import type { Ending } from "../../../engines/suite/compat/breakbench/outcome.js";
import { SCHEMA_VERSION, sortedJson } from "./baseline.js";
import { bounded } from "./bounded.js";
import type { Drift } from "./drift.js";
import type { ConfigRun } from "./run-config.js";

const LONGEST_DETAIL = 4000;

export type CaseReceipt = Ending & {
  id: string;
  tool: string;
  arguments: Json;
  content: Json;
  structured_content: Json;
  /** Only for a case that states any. */
  expectations_met?: boolean;
};

/** It holds no time and no path, so that equal behaviour gives equal bytes. */
export type Receipt = {
  schema_version: string;
  server: string;
  tools: Tool[];
  drift: Drift[];
  cases: CaseReceipt[];
  /** The ids of the cases that a system error kept from running. */
  not_run?: string[];
  stderr: string;
  system_error: { kind: string; detail: string } | null;
  connections_opened: number;
  session_restarts: number;
};

export function receiptOf(config: BreakbenchConfig, configRun: ConfigRun, redactor: Redactor): Receipt {
  const { report, tools, drift, stderr, failure } = configRun;
  const shown = (value: Json | undefined): Json =>
    bounded(redactor.json(value ?? null), config.limits.max_output_bytes);
  const cases = config.cases.flatMap(({ id, tool, arguments: sent, ...keys }, index): CaseReceipt[] => {
    const test = failure ? undefined : report.tests[index];
    if (!test) return [];
    const { outcome, detail } = endingOf(test);
    return [
      {
        id,
        tool: redactor.text(tool),
        outcome,
        detail: truncate(redactor.text(detail), LONGEST_DETAIL),
        arguments: shown(sent),
        content: shown(valueAt(test.rawResult, "content")),
        structured_content: shown(valueAt(test.rawResult, "structuredContent")),
        expectations_met: keys.expect_outcome || keys.expect_result ? !isFailure(test) : undefined,
      },
    ];
  });
  return {
    schema_version: SCHEMA_VERSION,
    server: "configured stdio server",
    tools,
    drift,
    cases,
    not_run: failure && config.cases.map(({ id }) => id),
    stderr,
    system_error: failure ? systemErrorOf(failure) : null,
    connections_opened: 1,
    session_restarts: 0,
  };
}

export function renderReceipt(receipt: Receipt): string {
  return `${visible(sortedJson(receipt))}\n`;
}

function endingOf({ status, skipReason = "", error, assertionResults: [judged] }: TestResult): Ending {
  if (status === "skipped") return { outcome: "SAFE_SKIP_NOT_ALLOWLISTED", detail: skipReason };
  // The check itself can be stopped, as by a pattern that never ends.
  return (
    (judged?.actual as Ending | undefined) ?? {
      outcome: "CLIENT_RUNTIME_ERROR",
      detail: judged?.message ?? error ?? "",
    }
  );
}

function systemErrorOf({
  problem: { code, message },
  phase,
}: NonNullable<ConfigRun["failure"]>): Receipt["system_error"] {
  const kind = (): string => {
    if (code === "timeout") return phase === "handshake" ? "INITIALIZATION_TIMEOUT" : "DISCOVERY_TIMEOUT";
    if (code === "limit" && phase === "discovery") return "DISCOVERY_LIMIT";
    return ["rpc-error", "bad-response", "handshake", "capability"].includes(code)
      ? "PROTOCOL_ERROR"
      : "TRANSPORT_ERROR";
  };
  // Our own message names the command.
  return { kind: kind(), detail: code === "spawn" ? "The server could not be started." : message };
}
