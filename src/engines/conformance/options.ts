import type { JsonObject } from "../../base/json/value.js";
import type { ProgressEvent } from "../../base/report/events.js";
import type { ConnectOptions } from "../../services/client/connect.js";
import type { ValuesOf } from "../../services/config/options.js";
import type { CONFORMANCE_OPTIONS } from "./option-table.js";

type Shared = "redactor" | "signal" | "trace";

export interface ConformanceOptions extends Pick<ConnectOptions, Shared>, ValuesOf<typeof CONFORMANCE_OPTIONS> {
  /** Arguments for allowed tools, by name. They override the generated ones. */
  toolArguments?: Record<string, JsonObject>;
  onEvent?(event: ProgressEvent): void;
}
