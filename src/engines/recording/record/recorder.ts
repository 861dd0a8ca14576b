import type { Redactor } from "../../../base/secrets/redact.js";
import { DEFAULT_LIMITS, type Limits } from "../../../base/util/limits.js";
import type { Target } from "../../../wire/target/target.js";
import { readFrame } from "../../../wire/trace/events.js";
import type { TraceFile } from "../../../wire/trace/trace-file.js";
import { TrafficLog } from "../../../wire/trace/traffic-log.js";
import { SecretLearner } from "../secrets.js";

/** Where a proxy writes what it sees. */
export class Recorder {
  readonly limits: Limits;
  readonly #secrets: SecretLearner;

  constructor(
    readonly trace: Pick<TraceFile, "follow">,
    readonly redactor: Redactor,
    limits?: Partial<Limits>,
  ) {
    // Nothing looks back in these logs, so they keep nothing.
    this.limits = { ...DEFAULT_LIMITS, ...limits, logBytes: 0 };
    this.#secrets = new SecretLearner(redactor);
  }

  /** The log of one more connection. */
  open(target: Target, pid?: number): TrafficLog {
    const log = new TrafficLog(this.limits, this.redactor);
    log.listen((entry) => {
      if (entry.kind !== "frame") return;
      const parsed = readFrame(entry, this.limits.nesting);
      if (!(parsed instanceof Error)) this.#secrets.learn(entry, parsed);
    });
    this.trace.follow(log);
    log.add({ kind: "open", target, pid });
    return log;
  }
}
