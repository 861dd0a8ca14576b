import { FileGuard } from "../../base/files/write/guard.js";
import type { Json } from "../../base/json/value.js";
import type { ProgressEvent } from "../../base/report/events.js";
import { usageProblem } from "../../base/report/problem.js";
import { masked } from "../../base/secrets/boundary.js";
import { Redactor } from "../../base/secrets/redact.js";
import type { ConnectOptions } from "../../services/client/connect.js";
import type { Config } from "../../services/config/config.js";
import { type OptionTable, valuesIn } from "../../services/config/options.js";
import type { Target } from "../../wire/target/target.js";
import { filesOfTarget } from "../../wire/target/target-files.js";
import { holdServer } from "../../wire/transport/started/holds.js";

/** What a face may give any check. */
export interface CommonInput extends Pick<ConnectOptions, "limits" | "redactor" | "signal" | "trace"> {
  target?: Target;
  onEvent?(event: ProgressEvent): void;
}

export interface Project {
  config: Config;
  /** From a command that has files of its own, such as reports. */
  files?: FileGuard;
  /** The process ends with this run and prints beside it, so the given redactor is the run's own. */
  isOnlyRun?: boolean;
}

/** All that one run of a check works with. */
export class CheckContext<Input> {
  /** What was given, over the config's defaults. Events that are sent to its `onEvent` leave masked. */
  readonly options: Input & CommonInput & { redactor: Redactor };
  readonly config: Config;
  readonly files: FileGuard;
  readonly #faceRedactor: Redactor;
  #holds: (() => Promise<void>)[] = [];

  constructor(table: OptionTable, given: Input & CommonInput, { config, files = new FileGuard(), isOnlyRun }: Project) {
    this.config = config;
    this.files = files.reads(config.file);
    this.#faceRedactor = given.redactor ?? new Redactor();
    // A redactor never forgets, and one server's secret may be an ordinary word in another's report.
    const redactor = isOnlyRun ? this.#faceRedactor : new Redactor(this.#faceRedactor.masks);
    redactor.addEnvironment(process.env);
    this.options = {
      toolArguments: config.toolArguments,
      ...valuesIn(table, config.defaults),
      ...(Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) as typeof given),
      limits: { ...config.defaults?.limit, ...given.limits },
      redactor,
      onEvent: given.onEvent && ((event: ProgressEvent) => given.onEvent?.(masked(event, redactor))),
    };
    if (given.target) this.admit(given.target);
  }

  /** The context of a check that is a part of this one. Only its progress is passed on, as the whole is shown at the end. */
  part(table: OptionTable, input: object): CheckContext<unknown> {
    const { config, files, options } = this;
    const onEvent = (event: ProgressEvent): void => {
      if (event.type === "started" || event.type === "progress") options.onEvent?.(event);
    };
    const part = new CheckContext(table, { ...options, ...input, onEvent }, { config, files, isOnlyRun: true });
    // A server that one part starts is kept for the next.
    this.#holds.push(...part.#holds);
    part.#holds = this.#holds;
    return part;
  }

  get target(): Target {
    if (!this.options.target) throw usageProblem("No server was given.");
    return this.options.target;
  }

  /** Keeps outputs off a server's files. Only the face may know some of its secrets, such as a header from a form. */
  admit(target: Target): Target {
    this.files.reads(...filesOfTarget(target));
    this.options.redactor.adopt(this.#faceRedactor, target as unknown as Json);
    this.#holds.push(holdServer(target));
    return target;
  }

  /** Stops the HTTP servers that were started for this run. */
  async releaseServers(): Promise<void> {
    await Promise.all(this.#holds.splice(0).map((release) => release()));
  }
}
