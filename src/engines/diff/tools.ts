import { jsonEqual } from "../../base/json/equal.js";
import { type JsonObject, objectAt } from "../../base/json/value.js";
import { claimsReadOnly, taskSupportOf } from "../../wire/protocol/annotations.js";
import { type Change, sentence } from "./change.js";
import { commonChanges, type EntryDiff } from "./entry.js";
import { schemaChanges } from "./schemas.js";
import { INPUT, OUTPUT } from "./sides.js";
import { appChanges, withoutAppMeta } from "./views.js";

/** The value at which each hint makes a promise, and whether that matters for a read-only tool. */
const HINTS: [hint: string, promise: boolean, appliesToReading: boolean][] = [
  ["destructiveHint", false, false],
  ["idempotentHint", true, false],
  ["openWorldHint", false, true],
];

export const toolChanges: EntryDiff = (before, after, owner, analyzer) => [
  ...schemaChanges(before.inputSchema ?? {}, after.inputSchema ?? {}, INPUT, owner, analyzer),
  ...outputChanges(before, after, owner, analyzer),
  ...hintChanges(before, after, owner),
  ...taskChanges(before, after, owner),
  ...appChanges(before, after, owner),
  ...commonChanges(withoutAppMeta(before), withoutAppMeta(after), owner, [
    "inputSchema",
    "outputSchema",
    "annotations",
    "execution",
  ]),
];

const outputChanges: EntryDiff = ({ outputSchema: before }, { outputSchema: after }, owner, analyzer) => {
  const pointer = "/outputSchema";
  if (before && after) return schemaChanges(before, after, OUTPUT, owner, analyzer);
  if (after) return [{ rule: "output-narrowed", message: sentence(`${owner} now has an outputSchema`), pointer }];
  if (!before) return [];
  return [{ rule: "output-schema-removed", message: sentence(`${owner} no longer has an outputSchema`), pointer }];
};

function hintChanges(before: JsonObject, after: JsonObject, owner: string): Change[] {
  const [old, now] = [objectAt(before, "annotations") ?? {}, objectAt(after, "annotations") ?? {}];
  if (jsonEqual(old, now)) return [];
  const [wasReadOnly, isReadOnly] = [claimsReadOnly(before), claimsReadOnly(after)];
  const judged = ["readOnlyHint", ...HINTS.map(([hint]) => hint)];
  const changes = commonChanges(old, now, `the annotations of ${owner}`, judged, "/annotations");
  if (wasReadOnly !== isReadOnly) {
    changes.push({
      rule: isReadOnly ? "detail-changed" : "read-only-lost",
      message: sentence(`${owner} ${isReadOnly ? "now" : "no longer"} claims to be read-only`),
      pointer: "/annotations/readOnlyHint",
    });
  }
  for (const [hint, promise, appliesToReading] of HINTS) {
    const [promised, promises] = [old[hint] === promise, now[hint] === promise];
    if (promised === promises || (!appliesToReading && (wasReadOnly || isReadOnly))) continue;
    changes.push({
      rule: promises ? "detail-changed" : "hint-weakened",
      message: sentence(`${owner} ${promises ? "now" : "no longer"} says ${hint}: ${promise}`),
      pointer: `/annotations/${hint}`,
    });
  }
  return changes;
}

function taskChanges(before: JsonObject, after: JsonObject, owner: string): Change[] {
  const [from, to] = [before, after].map(taskSupportOf);
  if (from === to) return [];
  const message = `The taskSupport of ${owner} changed from ${from} to ${to}.`;
  return [
    {
      rule: to === "optional" ? "detail-changed" : "task-support-narrowed",
      message,
      pointer: "/execution/taskSupport",
    },
  ];
}
