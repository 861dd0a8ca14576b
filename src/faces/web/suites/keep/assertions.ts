import { stringifyJson } from "../../../../base/json/codec.js";
import { jsonEqual } from "../../../../base/json/equal.js";
import { jsonInside, leavesOf } from "../../../../base/json/leaves.js";
import { formatSteps } from "../../../../base/json/steps.js";
import {
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  type Steps,
  textAt,
  valueAt,
} from "../../../../base/json/value.js";
import { assertionsOf, type Repeats } from "../../../../engines/recording/suite/drafts.js";
import { isVolatile } from "../../../../engines/suite/volatile.js";
import { WORK_METHODS } from "../../../../wire/protocol/methods.js";

const MOST_VOLATILE = 12;
const LONGEST_VALUE = 300;
/** The rest of a result is the protocol's own bookkeeping. */
const PAYLOADS = ["content", "structuredContent", "contents", "messages"];

export interface Candidate {
  assertion: JsonObject;
  /** Its value is likely to change in the next run. */
  isVolatile?: boolean;
}

/** What `generate --from` would assert, in parts that can be chosen one by one, and then what it would leave out. */
export function candidatesFor(repeats: Repeats, tools: Map<string, JsonObject>, secrets: string[]): Candidate[] {
  const [{ method, outcome }] = repeats;
  const lasting = assertionsOf(repeats, secrets, false, { tools }).flatMap((each) => byKey(each));
  const message = textAt(outcome, "error", "message")?.trim();
  // `executionError` fails on an error response too, so no other assertion is needed.
  const succeeds = outcome?.result !== undefined && method !== "tools/call";
  return [
    ...(succeeds ? [{ assertion: { kind: "status", equals: "success" } }] : []),
    ...lasting.map((assertion) => ({ assertion })),
    ...(message ? [{ assertion: { kind: "error", message }, isVolatile: isVolatile("", message) }] : []),
    ...(WORK_METHODS.has(method) ? volatileValues(repeats).map((assertion) => ({ assertion, isVolatile: true })) : []),
  ];
}

/** A `subset` of an object, as one assertion for each value in it. */
function byKey(assertion: JsonObject, steps: Steps = []): JsonObject[] {
  const { kind, inJson, path = "$", value } = assertion;
  if (kind !== "subset") return [assertion];
  if (isObject(value))
    return entriesOf(value).flatMap(([key, part]) => byKey({ ...assertion, value: part }, [...steps, key]));
  return [{ kind: Array.isArray(value) ? kind : "equals", inJson, path: path + formatSteps(steps).slice(1), value }];
}

function volatileValues(repeats: Repeats): JsonObject[] {
  const [result, ...others] = repeats.map(({ outcome }) => outcome?.result);
  const found: JsonObject[] = [];
  for (const { steps, name, value } of PAYLOADS.flatMap((key) => [...leavesOf(valueAt(result, key), [key], key)])) {
    const place = placeOf(result, steps);
    const differs = others.some((other) => !jsonEqual(placeOf(other, steps)?.value, value));
    const isWorthOffering = stringifyJson(value).length <= LONGEST_VALUE && (differs || isVolatile(name, value));
    if (!place || !isWorthOffering) continue;
    const isRepeatOfData =
      place.inJson !== undefined && jsonEqual(valueAt(result, "structuredContent", ...place.steps), value);
    if (!isRepeatOfData) found.push({ kind: "equals", inJson: place.inJson, path: formatSteps(place.steps), value });
    if (found.length === MOST_VOLATILE) break;
  }
  return found;
}

/** A leaf's steps may go on into the JSON that a text holds. An assertion names the two parts apart. */
function placeOf(result: Json | undefined, steps: Steps): { inJson?: string; steps: Steps; value: Json } | undefined {
  const direct = valueAt(result, ...steps);
  if (direct !== undefined) return { steps, value: direct };
  const depth = steps.findIndex((_, index) => typeof valueAt(result, ...steps.slice(0, index)) === "string");
  const [outer, inner] = [steps.slice(0, depth), steps.slice(depth)];
  const value = depth < 0 ? undefined : valueAt(jsonInside(valueAt(result, ...outer)), ...inner);
  return value === undefined ? undefined : { inJson: formatSteps(outer), steps: inner, value };
}
