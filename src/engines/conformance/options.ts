import type { JsonObject } from "../../base/json/value.js";
import type { ProgressEvent } from "../../base/report/events.js";
import { usageProblem } from "../../base/report/problem.js";
import type { Redactor } from "../../base/secrets/redact.js";
import type { ConnectOptions } from "../../services/client/connect.js";
import type { RuleFilter } from "../../services/config/select-rules.js";
import type { PROTOCOL_CHOICES } from "../../wire/protocol/revisions.js";
import { RULE_IDS } from "../../wire/protocol/rules/index.js";
import { Baseline } from "./baseline.js";

type Shared = "timeoutMs" | "maxTimeMs" | "startupTimeoutMs" | "limits" | "redactor" | "signal" | "trace";

export interface ConformanceOptions extends Pick<ConnectOptions, Shared>, RuleFilter {
  /** `auto`, the default, checks every revision that the server speaks, and `legacy` those with a handshake. */
  protocolVersion?: (typeof PROTOCOL_CHOICES)[number];
  /** Names or globs. No other tool is called. */
  allowTools?: string[];
  /** Arguments for allowed tools, by name. They are laid over the generated ones. */
  toolArguments?: Record<string, JsonObject>;
  /** Origins besides the server's own from which authorization metadata may be fetched. */
  allowOrigins?: string[];
  /** A file of accepted findings. */
  baseline?: string;
  /** Accept every finding, and write that file. */
  updateBaseline?: boolean;
  /** Warnings fail too. */
  strict?: boolean;
  onEvent?(event: ProgressEvent): void;
}

export function openBaseline(options: ConformanceOptions & { redactor: Redactor }): Baseline | undefined {
  const { baseline, updateBaseline, redactor } = options;
  if (baseline !== undefined) return Baseline.open(baseline, RULE_IDS, redactor, updateBaseline);
  if (updateBaseline) throw usageProblem("--update-baseline needs --baseline FILE.");
  return undefined;
}
