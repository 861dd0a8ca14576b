// What hosts' clients demand of a definition when they read tools/list.
import { entriesOf, isObject, type Json, type Steps, valueAt } from "../../../base/json/value.js";
import { showValue } from "../../../base/schema/model/violation.js";
import { STATELESS } from "../../../wire/protocol/revisions.js";
import { type Hit, hitIf } from "../rule.js";
import type { Server, Tool } from "../subjects.js";
import { rootNotObject } from "./schemas.js";

const FIELD_TYPES: [Steps, string][] = [
  [["title"], "string"],
  [["description"], "string"],
  [["annotations", "title"], "string"],
  ...["readOnly", "destructive", "idempotent", "openWorld"].map((hint): [Steps, string] => [
    ["annotations", `${hint}Hint`],
    "boolean",
  ]),
];

export const WELL_TYPED = "Leave out a field that has no value, and write a hint as true or false.";
export const WELL_FORMED = `Give the root "type": "object" and a list as required, and write {} for a value that may be anything. ${WELL_TYPED}`;

export const BOTH_ERAS = "Answer initialize too, as the official SDKs can.";

export function lacksHandshake({ contract: { revisions } }: Server): Hit[] {
  return hitIf(revisions?.join() === STATELESS, [], `The server speaks only ${STATELESS}.`);
}

export function mistypedFields({ definition }: Tool, { takesNull }: { takesNull: boolean }): Hit[] {
  return FIELD_TYPES.flatMap(([steps, type]) => {
    const value = valueAt(definition, ...steps);
    const isFine = value === undefined || typeof value === type || (takesNull && value === null);
    return isFine ? [] : [{ steps, detail: `It is ${showValue(value)}, and no ${type}.` }];
  });
}

export function isTextList(value: Json | undefined): boolean {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

/** What version 1 of the TypeScript SDK refuses in one of a tool's schemas. */
export function refusedBySdk(tool: Tool, field: "inputSchema" | "outputSchema"): Hit[] {
  if (field === "outputSchema" && tool.definition[field] === undefined) return [];
  const { properties = {}, required = [] } = tool[field === "inputSchema" ? "input" : "output"].root;
  return [
    ...rootNotObject(tool, field),
    ...hitIf(!isTextList(required), [field, "required"], "It is no list of names."),
    ...(isObject(properties)
      ? entriesOf(properties)
          .filter(([, schema]) => !isObject(schema) && !Array.isArray(schema))
          .map(([name, schema]) => ({
            steps: [field, "properties", name],
            detail: `The schema is ${showValue(schema)}.`,
          }))
      : [{ steps: [field, "properties"], detail: "It is no object." }]),
  ];
}
