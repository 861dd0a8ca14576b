import { stringifyJson } from "../../base/json/codec.js";
import { type FrameExcerpt, roundTime } from "../../base/report/report.js";
import { type Frame, readFrame } from "./events.js";
import type { TrafficLog } from "./traffic-log.js";

const MOST_FRAMES = 40;
const FRAME_LENGTH = 2000;

/** The frames after `mark`, masked and cut for a report. */
export function framesSince(log: TrafficLog, mark: number, startedAt: number): FrameExcerpt[] {
  const frames = log.since(mark).filter((entry) => entry.kind === "frame");
  // The request is at the start and the answer at the end.
  if (frames.length > MOST_FRAMES) frames.splice(MOST_FRAMES / 2, frames.length - MOST_FRAMES);
  return frames.map((frame) => ({
    from: frame.from,
    timeMs: roundTime(frame.at - startedAt),
    text: log.excerpt(withJsonMasked(frame, log), FRAME_LENGTH),
  }));
}

/** A frame's text, in the sender's own spelling unless its JSON holds a secret. Text that is not JSON is not masked. */
export function withJsonMasked(frame: Frame, { redactor, limits }: TrafficLog): string {
  const value = readFrame(frame, limits.nesting);
  const masked = value instanceof Error ? value : redactor.json(value);
  return masked === value ? frame.text : stringifyJson(masked);
}
