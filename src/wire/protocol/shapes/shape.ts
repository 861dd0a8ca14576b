import { isNumber, isObject, type Json, type JsonObject, jsonType, type Steps } from "../../../base/json/value.js";
import { LATEST_HANDSHAKE, type Revision, STATELESS } from "../revisions.js";
import type { RuleId } from "../rules/index.js";

/** One pass over a value. Shapes change `steps` and `rule` as they descend, and restore them afterwards. */
export interface Walk {
  readonly revision: Revision;
  readonly steps: (string | number)[];
  rule: RuleId;
  /** Only what an official client demands is judged, and it reads most formats as any string. */
  readonly asClient?: boolean;
  /** Whether a rule applies. Calling this marks the rule as exercised. */
  enters(rule: RuleId): boolean;
  /** Quotes a value of the server's, masked and cut. */
  show(value: Json): string;
  /** `complaint` continues a sentence whose subject is the value at `steps`. */
  fault(complaint: string, steps?: Steps): void;
}

/** The required shape of a value. It reports each violation to the walk. */
export type Shape = (value: Json, walk: Walk) => void;

export interface Field {
  shape: Shape;
  isRequired?: boolean;
  /** Outside these revisions the field is an unknown one, of which the specification demands nothing. */
  since?: Revision;
  until?: Revision;
  /** No official client looks at it here, so before `since` it may hold anything. */
  isUnread?: boolean;
  /** The rule that the field's absence or shape breaks, if not that of the object. */
  rule?: RuleId;
}

export const READABLE = "jsonrpc/client-readable";

export type Fields = Record<string, Shape | Field>;

/** Whether a value has the shape in the newest revision, for when it does not matter why not. */
export function fitsShape(shape: Shape, value: Json): boolean {
  let fits = true;
  const fault = (): void => {
    fits = false;
  };
  shape(value, {
    revision: STATELESS,
    steps: [],
    rule: "jsonrpc/result-object",
    enters: () => true,
    show: String,
    fault,
  });
  return fits;
}

export function required(shape: Shape, rule?: RuleId): Field {
  return { shape, isRequired: true, rule };
}

export function since(revision: Revision, shape: Shape): Field {
  return { shape, since: revision };
}

export function mismatch(expected: string, value: Json, walk: Walk): void {
  const type = jsonType(value);
  const isScalar = type !== "object" && type !== "array";
  const found = value === null ? "null" : isScalar ? `the ${type} ${walk.show(value)}` : `an ${type}`;
  walk.fault(`is ${found}, not ${expected}`);
}

export function satisfying(expected: string, fits: (value: Json) => boolean): Shape {
  return (value, walk) => {
    if (!fits(value)) mismatch(expected, value, walk);
  };
}

export function isInteger(value: Json | undefined): boolean {
  return isNumber(value) && Number.isInteger(Number(value));
}

export const anything: Shape = () => {};
export const text = satisfying("a string", (value) => typeof value === "string");
export const flag = satisfying("a boolean", (value) => typeof value === "boolean");
export const number = satisfying("a number", isNumber);
export const integer = satisfying("an integer", isInteger);
export const anyObject = satisfying("an object", isObject);

export function oneOf(...choices: readonly string[]): Shape {
  const names = choices.map((choice) => `"${choice}"`);
  const expected = names.length > 2 ? `one of ${names.join(", ")}` : names.join(" or ");
  return satisfying(expected, (value) => typeof value === "string" && choices.includes(value));
}

/** A string with a syntax of its own. `faultOf` gives the complaint, and `rule` is what that breaks. */
export function formatted(faultOf: (value: string) => string | undefined, rule?: RuleId): Shape {
  const syntax: Shape = (value, walk) => {
    const fault = faultOf(value as string);
    if (fault) walk.fault(`is ${walk.show(value)}, which ${fault}`);
  };
  const checked = rule ? under(rule, syntax) : syntax;
  return (value, walk) =>
    (typeof value === "string" && (!walk.asClient || rule === READABLE) ? checked : text)(value, walk);
}

/** Attributes faults inside the shape to another rule. */
export function under(rule: RuleId, shape: Shape): Shape {
  return (value, walk) => {
    if (!walk.enters(rule)) return;
    const outer = walk.rule;
    walk.rule = rule;
    shape(value, walk);
    walk.rule = outer;
  };
}

export function all(...shapes: Shape[]): Shape {
  return (value, walk) => {
    for (const shape of shapes) shape(value, walk);
  };
}

export function listOf(item: Shape): Shape {
  return (value, walk) => {
    if (!Array.isArray(value)) return mismatch("an array", value, walk);
    for (const [index, child] of value.entries()) descend(index, child, item, walk);
  };
}

export function mapOf(entry: Shape): Shape {
  return (value, walk) => {
    if (!isObject(value)) return mismatch("an object", value, walk);
    for (const key of Object.keys(value)) descend(key, value[key] ?? null, entry, walk);
  };
}

/** An object with these fields, and any others. */
export function object(fields: Fields): Shape {
  const members = Object.entries(fields).map(([key, field]) =>
    member(key, typeof field === "function" ? { shape: field } : field),
  );
  return (value, walk) => {
    if (!isObject(value)) return mismatch("an object", value, walk);
    for (const check of members) check(value, walk);
  };
}

/** An extra constraint that applies only if the value is an object. */
export function ifObject(check: (value: JsonObject, walk: Walk) => void): Shape {
  return (value, walk) => {
    if (isObject(value)) check(value, walk);
  };
}

export function ifText(shape: Shape): Shape {
  return (value, walk) => {
    if (typeof value === "string") shape(value, walk);
  };
}

function member(key: string, { shape, isRequired, since, until, isUnread, rule }: Field): Shape {
  const check: Shape = (parent, walk) => {
    const value = (parent as JsonObject)[key];
    if (value === undefined) walk.fault("is missing", [...walk.steps, key]);
    else if (value === null && !isRequired && shape !== anything) {
      walk.fault("is null, but an optional field without a value has to be left out", [...walk.steps, key]);
    } else descend(key, value, shape, walk);
  };
  const blamed = rule ? under(rule, check) : check;
  return (parent, walk) => {
    if (!isRequired && (parent as JsonObject)[key] === undefined) return;
    if ((until && walk.revision > until) || (isUnread && since && walk.revision < since)) return;
    if (!since || walk.revision >= since) blamed(parent, walk);
    else if (since <= LATEST_HANDSHAKE && (parent as JsonObject)[key] !== undefined) asClientReads(check, parent, walk);
  };
}

/** The official clients parse every handshake revision as the newest, so a later field must have its type too. */
const asClientReads = (shape: Shape, value: Json, walk: Walk): void =>
  under(READABLE, () =>
    shape(value, {
      ...walk,
      revision: LATEST_HANDSHAKE,
      asClient: true,
      enters: (rule) => rule === READABLE || rule.startsWith("tools/"),
      fault: (complaint, steps) => walk.fault(`${complaint}; the TypeScript client reads it in any revision`, steps),
    }),
  )(value, walk);

function descend(step: string | number, value: Json, shape: Shape, walk: Walk): void {
  walk.steps.push(step);
  shape(value, walk);
  walk.steps.pop();
}
