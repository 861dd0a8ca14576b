import { jsonEqual } from "../../json/equal.js";
import { isObject, type Json, type JsonObject, setOwn, valueAt } from "../../json/value.js";
import { usageProblem } from "../../report/problem.js";
import { didYouMean } from "../../text/suggest.js";
import { alternativesOf, choicesOf, propertiesOf, propertySchema, typesOf } from "../model/resolve.js";
import { showValue } from "../model/violation.js";
import { type Assignment, parseAssignment } from "./assignment.js";
import { admits, convertText, itemAlternatives } from "./convert.js";

/** Turns `key=value` pairs into a tool's arguments, overriding `base`. Defaults are never filled in. */
export function buildArguments(
  pairs: string[],
  schema: Json | undefined,
  base: JsonObject = {},
): { arguments: JsonObject; warnings: string[] } {
  const builder = new Builder(schema ?? true);
  const alternatives = isObject(schema) ? alternativesOf(schema, schema) : [];
  return { arguments: builder.object(pairs.map(parseAssignment), alternatives, base, ""), warnings: builder.warnings };
}

/** The assignments for one property: those that set it, and those that set something inside it. */
interface Group {
  whole: Assignment[];
  inner: Assignment[];
}

class Builder {
  readonly warnings: string[] = [];

  constructor(readonly root: Json) {}

  object(assignments: Assignment[], all: JsonObject[], base: JsonObject, prefix: string): JsonObject {
    const objects = all.filter(mayBeObject);
    const chosen = objects.filter((alternative) => this.#agreesWithTags(alternative, assignments, base));
    const alternatives = chosen.length > 0 ? chosen : objects;
    const result = { ...base };
    for (const [key, { whole, inner }] of this.#group(assignments, alternatives)) {
      const name = prefix + key;
      const forms = this.#formsOf(alternatives, key);
      this.#warnIfUndeclared(key, forms, alternatives, prefix);
      const value = whole.length > 0 ? this.#value(whole, forms, name) : valueAt(base, key);
      if (inner.length > 0 && whole.length > 0 && !isObject(value)) {
        throw usageProblem(`"${name}" is given both as a value and as an object with keys.`, "Keep one of the two.");
      }
      setOwn(
        result,
        key,
        inner.length > 0 ? this.object(inner, forms, isObject(value) ? value : {}, `${name}.`) : value,
      );
    }
    return result;
  }

  #value(assignments: Assignment[], forms: JsonObject[], name: string): Json {
    const [only, second] = assignments;
    if (only && !second) return this.#convert(only, forms, name);
    if (!admits(forms, "array")) {
      throw usageProblem(
        `"${name}" is given ${assignments.length} times, but is not declared as an array.`,
        `Give it once. To send an array all the same, write '${name}:=["a","b"]'.`,
      );
    }
    return assignments.map((item, index) => this.#convert(item, itemAlternatives(forms, index, this.root), name));
  }

  #convert({ text, json }: Assignment, forms: JsonObject[], name: string): Json {
    if (json !== undefined) return json;
    const { value, expected } = convertText(text, forms, this.root);
    if (expected) this.warnings.push(`"${name}" expects ${expected}; sending ${showValue(value)} as typed.`);
    return value;
  }

  #group(assignments: Assignment[], alternatives: JsonObject[]): Map<string, Group> {
    const groups = new Map<string, Group>();
    for (const assignment of assignments) {
      const head = this.#headOf(assignment.key, alternatives);
      const group = groups.get(head) ?? { whole: [], inner: [] };
      groups.set(head, group);
      if (head === assignment.key) group.whole.push(assignment);
      else group.inner.push({ ...assignment, key: assignment.key.slice(head.length + 1) });
    }
    return groups;
  }

  /** The property that a dotted key starts with. A dot is part of the name if no object could follow it. */
  #headOf(key: string, alternatives: JsonObject[]): string {
    const names = namesIn(alternatives);
    const [first = key, ...rest] = key.split(".");
    if (names.includes(key) || [first, ...rest].includes("")) return key;
    const [head = first] = names.filter((name) => key.startsWith(`${name}.`)).sort((a, b) => b.length - a.length);
    const forms = this.#formsOf(alternatives, head);
    return forms.length === 0 || forms.some(mayBeObject) ? head : key;
  }

  #formsOf(alternatives: JsonObject[], key: string): JsonObject[] {
    const naming = alternatives.filter((alternative) => propertiesOf(alternative).has(key));
    return (naming.length > 0 ? naming : alternatives).flatMap((alternative) =>
      alternativesOf(propertySchema(alternative, key) ?? false, this.root),
    );
  }

  /** In a union of objects, `kind=circle` decides which alternative gives the other keys their types. */
  #agreesWithTags(alternative: JsonObject, assignments: Assignment[], base: JsonObject): boolean {
    return [...propertiesOf(alternative)].every(([key, schema]) => {
      const word = assignments.find((assignment) => assignment.key === key);
      const given = word ? word.json : valueAt(base, key);
      if (!word && given === undefined) return true;
      const forms = alternativesOf(schema, this.root);
      if (!forms.every(choicesOf)) return true;
      const value = word && given === undefined ? convertText(word.text, forms, this.root).value : given;
      return forms.some((form) => choicesOf(form)?.some((choice) => jsonEqual(choice, value)));
    });
  }

  #warnIfUndeclared(key: string, forms: JsonObject[], alternatives: JsonObject[], prefix: string): void {
    const names = namesIn(alternatives);
    if (alternatives.length === 0 || names.includes(key) || forms.some((form) => typesOf(form).length > 0)) return;
    // An object with no declared keys is free-form, except at the top level, where that means "no arguments".
    const isClosed = alternatives.every(({ additionalProperties }) => additionalProperties === false);
    if (names.length === 0 && (forms.length > 0 || (prefix !== "" && !isClosed))) return;
    const hint = didYouMean(key, names, "It declares") ?? "It declares none.";
    this.warnings.push(`The schema declares no argument "${prefix}${key}"; sending it anyway. ${hint}`);
  }
}

function mayBeObject(alternative: JsonObject): boolean {
  const types = typesOf(alternative);
  return types.length === 0 || types.includes("object");
}

function namesIn(alternatives: JsonObject[]): string[] {
  return [...new Set(alternatives.flatMap((alternative) => [...propertiesOf(alternative).keys()]))];
}
