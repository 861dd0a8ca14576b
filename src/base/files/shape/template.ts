import { isObject, type Json, type JsonObject, mapChildren, type Steps, someText } from "../../json/value.js";
import { spellingIn } from "./environment.js";
import { type Place, Reading } from "./place.js";
import {
  fillText,
  lookUp,
  mayHoldPlaceholder,
  type Placeholder,
  PlaceholderError,
  splitPlaceholders,
} from "./placeholders.js";
import { Shape } from "./shape.js";

/** What placeholders can name: the value of each root, such as `vars`. */
export type Scope = (name: string) => Json | undefined;

export interface Reference extends Placeholder {
  at: Place;
}

/** A part of a file that may contain placeholders, and so may be complete only at run time. */
export interface Template<T> {
  written: Json;
  at: Place;
  references: Reference[];
  /** Throws a Problem if a placeholder has no value, or one that does not fit. */
  fill(scope: Scope): T;
  /** Throws a Problem if one of the placeholders that are known by now has no value. */
  check(scope: Scope, isKnown: (placeholder: Placeholder) => boolean): void;
}

const NONE: Reference[] = [];

/** Checks now whatever does not depend on a placeholder, and the rest when they are filled in. */
export function templated<T>(shape: Shape<T>): Shape<Template<T>> {
  return new Shape(allowingPlaceholders(shape.schema), (written, at) => {
    if (!someText(written, mayHoldPlaceholder)) return literal(shape.read(written, at), written, at);
    const references: Reference[] = [];
    mapTexts(written, at, (text, place) => {
      for (const part of splitPlaceholders(text)) if (typeof part !== "string") references.push({ ...part, at: place });
      return text;
    });
    const { document } = at.reading;
    const trial = new Reading(document, mayHoldPlaceholder);
    shape.read(written, trial.at(...at.steps));
    at.reading.problems.push(...trial.problems);
    const substitute = (scope: Scope, isKnown: (placeholder: Placeholder) => boolean): [Json, Place] => {
      const place = new Reading(document).at(...at.steps);
      const valueFor = (placeholder: Placeholder, isInText: boolean): Json =>
        isKnown(placeholder) ? placeholderValue(placeholder, scope, isInText) : null;
      const filled = mapTexts(written, place, (text) => fillText(text, valueFor));
      place.reading.finish();
      return [filled, place];
    };
    const fill = (scope: Scope): T => {
      const [filled, place] = substitute(scope, () => true);
      const value = shape.read(filled, place);
      place.reading.finish();
      return value;
    };
    return { written, at, references, fill, check: substitute };
  });
}

function placeholderValue(placeholder: Placeholder, scope: Scope, isInText: boolean): Json {
  const { name, steps, source } = placeholder;
  const [root, [key]] = [scope(name), steps];
  if (root === undefined) throw new PlaceholderError(`${source} has no value: "${name}" is not known here.`);
  if (name === "env" && key === undefined)
    throw new PlaceholderError(`${source} must name one variable, as in env.HOME.`);
  if (name !== "env" || !isObject(root)) return lookUp(placeholder, root, isInText);
  const variable = spellingIn(root, String(key));
  // Handled separately, so that the error does not list the user's environment.
  if (!Object.hasOwn(root, variable)) throw new PlaceholderError(`The environment variable ${key} is not set.`);
  return lookUp({ ...placeholder, steps: [variable, ...steps.slice(1)] }, root);
}

function mapTexts(value: Json, at: Place, replace: (text: string, at: Place) => Json, steps: Steps = []): Json {
  if (typeof value !== "string")
    return mapChildren(value, (child, step) => mapTexts(child, at, replace, [...steps, step]));
  if (!mayHoldPlaceholder(value)) return value;
  const place = at.child(...steps);
  try {
    return replace(value, place);
  } catch (error) {
    if (!(error instanceof PlaceholderError)) throw error;
    place.fail(error.message, error.help);
    return value;
  }
}

/** So that an editor does not mark a placeholder where a number, a list or a fixed word is wanted. */
function allowingPlaceholders(schema: JsonObject): JsonObject {
  const relax = (value: Json, key?: string | number): Json => {
    if (key === "if") return value;
    const relaxed = mapChildren(value, relax);
    if (!isObject(relaxed) || key === undefined || key === "then") return relaxed;
    const isRigid =
      Array.isArray(relaxed.enum) || ["integer", "boolean", "array", "object"].includes(relaxed.type as string);
    if (!isRigid) return relaxed;
    return { description: relaxed.description, anyOf: [relaxed, { type: "string", pattern: "\\$\\{\\{" }] };
  };
  return relax(schema) as JsonObject;
}

/** For formats without placeholders, in which `${{` is text like any other. */
export function literal<T>(value: T, written: Json, at: Place): Template<T> {
  return new Literal(value, written, at);
}

export function isLiteral(template: Template<unknown>): boolean {
  return template instanceof Literal;
}

class Literal<T> implements Template<T> {
  readonly references = NONE;

  constructor(
    private readonly value: T,
    readonly written: Json,
    readonly at: Place,
  ) {}

  fill(): T {
    return this.value;
  }

  check(): void {}
}
