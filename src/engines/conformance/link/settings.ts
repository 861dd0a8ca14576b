import { Redactor } from "../../../base/secrets/redact.js";
import { DEFAULT_LIMITS, type Limits } from "../../../base/util/limits.js";
import { timeoutsOf } from "../../../services/client/connect.js";
import { headerIn } from "../../../wire/protocol/wire-rules/context.js";
import { TrafficLog } from "../../../wire/trace/traffic-log.js";
import type { ConformanceOptions } from "../options.js";

/** The options, with the defaults filled in. */
export interface Settings extends ConformanceOptions {
  timeoutMs: number;
  maxTimeMs: number;
  startupTimeoutMs: number;
  limits: Limits;
  redactor: Redactor;
  /** The Cookie header of each session, so that a side request in it reaches the same replica. */
  sessionCookies: Map<string, string>;
}

export function settingsOf(options: ConformanceOptions): Settings {
  const { limits, redactor = new Redactor() } = options;
  return {
    ...options,
    ...timeoutsOf(options),
    limits: { ...DEFAULT_LIMITS, ...limits },
    redactor,
    sessionCookies: new Map(),
  };
}

export function newLog({ limits, redactor, trace, sessionCookies }: Settings): TrafficLog {
  const log = new TrafficLog(limits, redactor);
  trace?.follow(log);
  log.listen((entry) => {
    if (entry.kind !== "http-request") return;
    const [session, cookie] = ["mcp-session-id", "cookie"].map((name) => headerIn(entry.headers, name));
    if (session && cookie) sessionCookies.set(session, cookie);
  });
  return log;
}
