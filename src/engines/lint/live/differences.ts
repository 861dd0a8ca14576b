import { stringifyJson } from "../../../base/json/codec.js";
import { type Difference, diffJson } from "../../../base/json/diff.js";
import { jsonEqual } from "../../../base/json/equal.js";
import { toPointer } from "../../../base/json/steps.js";
import { type Json, type JsonObject, textAt } from "../../../base/json/value.js";
import { truncate } from "../../../base/text/escape.js";
import { groupBy } from "../../../base/util/group-by.js";
import { tellsModel } from "../checks/schemas.js";

const MOST_SHOWN = 20;
const LONGEST_VALUE = 60;
// What hosts add to every tool, or spell out.
const ADDED_TO_ALL = /^\/inputSchema\/(?:additionalProperties|properties(?:\/wait_for_previous)?)$/;

/** How a tool's description and input schema differ in what the model gets, leaving out what tells it nothing. */
export function differencesIn(sent: JsonObject, received: JsonObject): string[] {
  const comparable = ({ inputSchema, ...rest }: JsonObject): Json => ({
    description: textAt(rest, "description") ?? "",
    inputSchema,
  });
  const differences = diffJson(comparable(sent), comparable(received)).filter(matters);
  const removals = groupBy(
    differences.filter(({ after }) => after === undefined),
    ({ steps }) => toPointer(steps.slice(0, -1)),
  );
  const all = [
    ...differences.filter(({ after }) => after !== undefined).map(sentence),
    ...[...removals].map(([place, lost]) => `${place} loses ${lost.map(({ steps }) => steps.at(-1)).join(", ")}`),
  ];
  return all.length > MOST_SHOWN ? [...all.slice(0, MOST_SHOWN), `and ${all.length - MOST_SHOWN} more`] : all;
}

function matters({ steps, before, after }: Difference): boolean {
  const keyword = steps.at(-2) === "properties" ? "" : String(steps.at(-1));
  if (before === undefined)
    return !ADDED_TO_ALL.test(toPointer(steps)) && !(keyword === "properties" && jsonEqual(after, {}));
  return after !== undefined || (!["$schema", "title"].includes(keyword) && tellsModel(keyword, before));
}

function sentence({ steps, before, after }: Difference): string {
  const place = toPointer(steps);
  const show = (value: Json | undefined): string => truncate(stringifyJson(value), LONGEST_VALUE);
  if (before === undefined) return `${place} is added: ${show(after)}`;
  if (
    typeof before === "string" &&
    typeof after === "string" &&
    before.length > LONGEST_VALUE &&
    after.length < before.length
  )
    return `${place} has ${after.length} characters of ${before.length}`;
  return `${place} becomes ${show(after)}, from ${show(before)}`;
}
