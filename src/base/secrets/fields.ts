import { stringifyJson } from "../json/codec.js";
import { entriesOf, isNumber, isObject, type Json, type JsonObject, mapChildren } from "../json/value.js";
import { isSessionCookie, type NameKind } from "./secret-names.js";
import { isSecret } from "./secret-values.js";

export interface FieldVisitor {
  kindOf(name: string): NameKind;
  /** Returns the replacement for a string or a number. `name` is the nearest key above it. */
  leaf(value: Json, name: string, isSecret: boolean): Json;
  /** May return a replacement for a key. */
  key?(name: string): string;
  /** May return a replacement for the whole value under a key. */
  whole?(name: string, value: Json): Json | undefined;
}

/** The name that decides whether a value is a secret. */
interface Label {
  name: string;
  kind: NameKind;
}

const UNNAMED: Label = { name: "", kind: "ordinary" };
const NAME_FIELDS = ["name", "Name", "key", "Key"];

/** Renames an object's own keys. Those that would become the same are numbered, so that no entry is lost. */
export function replaceKeys(value: Json, rename: (key: string) => string): Json {
  if (!isObject(value) || Object.keys(value).every((key) => rename(key) === key)) return value;
  const counts = new Map(Object.keys(value).map((key) => [key, rename(key) === key ? 1 : 0]));
  return Object.fromEntries(
    entriesOf(value).map(([key, child]) => {
      const name = rename(key);
      if (name === key) return [key, child];
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      return [count > 1 ? `${name} (${count})` : name, child];
    }),
  );
}

/** Visits the strings and numbers of a document, which lies under `keys`, and tells which of them are secrets. */
export function replaceFields(root: Json, keys: string[], visitor: FieldVisitor): Json {
  const labelOf = (name: string): Label => ({ name, kind: visitor.kindOf(name) });

  /** An object under a secret-looking key may be the secret with its details, or only a parameter's schema. */
  function labelOfKey(name: string, outer: Label, object?: JsonObject): Label {
    const own = labelOf(name);
    const isValue = name === "value" || name === "Value";
    const given = isValue && NAME_FIELDS.map((field) => object?.[field]).find((each) => typeof each === "string");
    if (given && !["ordinary", "harmless"].includes(visitor.kindOf(given))) return labelOf(given);
    if (outer.kind !== "certain" && outer.kind !== "ambiguous") return own;
    if (isValue) return outer;
    if (name === "pass" || (/cookies?$/i.test(outer.name) && isSessionCookie(name))) return { name, kind: "certain" };
    return own.kind === "ordinary" ? { name, kind: "generic" } : own;
  }

  /** An item may be named by the one before it: a flag in a command line, or a header in a list of them. */
  function labelOfItem(before: Json | undefined, outer: Label): Label {
    if (outer.kind === "certain" || typeof before !== "string" || !/^[\w-]{2,64}$/.test(before)) return outer;
    const { name, kind } = labelOf(before);
    if (kind === "ordinary" || kind === "harmless") return outer;
    // Two strings in a row may just be a list of names.
    return { name, kind: name.startsWith("-") ? kind : "generic" };
  }

  function visit(value: Json, label: Label): Json {
    const { name, kind } = label;
    if (typeof value === "string") {
      const isNextFlag = name.startsWith("-") && value.startsWith("--");
      return visitor.leaf(value, name, !isNextFlag && isSecret(name, value, kind));
    }
    // A small number is a count.
    if (isNumber(value)) return visitor.leaf(value, name, kind === "certain" && /^\d{4,}$/.test(stringifyJson(value)));
    const visited = mapChildren(value, (child, step) => {
      if (typeof step === "number") return visit(child, labelOfItem((value as Json[])[step - 1], label));
      return visitor.whole?.(step, child) ?? visit(child, labelOfKey(step, label, value as JsonObject));
    });
    return visitor.key ? replaceKeys(visited, visitor.key) : visited;
  }

  return visit(
    root,
    keys.reduce((outer, key) => labelOfKey(key, outer), UNNAMED),
  );
}
