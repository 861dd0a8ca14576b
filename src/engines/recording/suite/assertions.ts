import { stringifyJson } from "../../../base/json/codec.js";
import { leavesOf } from "../../../base/json/leaves.js";
import { formatSteps } from "../../../base/json/steps.js";
import {
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  objectAt,
  type Steps,
  textAt,
  valueAt,
} from "../../../base/json/value.js";
import { LISTS, listReadBy } from "../../../wire/protocol/methods.js";
import { looksLikeMatcher } from "../../suite/matchers.js";
import { isVolatile, namesIdentity } from "../../suite/volatile.js";
import { echoesOf } from "./echoes.js";
import { expectedValue, MOST_EXPECTED, type Omission, type Surroundings, type Versions } from "./expected-value.js";

/** Of a list that is too large to hold whole. */
const MOST_ELEMENTS = 100;
// Among more ids than this, a number in the prose equals one by chance.
const MOST_KNOWN_IDS = 3;
/** The protocol's own bookkeeping, and what another assertion is about. */
const ENVELOPE = ["_meta", "resultType", "ttlMs", "cacheScope", "isError"];
const BLOCKS = new Map([
  ["resources/read", "contents"],
  ["prompts/get", "messages"],
]);

/** The results of one request, and what is known to vary in them. */
export interface Observed {
  /** The first, and those of its repeats. What differs among them is volatile. */
  results: Json[];
  /** Values in the request that come from earlier results. */
  captured: string[];
  /** The request's. */
  params?: JsonObject;
}

export interface Proposed {
  assertions: JsonObject[];
  /** Empty if they catch any change but in volatile values. */
  omissions: Omission[];
}

/** What holds of a result whatever its values. */
export function shapeAssertions(method: string, { results }: Observed): JsonObject[] {
  const [result] = results;
  const list = BLOCKS.get(method);
  if (method !== "tools/call") {
    const hasBlocks = list && results.every((each) => listAt(each, list).length > 0);
    return hasBlocks ? [{ kind: "notEmpty", path: `$.${list}` }] : [];
  }
  const typesIn = (each: Json): unknown[] => listAt(each, "content").map((block) => textAt(block, "type"));
  const types = [...new Set(typesIn(result ?? null))].filter((type) => typeof type === "string");
  return types
    .filter((type) => results.every((each) => typesIn(each).includes(type)))
    .map((type) => ({ kind: "contentType", contains: type }));
}

/** All that the results say, with matchers for times, ids and whatever else is likely to differ in the next run. */
export function valueAssertions(method: string, { results, captured, params = {} }: Observed): Proposed {
  const listed = listReadBy(method);
  if (listed) return namesAssertion(listed, results);
  const isEcho = echoesOf(params, captured);
  const ids = [...leavesOf(results[0])].filter(
    ({ name, value }) => namesIdentity(name) && isVolatile(name, value) && !isEcho(name, value),
  );
  const distinct = [...new Set(ids.map(({ value }) => String(value)))];
  const known = [...captured, ...(distinct.length > MOST_KNOWN_IDS ? [] : distinct)];
  const expectations = new Expectations({ captured, known, isEcho });
  for (const [key] of entriesOf(objectAt(results[0]) ?? {})) {
    const versions = results.map((result) => valueAt(result, key));
    if (ENVELOPE.includes(key)) continue;
    if (versions.includes(undefined)) expectations.omissions.add("varies");
    else expectations.add(versions, [key]);
  }
  return { assertions: expectations.assertions, omissions: [...expectations.omissions] };
}

/** The code and the message of a JSON-RPC error. */
export function errorAssertion({ results: errors, captured, params = {} }: Observed): Proposed {
  const [code, message] = [valueAt(errors[0], "code"), textAt(errors[0], "message")?.trim()];
  if (!Number.isInteger(code)) return { assertions: [{ kind: "status", equals: "error" }], omissions: [] };
  const omissions: Omission[] = [];
  const around = {
    captured,
    known: captured,
    isEcho: echoesOf(params, captured),
    omit: (omission: Omission) => void omissions.push(omission),
  };
  const messages = errors.map((error) => textAt(error, "message"));
  const expected = message ? expectedValue(messages, [], around) : undefined;
  const words = typeof expected === "string" ? { message } : { matches: textAt(expected, "$matches") };
  return { assertions: [{ kind: "error", code, ...words }], omissions };
}

/** What a list's entries say is a contract's business. */
function namesAssertion(list: keyof typeof LISTS, results: Json[]): Proposed {
  const { key } = LISTS[list];
  const path = `$.${list}`;
  if (results.every((result) => listAt(result, list).length === 0))
    return { assertions: [{ kind: "count", path, equals: 0 }], omissions: [] };
  const [first = [], ...repeats] = results.map(
    (result) => new Set(listAt(result, list).flatMap((item) => textAt(item, key) ?? [])),
  );
  const value = [...first]
    .filter((name) => repeats.every((names) => names.has(name)) && !(key === "uri" && isVolatile("", name)))
    .map((name) => ({ [key]: name }));
  return { assertions: value.length > 0 ? [{ kind: "subset", path, value }] : [], omissions: ["names"] };
}

/** The assertions about one result, within the size that a test may have. */
class Expectations {
  readonly assertions: JsonObject[] = [];
  readonly omissions = new Set<Omission>();
  #left = MOST_EXPECTED;

  constructor(private readonly around: Pick<Surroundings, "captured" | "known" | "isEcho">) {}

  /** With `inJson`, the steps start inside the JSON of that text. */
  add(versions: Versions, steps: Steps, inJson?: string): void {
    const entered: [Steps, Versions][] = [];
    let isOpen = false;
    const expected = expectedValue(versions, steps, {
      ...this.around,
      omit: (omission) => {
        this.omissions.add(omission);
        isOpen ||= omission === "keys";
      },
      enter: inJson === undefined ? (...text) => void entered.push(text) : undefined,
    });
    this.#expect(expected, steps, { ...(isOpen ? { kind: "subset", ordered: true } : { kind: "equals" }), inJson });
    for (const [place, data] of entered) this.add(data, [], formatSteps(place));
  }

  #expect(value: Json, steps: Steps, how: JsonObject): void {
    const path = formatSteps(steps);
    const { length } = stringifyJson(value);
    const isIdle = valueAt(value, "$any") === "value" || (how.ordered && stringifyJson(value) === "{}");
    if (isIdle) return;
    if (length <= this.#left) {
      this.#left -= length;
      this.assertions.push({ ...how, path, value });
      return;
    }
    this.omissions.add("size");
    if (Array.isArray(value)) {
      this.assertions.push({ kind: "count", inJson: how.inJson, path, equals: value.length });
      for (const [index, item] of value.slice(0, MOST_ELEMENTS).entries()) this.#expect(item, [...steps, index], how);
    } else if (isObject(value) && !looksLikeMatcher(value)) {
      for (const [key, part] of entriesOf(value).slice(0, MOST_ELEMENTS)) this.#expect(part, [...steps, key], how);
    }
  }
}
