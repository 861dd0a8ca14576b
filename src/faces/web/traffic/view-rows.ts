import { z } from "zod";
import { tryParseJson } from "../../../base/json/codec.js";
import { messageIn } from "../../../wire/protocol/messages.js";
import { TrafficLog } from "../../../wire/trace/traffic-log.js";
import { brief, outcomeOf, subjectOf } from "./describe.js";
import type { RowStore } from "./row-store.js";
import type { RowSummary } from "./summary.js";

/** A message between a view and the page that hosts it or, without `from`, something that went wrong in the view. */
export const viewLine = z.object({
  from: z.enum(["view", "host"]).optional(),
  /** The method, also for a response, or the kind of trouble. */
  name: z.string(),
  text: z.string(),
  /** Why the message is not valid. */
  fault: z.string().optional(),
});
export type ViewLine = z.infer<typeof viewLine>;

/** The row has no event, since it never passed the server's wire. So a trace does not hold it. */
export function addViewRow(rowStore: RowStore, line: ViewLine, place: Pick<RowSummary, "at" | "connection">): void {
  const { from, name, text, fault } = line;
  const log = new TrafficLog(rowStore.limits, rowStore.redactor);
  const value = from && tryParseJson(text);
  const message = value === undefined ? undefined : messageIn(value);
  // The official SDK tries eval and does without it. Where that is fatal, an exception follows.
  const isEvalTrial = name === "blocked" && text.endsWith(" eval");
  const about: Partial<RowSummary> = !message
    ? { subject: brief(text, log), status: isEvalTrial ? undefined : "failed" }
    : message.kind === "response"
      ? outcomeOf(message.body)
      : { subject: subjectOf(message, text.length, log), status: fault === undefined ? undefined : "failed" };
  const summary = { ...place, ...about, name: brief(name, log), bytes: from && Buffer.byteLength(text) };
  const row = rowStore.add({ kind: "view", viewFrom: from, ...summary }, text.length);
  Object.assign(row, { payload: value ?? text, reason: fault });
}
