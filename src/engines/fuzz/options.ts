import type { JsonObject } from "../../base/json/value.js";
import type { ProgressEvent } from "../../base/report/events.js";
import type { ConnectOptions } from "../../services/client/connect.js";
import type { LogLevel } from "../../wire/protocol/messages.js";

export interface FuzzOptions extends ConnectOptions {
  /** Names or globs. No other tool is called. */
  allowTools?: string[];
  /** The same seed makes the same calls. By default a new one. */
  seed?: string | number;
  /** Generated calls for each tool. By default its whole sweep and 200 random ones. */
  calls?: number;
  /** For each tool. */
  timeBudgetMs?: number;
  /** A silence this long is looked into. */
  timeoutMs?: number;
  /** A silence this long is a hang. By default ten times `timeoutMs`. */
  maxTimeMs?: number;
  /** By tool, parameters that always get these values. */
  toolArguments?: Record<string, JsonObject>;
  /** More of them, as `key=value` for every tool that has the parameter, or `tool:key=value`. */
  fixedPairs?: string[];
  logLevel?: LogLevel;
  /** How a printed `call` names the server, in place of its command line or URL. */
  serverWords?: string[];
  /** Write a suite to this file, with a test for each fault. */
  save?: string;
  overwrite?: boolean;
  strict?: boolean;
  onEvent?: (event: ProgressEvent) => void;
  /** The suite was written. The notes name the variables that it needs. */
  onSaved?: (notes: string[]) => void;
}

export const DEFAULTS = { randomCalls: 200, timeBudgetMs: 30_000, timeoutMs: 1000 };
