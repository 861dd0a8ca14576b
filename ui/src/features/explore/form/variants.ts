import { stringifyJson, toText } from "../../../../../src/base/json/codec.js";
import { jsonEqual } from "../../../../../src/base/json/equal.js";
import {
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  objectAt,
  textAt,
  valueAt,
} from "../../../../../src/base/json/value.js";
import { convertText } from "../../../../../src/base/schema/arguments/convert.js";
import {
  alternativesOf,
  choicesOf,
  requiredOf,
  resolveRef,
  typesOf,
} from "../../../../../src/base/schema/model/alternatives.js";
import { type Draft, draftOf, fieldOf, isNull, NO_FIELDS, read } from "./draft.js";

export interface Choice {
  value: Json;
  label: string;
}

/** One kind of control for entering a value. */
export interface Variant {
  control: "string" | "number" | "choice" | "object" | "array" | "json";
  /** What tells it from the others. */
  label: string;
  schema: JsonObject;
  choices: Choice[];
  /** An object's discriminator properties, each with its only allowed value. */
  tags?: [string, Json][];
}

/** All that a form needs to know of a schema's top. */
export interface Shape {
  variants: [Variant, ...Variant[]];
  isNullable: boolean;
  /** The schema that holds its title, description and default. */
  notes: JsonObject;
}

export const AS_JSON: Variant = { control: "json", label: "JSON", schema: {}, choices: [] };
const AS_TEXT: Variant = { control: "string", label: "string", schema: {}, choices: [] };
// Beyond these, a control for each part would be slower to use than the text.
const MOST_PARTS = 200;

export function shapeOf(schema: Json | undefined, root: Json): Shape {
  const alternatives = alternativesOf(schema, root);
  const choices = alternatives.flatMap((alternative) => choicesIn(alternative, alternatives.length > 1));
  const open = alternatives.filter((alternative) => !choicesOf(alternative));
  const isNullable = open.some((alternative) => typesOf(alternative).includes("null"));
  const isUnion = open.filter((alternative) => typesOf(alternative).includes("object")).length > 1;
  const variants = open.flatMap((alternative) => openVariants(alternative, root, isUnion));
  if (choices.length > 0 || (isNullable && variants.length === 0)) {
    if (isNullable) choices.push({ value: null, label: "null" });
    const label = alternatives.some(choicesOf) ? "enum" : choices.length > 1 ? "boolean" : "null";
    variants.unshift({ control: "choice", label, schema: {}, choices });
  }
  const [first = AS_JSON, ...rest] = variants;
  // The notes of one branch among several say nothing about the whole.
  const [sole, other] = alternatives.filter((alternative) => alternative.type !== "null");
  const target = isObject(schema) ? objectAt(resolveRef(schema, root)) : undefined;
  return { variants: [first, ...rest], isNullable, notes: { ...(other ? target : sole), ...objectAt(schema) } };
}

/** The variant for a draft: the one that the user chose, if it can hold the draft, and otherwise the closest. */
export function variantFor({ variants }: Shape, draft: Draft | undefined, chosen: number): Variant {
  const wanted = variants[chosen];
  if (draft === undefined) return wanted ?? variants[0];
  if (wanted && holds(wanted, draft)) return wanted;
  const fitting = variants.filter((variant) => variant.control !== "json" && holds(variant, draft));
  const ranked = fitting.map((variant) => ({ variant, rank: likeness(variant, draft) }));
  return ranked.sort((a, b) => b.rank - a.rank)[0]?.variant ?? AS_JSON;
}

/** A variant's initial value. An object starts with its discriminator properties. */
export function starterOf(variant: Variant): Draft {
  const { control, choices } = variant;
  if (control === "choice") return draftOf(choices[0]?.value ?? null);
  if (control === "array") return { type: "array", items: [] };
  if (control !== "object") return { type: control, text: "" };
  return tagged(NO_FIELDS, variant);
}

/** An object's first edit, with the discriminators of the variant in which it was made. */
export function tagged(draft: Draft, { tags = [] }: Variant): Draft {
  if (draft.type !== "object") return draft;
  const lacking = tags.filter(([name]) => fieldOf(draft, name) === undefined);
  return { ...draft, fields: [...lacking.map(([name, value]) => ({ name, draft: draftOf(value) })), ...draft.fields] };
}

/** Converts a value to the type that this schema declares, such as 7 to "7". Absent if that is impossible. */
export function adapted(value: Json, schema: Json | undefined, root: Json): Draft | undefined {
  const draft = draftOf(value);
  const { variants } = shapeOf(schema, root);
  if (variants.some((variant) => variant.control === "json" || holds(variant, draft))) return draft;
  if (isObject(value) || Array.isArray(value)) return undefined;
  const { value: converted, expected } = convertText(String(value), alternativesOf(schema, root), root);
  return expected === undefined ? draftOf(converted) : undefined;
}

export function declaredNames(schema: JsonObject): string[] {
  return [...new Set([...Object.keys(objectAt(schema, "properties") ?? {}), ...requiredOf(schema)])];
}

/** A server's patterns are never run here, so any of them may be the one for an undeclared name. */
export function fieldSchema(schema: JsonObject, name: string | undefined): Json {
  const declared = name === undefined ? undefined : valueAt(schema, "properties", name);
  const patterned = entriesOf(objectAt(schema, "patternProperties") ?? {}).map(([, each]) => each);
  const others = [...patterned, schema.additionalProperties].filter(isObject);
  return declared ?? (others.length > 1 ? { anyOf: others } : (others[0] ?? true));
}

export function indexOfChoice(choices: Choice[], value: Json | undefined): number {
  return value === undefined ? -1 : choices.findIndex((choice) => jsonEqual(choice.value, value));
}

function holds({ control, choices }: Variant, draft: Draft): boolean {
  if (control === "json" || draft.type === "json") return control === "json";
  if (control === "choice") return indexOfChoice(choices, read(draft).value) >= 0;
  const parts = draft.type === "array" ? draft.items : draft.type === "object" ? draft.fields : [];
  return isNull(draft) || (control === draft.type && parts.length <= MOST_PARTS);
}

function likeness({ schema, tags = [] }: Variant, draft: Draft): number {
  if (draft.type !== "object") return 0;
  const names = declaredNames(schema);
  const isContradicted = tags.some(([name, tag]) => {
    const { value = tag } = read(fieldOf(draft, name));
    return !jsonEqual(value, tag);
  });
  return isContradicted ? -1 : draft.fields.filter(({ name }) => names.includes(name)).length;
}

function choicesIn(alternative: JsonObject, isBranch: boolean): Choice[] {
  const values = choicesOf(alternative) ?? (typesOf(alternative).includes("boolean") ? [true, false] : []);
  return values.map((value, index) => {
    const ownTitle = isBranch && alternative.const !== undefined ? textAt(alternative, "title") : undefined;
    const title = textAt(alternative, "enumNames", index) ?? ownTitle;
    // Quoted wherever it could be taken for another value.
    const isPlain = typeof value === "string" && /^(?!true$|false$|null$)\p{L}(?:.*\S)?$/u.test(value);
    const spelled = isPlain ? value : stringifyJson(value);
    return { value, label: title && title !== spelled ? `${title} (${spelled})` : spelled };
  });
}

function openVariants(schema: JsonObject, root: Json, isUnion: boolean): Variant[] {
  const types = typesOf(schema);
  if (types.length === 0) return [AS_TEXT, AS_JSON];
  return types.flatMap((type): Variant[] => {
    if (type === "null" || type === "boolean") return [];
    const tags = type === "object" ? tagsOf(schema, root, isUnion) : [];
    const tag = tags[0]?.[1];
    const label = tag === undefined ? type : toText(tag);
    return [{ control: type === "integer" ? "number" : type, label, schema, choices: [], tags }];
  });
}

/** In a union an optional one counts too: Pydantic does not require a tag that has a default, yet needs it to choose. */
function tagsOf(schema: JsonObject, root: Json, isUnion: boolean): [string, Json][] {
  return (isUnion ? declaredNames(schema) : requiredOf(schema)).flatMap((name): [string, Json][] => {
    const [only, other] = alternativesOf(valueAt(schema, "properties", name), root);
    const [value, second] = (only && !other && choicesOf(only)) || [];
    return value !== undefined && second === undefined ? [[name, value]] : [];
  });
}
