import { timeoutsOf } from "../../client/connect.js";
import { DEFAULT_LIMITS, type Limits } from "../../limits.js";
import { Redactor } from "../../secrets/redact.js";
import { TrafficLog } from "../../trace/traffic-log.js";
import type { ConformanceOptions } from "../options.js";

/** The options, with the defaults filled in. */
export interface Settings extends ConformanceOptions {
  timeoutMs: number;
  maxTimeMs: number;
  startupTimeoutMs: number;
  limits: Limits;
  redactor: Redactor;
}

export function settingsOf(options: ConformanceOptions): Settings {
  const { limits, redactor = new Redactor() } = options;
  return { ...options, ...timeoutsOf(options), limits: { ...DEFAULT_LIMITS, ...limits }, redactor };
}

export function newLog({ limits, redactor, trace }: Settings): TrafficLog {
  const log = new TrafficLog(limits, redactor);
  trace?.follow(log);
  return log;
}
