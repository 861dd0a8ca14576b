import type { JsonObject } from "../../base/json/value.js";
import type { ProgressEvent } from "../../base/report/events.js";
import type { Finding } from "../../base/report/finding.js";
import type { ConnectOptions } from "../../services/client/connect.js";
import type { Screen, ValuesOf } from "../../services/config/options.js";
import type { LogLevel } from "../../wire/protocol/messages.js";
import type { Setup } from "../suite/run/set-up.js";
import type { FUZZ_OPTIONS } from "./option-table.js";

export interface FuzzOptions extends ConnectOptions, Omit<ValuesOf<typeof FUZZ_OPTIONS>, "seed" | "protocolVersion"> {
  /** The same seed makes the same calls. By default a new one. */
  seed?: string | number;
  /** By tool, parameters that always get these values. */
  toolArguments?: Record<string, JsonObject>;
  /** What `setup` names, once it has been read. */
  prepared?: Setup;
  logLevel?: LogLevel;
  screen?: Screen;
  /** How a printed `call` names the server, in place of its command line or URL. */
  serverWords?: string[];
  onEvent?: (event: ProgressEvent) => void;
  /** The suite was written. The notes name the variables that it needs. */
  onSaved?: (notes: string[]) => void;
  /** For a face that lets the user choose afterwards which faults to save. */
  onFault?: (fault: SavableFault) => void;
}

export interface SavableFault {
  finding: Finding;
  /** What `save` would write to this file for this fault alone. */
  suite(file: string): Promise<{ yaml: string; notes: string[] }>;
}

/** The work is a count of calls. The time is only a last resort, so that a slow machine gives the same verdict. */
export const DEFAULTS = { randomCalls: 200, timeBudgetMs: 600_000, timeoutMs: 1000 };
