import { valueAt } from "../../../base/json/value.js";
import { MASK } from "../../../base/secrets/redact.js";
import { holdsMask } from "../../../base/secrets/stored-masks.js";
import type { RuleId } from "../rules/index.js";
import type { RuleContext, ValuePath } from "./context.js";

/** These rules rely on something not being seen, so after a truncated frame they prove nothing. */
export const RESTS_ON_ABSENCE =
  /\/(?:response-id|request-id|known-token|stream-has-response|retry-before-close|server-own-requests|server-listen-only|only-on-request|level-respected|list-changed|ack-first|id-tag|only-requested|graceful-close|updated-if-subscribed|initialize-first|waits-for-initialize|initialized-sent|quiet-until-initialized)$/;

// These rules compare whole values, so a mask anywhere inside can change the result.
const OF_WHOLE_VALUES: RuleId[] = ["tools/output-conforms", "tools/structured-also-text", "tools/schemas-valid"];

/** Whether a fault may be caused by the trace's masking rather than by what was sent. */
export function mayBeDueToMasking(
  id: RuleId,
  fault: string,
  { frame }: RuleContext,
  place: ValuePath | undefined,
): boolean {
  if (frame && !frame.text.includes(MASK)) return false;
  if (!place) return fault.includes(MASK);
  const value = valueAt(place.root, ...place.steps);
  return (typeof value === "string" || OF_WHOLE_VALUES.includes(id)) && holdsMask(value);
}
