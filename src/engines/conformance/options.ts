import type { JsonObject } from "../../base/json/value.js";
import type { ProgressEvent } from "../../base/report/events.js";
import type { ConnectOptions } from "../../services/client/connect.js";
import type { Screen, ValuesOf } from "../../services/config/options.js";
import type { Contract } from "../contract/contract.js";
import type { CONFORMANCE_OPTIONS } from "./option-table.js";

type Shared = "redactor" | "signal" | "trace";

export interface ConformanceOptions extends Pick<ConnectOptions, Shared>, ValuesOf<typeof CONFORMANCE_OPTIONS> {
  /** Arguments for allowed tools, by name. They override the generated ones. */
  toolArguments?: Record<string, JsonObject>;
  /** Checks only the newest revision of each era, and starts the server as seldom as it can. */
  newestOnly?: boolean;
  /**
   * Gets the contract in the revision that a client would choose, as soon as it has been read, with the tools in the
   * server's order and no `revisions`. It is not called if a list was incomplete, or no selected rule needed the lists.
   */
  onContract?(contract: Contract): void;
  screen?: Screen;
  onEvent?(event: ProgressEvent): void;
}
