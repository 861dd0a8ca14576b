import { textAt } from "../../../base/json/value.js";
import { option } from "../../../base/report/advice.js";
import { plural } from "../../../base/text/escape.js";
import { shellLine } from "../../../base/text/shell.js";
import { sideEffectsReason, type TestDraft } from "./tool-test.js";

const MOST_LISTED = 20;

/** What was skipped and why. The last note has the option that includes the tools that were not allowed. */
export function skippedNotes(tests: TestDraft[]): string[] {
  const skipped = tests.filter(({ skipReason }) => skipReason);
  const toolOf = ({ act }: TestDraft): string => textAt(act, "tool") ?? "";
  const unallowed = skipped.filter((test) => test.skipReason?.startsWith(sideEffectsReason(toolOf(test))));
  const others = skipped.filter((test) => !unallowed.includes(test));
  const notes = others.slice(0, MOST_LISTED).map(({ id, skipReason }) => `Skipped ${id}. ${skipReason}`);
  if (others.length > MOST_LISTED) notes.push(`Skipped ${others.length - MOST_LISTED} more. Each has its skipReason.`);
  if (unallowed.length === 0) return notes;
  const flag = option("allowTools", shellLine([unallowed.map(toolOf).join(",")]));
  return [
    ...notes,
    `Skipped ${plural(unallowed.length, "tool")} that may have side effects. To include all, add ${flag}`,
  ];
}
