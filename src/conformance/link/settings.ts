import { DEFAULT_TIMEOUT_MS } from "../../client/connect.js";
import { DEFAULT_LIMITS, type Limits } from "../../limits.js";
import { Redactor } from "../../text/redact.js";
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
  const { timeoutMs = DEFAULT_TIMEOUT_MS, redactor = new Redactor() } = options;
  return {
    ...options,
    timeoutMs,
    maxTimeMs: options.maxTimeMs ?? 10 * timeoutMs,
    startupTimeoutMs: options.startupTimeoutMs ?? Math.max(2 * timeoutMs, 5000),
    limits: { ...DEFAULT_LIMITS, ...options.limits },
    redactor,
  };
}

export function newLog({ limits, redactor, trace }: Settings): TrafficLog {
  const log = new TrafficLog(limits, redactor);
  trace?.follow(log);
  return log;
}
