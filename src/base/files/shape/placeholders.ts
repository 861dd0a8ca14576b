import { toText, tryParseJson } from "../../json/codec.js";
import { SpelledNumber } from "../../json/exact-number.js";
import { stepInto } from "../../json/lenient-path.js";
import { isObject, type Json, jsonType, mapChildren } from "../../json/value.js";
import { plural } from "../../text/escape.js";
import { didYouMean } from "../../text/suggest.js";

/** One `${{ name.path | after "text" | json }}`. */
export interface Placeholder {
  source: string;
  name: string;
  steps: string[];
  /** The value is the word that follows this text. */
  after?: string;
  /** `json` parses a string of JSON, and `text` makes a string of anything. */
  as?: "json" | "text";
}

export class PlaceholderError extends Error {
  constructor(
    message: string,
    readonly help?: string,
  ) {
    super(message);
  }
}

const OPENING = "${{";
const ESCAPE_HELP = "To send these characters as they are, write $${{ in place of ${{.";
const PLACEHOLDER = /\$(\$)?\{\{(?:(?<=\$\$\{\{)|(.*?)(\}\}|$))/gs;
const FILTERS = /(?:\|\s*after\s*(?:"([^"]*)"|'([^']*)')\s*)?(?:\|\s*(json|text)\s*)?$/;
const WORD = /[\p{L}\d_][\p{L}\d_-]*/u;
const STEP = /^(?:\.([^.[\]\s|*]+)|\[(\d+)\]|\["([^"]*)"\]|\['([^']*)'\])/;

export function mayHoldPlaceholder(text: string): boolean {
  return text.includes(OPENING);
}

/** Makes every string literal, for values that came from a server and are written into a suite. */
export function escapePlaceholders(value: Json): Json {
  return typeof value === "string" ? value.split(OPENING).join(`$${OPENING}`) : mapChildren(value, escapePlaceholders);
}

/** A string as its literal parts and placeholders. Throws a PlaceholderError on one that is malformed. */
export function splitPlaceholders(text: string): (string | Placeholder)[] {
  const parts: (string | Placeholder)[] = [];
  let copied = 0;
  for (const { 0: source, 1: isEscaped, 2: expression = "", 3: closing, index } of text.matchAll(PLACEHOLDER)) {
    if (!isEscaped && !closing) throw new PlaceholderError("A placeholder has no closing }}.", ESCAPE_HELP);
    parts.push(text.slice(copied, index), isEscaped ? OPENING : parsePlaceholder(source, expression));
    copied = index + source.length;
  }
  return [...parts, text.slice(copied)].filter((part) => part !== "");
}

function parsePlaceholder(source: string, expression: string): Placeholder {
  const [, quoted, after = quoted, as] = FILTERS.exec(expression) ?? [];
  const path = expression.replace(FILTERS, "");
  const steps: string[] = [];
  let rest = `.${path.trim()}`;
  for (let step = STEP.exec(rest); step; step = STEP.exec(rest)) {
    steps.push(step[1] ?? step[2] ?? step[3] ?? step[4] ?? "");
    rest = rest.slice(step[0].length);
  }
  const name = steps.shift();
  if (name !== undefined && rest === "") return { source, name, steps, after, as: as as Placeholder["as"] };
  throw new PlaceholderError(
    `${source} is not a valid placeholder.`,
    `Write it like \${{ note.content[0].text }}. ${ESCAPE_HELP}`,
  );
}

/** A boolean or null cannot store its source text, such as `True` or `~`, so its parent stores it under this key. */
export function spellingKey(step: string | number): symbol {
  return Symbol.for(`spelling of ${step}`);
}

/** The value that a placeholder names inside `root`. A step into a string goes into the JSON that the string holds. */
export function lookUp({ source, name, steps, after, as }: Placeholder, root: Json, isInText = false): Json {
  let value = root;
  let spelling: unknown;
  let reached = name;
  for (const step of steps) {
    const parent = typeof value === "string" ? (tryParseJson(value) ?? value) : value;
    const [next] = stepInto({ steps: [], value: parent }, step);
    if (!next) {
      const help = isObject(parent) ? didYouMean(step, Object.keys(parent), "It has") : undefined;
      throw new PlaceholderError(`${source} has no value: ${reached} ${lacks(parent, step)}.`, help);
    }
    value = next.value;
    spelling = Reflect.get(Object(parent), spellingKey(step));
    reached += Array.isArray(parent) ? `[${step}]` : `.${step}`;
  }
  if (after !== undefined) {
    const text = asText(value);
    const start = text.indexOf(after);
    const word = start < 0 ? undefined : WORD.exec(text.slice(start + after.length))?.[0];
    if (word === undefined)
      throw new PlaceholderError(`${source} has no value: ${reached} has no word after "${after}".`);
    value = word;
  } else if ((isInText || as === "text") && typeof spelling === "string") return spelling;
  if (as === "text") return asText(value);
  const parsed = as === "json" && typeof value === "string" ? tryParseJson(value) : value;
  if (parsed === undefined) throw new PlaceholderError(`${source} has no value: ${reached} does not hold JSON.`);
  return parsed;
}

function lacks(parent: Json, step: string): string {
  if (isObject(parent)) return `has no "${step}"`;
  if (Array.isArray(parent)) return `is an array of ${plural(parent.length, "element")}`;
  return typeof parent === "string" ? "is text that does not hold JSON" : `is of type ${jsonType(parent)}`;
}

/** A placeholder on its own keeps its JSON type. Inside other text it becomes text. */
export function fillText(text: string, valueFor: (placeholder: Placeholder, isInText: boolean) => Json): Json {
  const parts = splitPlaceholders(text);
  const values = parts.map((part) => (typeof part === "string" ? part : valueFor(part, parts.length > 1)));
  if (values.length === 1) return values[0] as Json;
  return values.map(asText).join("");
}

function asText(value: Json): string {
  return value instanceof SpelledNumber ? value.spelling : toText(value);
}
