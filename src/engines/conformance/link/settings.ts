import { Redactor } from "../../../base/secrets/redact.js";
import { DEFAULT_LIMITS, type Limits } from "../../../base/util/limits.js";
import { timeoutsOf } from "../../../services/client/connect.js";
import { TrafficLog } from "../../../wire/trace/traffic-log.js";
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
