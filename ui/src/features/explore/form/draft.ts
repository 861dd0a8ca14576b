import { parseJsonAsTyped, stringifyJson } from "../../../../../src/base/json/codec.js";
import { formatSteps } from "../../../../../src/base/json/steps.js";
import {
  entriesOf,
  isNumber,
  type Json,
  type JsonObject,
  listAt,
  type Steps,
  setOwn,
  textAt,
  valueAt,
} from "../../../../../src/base/json/value.js";
import { messageOf } from "../../../../../src/base/report/problem.js";
import { convertText } from "../../../../../src/base/schema/arguments/convert.js";
import { currentText } from "../../../text/index.js";

/** What the user typed, kept separately from the value that it represents. A field with no draft is omitted. */
export type Draft =
  | { type: "string" | "number" | "json"; text: string }
  | { type: "literal"; value: boolean | null }
  | ObjectDraft
  | { type: "array"; items: Draft[] };

export interface ObjectDraft {
  type: "object";
  fields: Entry[];
  /** Entries whose names the user types. */
  extras: Entry[];
}

export interface Entry {
  name: string;
  draft?: Draft;
}

/** With a `fault`, there is no value to send. */
export interface Reading {
  value?: Json;
  fault?: string;
}

export const NO_FIELDS: ObjectDraft = { type: "object", fields: [], extras: [] };
export const NULL: Draft = { type: "literal", value: null };

export function draftOf(value: Json): Draft {
  if (typeof value === "string") return { type: "string", text: value };
  if (isNumber(value)) return { type: "number", text: String(value) };
  if (value === null || typeof value === "boolean") return { type: "literal", value };
  if (Array.isArray(value)) return { type: "array", items: value.map(draftOf) };
  return { ...NO_FIELDS, fields: entriesOf(value).map(([name, child]) => ({ name, draft: draftOf(child) })) };
}

export function read(draft: Draft | undefined): Reading {
  try {
    return { value: valueOfDraft(draft, []) };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

/** A whole form always has a value: blank JSON is an empty object. */
export function readWhole(draft: Draft): Reading {
  const reading = read(draft);
  return reading.fault === undefined && reading.value === undefined ? { value: {} } : reading;
}

/** As a JSON editor shows it. */
export function jsonTextOf(draft: Draft | undefined): string {
  if (draft?.type === "json") return draft.text;
  const { value } = read(draft);
  return value === undefined ? "" : stringifyJson(value, 2);
}

export function fieldOf(object: Draft | undefined, name: string): Draft | undefined {
  return object?.type === "object" ? object.fields.find((field) => field.name === name)?.draft : undefined;
}

export function isNull(draft: Draft | undefined): boolean {
  return draft?.type === "literal" && draft.value === null;
}

/** A draft that was stored, if it is one. */
export function parseDraft(stored: Json | undefined): Draft | undefined {
  const [type, text, value] = [textAt(stored, "type"), textAt(stored, "text"), valueAt(stored, "value")];
  const entries = (key: string): Entry[] =>
    listAt(stored, key).map((entry) => ({
      name: textAt(entry, "name") ?? "",
      draft: parseDraft(valueAt(entry, "draft")),
    }));
  if ((type === "string" || type === "number" || type === "json") && text !== undefined) return { type, text };
  if (type === "literal" && (value === null || typeof value === "boolean")) return { type, value };
  if (type === "array") return { type, items: listAt(stored, "items").flatMap((item) => parseDraft(item) ?? []) };
  return type === "object" ? { type, fields: entries("fields"), extras: entries("extras") } : undefined;
}

function valueOfDraft(draft: Draft | undefined, steps: Steps): Json | undefined {
  switch (draft?.type) {
    case undefined:
      return undefined;
    case "string":
      return draft.text;
    case "number":
      return convertText(draft.text, [{ type: "number" }], true).value;
    case "literal":
      return draft.value;
    case "json":
      return draft.text.trim() === "" ? undefined : parsed(draft.text, steps);
    case "array":
      return draft.items.map((item, index) => itemOf(item, [...steps, index]));
    case "object":
      return objectOf(draft, steps);
  }
}

function itemOf(item: Draft, steps: Steps): Json {
  const value = valueOfDraft(item, steps);
  if (value === undefined) throw faultAt(steps, currentText().explore.form.blankItem);
  return value;
}

function objectOf({ fields, extras }: ObjectDraft, steps: Steps): JsonObject {
  const object: JsonObject = {};
  for (const { name, draft } of [...fields, ...extras]) {
    const value = valueOfDraft(draft, [...steps, name]);
    if (value === undefined) continue;
    if (Object.hasOwn(object, name)) throw faultAt([...steps, name], currentText().explore.form.repeatedKey);
    setOwn(object, name, value);
  }
  return object;
}

function parsed(text: string, steps: Steps): Json {
  try {
    return parseJsonAsTyped(text);
  } catch (error) {
    throw faultAt(steps, currentText().explore.form.notJson(messageOf(error)));
  }
}

function faultAt(steps: Steps, message: string): Error {
  return new Error(placed(steps, message));
}

export function placed(steps: Steps, message: string): string {
  return steps.length === 0 ? message : `${formatSteps(steps).replace(/^\$\.?/, "")}: ${message}`;
}
