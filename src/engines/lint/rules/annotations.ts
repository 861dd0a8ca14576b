import { entriesOf, objectAt, valueAt } from "../../../base/json/value.js";
import { showValue } from "../../../base/schema/model/violation.js";
import { closest } from "../../../base/text/suggest.js";
import { wordsOf } from "../../../base/text/words.js";
import { claimsDestructive } from "../../../wire/protocol/annotations.js";
import { type Hit, hitIf, type LintRule } from "../rule.js";
import { WRITING_FIRST } from "../safety/annotations.js";

const READ_ONLY = ["annotations", "readOnlyHint"];
const HINTS = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];

export const ANNOTATION_RULES: LintRule[] = [
  {
    id: "annotations/missing",
    kind: "quality",
    level: "note",
    statement: "Without readOnlyHint or destructiveHint, a host has to assume that a tool destroys data.",
    help: "Set readOnlyHint, and for a tool that writes, destructiveHint.",
    checkTool({ definition }) {
      const isSilent = HINTS.slice(0, 2).every((hint) => valueAt(definition, "annotations", hint) === undefined);
      return hitIf(isSilent, ["annotations"], "It has neither hint.");
    },
  },
  {
    id: "annotations/contradictory",
    kind: "quality",
    level: "warning",
    statement: "A tool that claims to be read-only may be run without asking the user.",
    help: "Set readOnlyHint to false if the tool changes anything, and otherwise rename it.",
    checkTool({ definition, name }) {
      const [verb = ""] = wordsOf(name);
      const isOdd = valueAt(definition, ...READ_ONLY) === true && WRITING_FIRST.has(verb);
      return hitIf(isOdd, READ_ONLY, `It is marked read-only, but its name says "${verb}".`);
    },
  },
  {
    id: "annotations/unused-hint",
    kind: "quality",
    level: "note",
    statement: "destructiveHint means nothing on a read-only tool.",
    help: "Set readOnlyHint to false if the tool changes anything, and otherwise leave destructiveHint out.",
    checkTool: ({ definition }) =>
      hitIf(
        valueAt(definition, ...READ_ONLY) === true && claimsDestructive(definition),
        READ_ONLY,
        "It is marked both read-only and destructive.",
      ),
  },
  {
    id: "annotations/malformed",
    kind: "quality",
    level: "warning",
    statement: "A hint counts only under its exact name, as true or false.",
    help: `The hints are ${HINTS.join(", ")}.`,
    checkTool: ({ definition }) =>
      entriesOf(objectAt(definition, "annotations") ?? {}).flatMap(([key, value]): Hit[] => {
        const steps = ["annotations", key];
        if (HINTS.includes(key)) return hitIf(typeof value !== "boolean", steps, `It is ${showValue(value)}.`);
        const meant = key === "title" ? undefined : closest(key, HINTS);
        return meant ? [{ steps, detail: `Did you mean "${meant}"?` }] : [];
      }),
  },
];
