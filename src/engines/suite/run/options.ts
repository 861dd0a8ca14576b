import type { JsonObject } from "../../../base/json/value.js";
import type { ProgressEvent } from "../../../base/report/events.js";
import type { TestResult } from "../../../base/report/report.js";
import type { ConnectOptions } from "../../../services/client/connect.js";
import type { Connection } from "../../../services/client/connection.js";
import type { ValuesOf } from "../../../services/config/options.js";
import type { Target } from "../../../wire/target/target.js";
import type { SUITE_OPTIONS } from "../option-table.js";
import type { SnapshotOptions } from "../snapshots.js";

type SharedWithConnect = "onlyAsked" | "redactor" | "trace";

export interface RunOptions
  extends SnapshotOptions,
    ValuesOf<typeof SUITE_OPTIONS>,
    Pick<ConnectOptions, SharedWithConnect> {
  /** Overrides each file's server. */
  target?: Target;
  /** The name of the server for a file that has none. */
  defaultServer?: string;
  /** Changes each server before it is used. */
  adjustTarget?: (target: Target) => Target;
  /** Finds a server that a suite gives by name. By default, in workbench.config.yaml and the hosts' config files. */
  findServer?: (name: string) => Promise<Target>;
  /** Overrides each file's `vars`. A function receives those, so that it can match their types. */
  vars?: JsonObject | ((written: JsonObject) => JsonObject);
  /** Keep the frames of tests that pass, too. */
  frames?: boolean;
  /** Stops the run. Teardown still happens. */
  signal?: AbortSignal;
  /** Is called just before a server is started or dialled. */
  onConnecting?: () => void;
  /** Sees each connection before any test does. */
  onConnected?: (connection: Connection) => void;
  /** Called last on each connection, unless the run was stopped. */
  beforeClosing?: (connection: Connection, tests: readonly TestResult[]) => Promise<void>;
  onEvent?: (event: ProgressEvent) => void;
}
