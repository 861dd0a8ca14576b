import type { JsonObject } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import type { ProgressEvent } from "../../base/report/events.js";
import { usageProblem } from "../../base/report/problem.js";
import type { Redactor } from "../../base/secrets/redact.js";
import type { ConnectOptions } from "../../services/client/connect.js";
import type { ValuesOf } from "../../services/config/options.js";
import { RULE_IDS } from "../../wire/protocol/rules/index.js";
import { Baseline } from "./baseline.js";
import type { CONFORMANCE_OPTIONS } from "./option-table.js";

type Shared = "redactor" | "signal" | "trace";

export interface ConformanceOptions extends Pick<ConnectOptions, Shared>, ValuesOf<typeof CONFORMANCE_OPTIONS> {
  /** Arguments for allowed tools, by name. They override the generated ones. */
  toolArguments?: Record<string, JsonObject>;
  onEvent?(event: ProgressEvent): void;
}

export function openBaseline(options: ConformanceOptions & { redactor: Redactor }): Baseline | undefined {
  const { baseline, updateBaseline, redactor } = options;
  if (baseline !== undefined) return Baseline.open(baseline, RULE_IDS, redactor, updateBaseline);
  if (updateBaseline) throw usageProblem(advice`{updateBaseline} needs {baseline FILE}.`);
  return undefined;
}
