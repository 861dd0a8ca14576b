import { tryParseJson } from "../../../base/json/codec.js";
import { type Json, valueAt } from "../../../base/json/value.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import type { ConnectOptions } from "../../../services/client/connect.js";
import { readFrame } from "../../../wire/trace/events.js";

/** Learns the secrets in a result, wherever a placeholder can reach them: JSON inside text too. */
export function learnCaptured(redactor: Redactor, result: Json | undefined): void {
  redactor.addData(result);
  const learnInText = (value: Json | undefined): void => {
    if (typeof value === "string" && /^\s*[{[]/.test(value)) redactor.addData(tryParseJson(value));
    else if (typeof value === "object" && value !== null) Object.values(value).forEach(learnInText);
  };
  learnInText(result);
}

/** A trace is written as frames arrive, so what a result holds has to be learnt before the trace sees it. */
export function learningFirst(trace: ConnectOptions["trace"]): ConnectOptions["trace"] {
  return (
    trace && {
      follow(log) {
        log.listen((entry) => {
          const frame = entry.kind === "frame" && entry.from === "server" ? readFrame(entry, log.limits.nesting) : null;
          if (!(frame instanceof Error)) learnCaptured(log.redactor, valueAt(frame, "result"));
        });
        trace.follow(log);
      },
    }
  );
}
