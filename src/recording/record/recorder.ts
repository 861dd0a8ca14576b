import { objectAt } from "../../json/value.js";
import { DEFAULT_LIMITS, type Limits } from "../../limits.js";
import type { Redactor } from "../../text/redact.js";
import { type Frame, readFrame } from "../../trace/events.js";
import type { Target } from "../../trace/target.js";
import type { TraceFile } from "../../trace/trace-file.js";
import { TrafficLog } from "../../trace/traffic-log.js";

/** Where a proxy writes what it sees. */
export class Recorder {
  readonly limits: Limits;

  constructor(
    readonly trace: TraceFile,
    readonly redactor: Redactor,
    limits?: Partial<Limits>,
  ) {
    // Nothing looks back in these logs, so they keep nothing.
    this.limits = { ...DEFAULT_LIMITS, ...limits, logBytes: 0 };
  }

  /** The log of one more connection. */
  open(target: Target, pid?: number, clock?: () => number): TrafficLog {
    const log = new TrafficLog(this.limits, this.redactor, clock);
    log.listen((entry) => {
      if (entry.kind === "frame" && entry.from === "client") this.#learnSecrets(entry);
    });
    this.trace.follow(log);
    log.add({ kind: "open", target, pid });
    return log;
  }

  /** A server may repeat anywhere what it was given as an argument, or by the user in a form. */
  #learnSecrets(frame: Frame): void {
    const message = readFrame(frame, this.limits.nesting);
    if (message instanceof Error) return;
    this.redactor.addData(objectAt(message, "params") ?? objectAt(message, "result"));
  }
}
