import { DEFAULT_LIMITS } from "../util/limits.js";
import { ExactNumber, fitsDouble, numberAsTyped } from "./exact-number.js";
import { type Json, mapChildren } from "./value.js";

// Node 20 has no way to read or write a number's source text, so exact numbers cross the built-in codec as strings
// with this prefix. It is random so that a server cannot forge one.
const MARK = `exact${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(`"${MARK}([^"]*)"`, "g");
// Spelled out, because V8 then skips ahead through text that has no run of digits, which it does not for `{16}`.
const LONG_NUMBER = new RegExp("[\\d.]".repeat(16));
const LARGE_EXPONENT = /\d[eE][+-]?\d\d\d/;

export class NestingError extends SyntaxError {}

/** `JSON.parse` that keeps every digit, and throws a NestingError beyond `maxNesting` levels. */
export function parseJson(text: string, maxNesting: number = DEFAULT_LIMITS.nesting): Json {
  const value = parsePlainly(text, maxNesting);
  return mayBeInexact(text) ? withExactNumbers(value, text, isInexact) : value;
}

/** `parseJson` that also keeps the spelling of each number, such as `1.0`. */
export function parseJsonAsTyped(text: string, maxNesting: number = DEFAULT_LIMITS.nesting): Json {
  return withExactNumbers(parsePlainly(text, maxNesting), text, (number) => typeof numberAsTyped(number) !== "number");
}

export function tryParseJson(text: string, maxNesting?: number): Json | undefined {
  try {
    return parseJson(text, maxNesting);
  } catch {
    return undefined;
  }
}

/** `JSON.stringify` that writes exact numbers and bigints with all their digits. */
export function stringifyJson(value: unknown, indent?: number): string {
  if (!holdsExactNumber(value)) return JSON.stringify(value, null, indent);
  function mark(this: Record<string, unknown>, key: string, converted: unknown): unknown {
    return isExact(this[key]) ? `${MARK}${this[key]}` : converted;
  }
  return JSON.stringify(value, mark, indent).replace(MARKED, "$1");
}

/** Whether the value survives a round trip through JSON unchanged, so that parsing it again can be skipped. */
export function isPlainJson(value: unknown, levels: number): boolean {
  if (typeof value !== "object")
    return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  if (value === null) return true;
  if (levels === 0) return false;
  if (Array.isArray(value)) {
    for (const item of value) if (!isPlainJson(item, levels - 1)) return false;
    return true;
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return false;
  for (const key in value) if (!isPlainJson((value as Record<string, unknown>)[key], levels - 1)) return false;
  return true;
}

function parsePlainly(text: string, maxNesting: number): Json {
  const value: Json = JSON.parse(text);
  if (text.length > 2 * maxNesting && isDeeperThan(value, maxNesting)) {
    throw new NestingError(`the JSON is nested more than ${maxNesting} levels deep`);
  }
  return value;
}

function withExactNumbers(value: Json, text: string, isKept: (number: string) => boolean): Json {
  const marked = markNumbers(text, isKept);
  return marked === text ? value : unmark(JSON.parse(marked));
}

function isInexact(number: string): boolean {
  return mayBeInexact(number) && !fitsDouble(number);
}

function mayBeInexact(text: string): boolean {
  return LONG_NUMBER.test(text) || LARGE_EXPONENT.test(text);
}

function isExact(value: unknown): boolean {
  return value instanceof ExactNumber || typeof value === "bigint";
}

export function holdsExactNumber(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return typeof value === "bigint";
  if (Array.isArray(value)) return value.some(holdsExactNumber);
  for (const key in value) if (holdsExactNumber((value as Record<string, unknown>)[key])) return true;
  return value instanceof ExactNumber;
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((child) => isDeeperThan(child, levels - 1));
  for (const key in value) if (isDeeperThan((value as Record<string, unknown>)[key], levels - 1)) return true;
  return false;
}

/** `text` is known to be valid JSON. */
function markNumbers(text: string, isKept: (number: string) => boolean): string {
  const token = /"|-?\d[\d.eE+-]*/g;
  let output = "";
  let copied = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    if (match[0] === '"') {
      token.lastIndex = endOfString(text, token.lastIndex);
    } else if (isKept(match[0])) {
      output += `${text.slice(copied, match.index)}"${MARK}${match[0]}"`;
      copied = token.lastIndex;
    }
  }
  return copied === 0 ? text : output + text.slice(copied);
}

function endOfString(text: string, from: number): number {
  for (let quote = text.indexOf('"', from); ; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
}

function unmark(value: Json): Json {
  if (typeof value === "string" && value.startsWith(MARK)) return new ExactNumber(value.slice(MARK.length));
  return mapChildren(value, unmark);
}

/** A string as it is, and any other value as JSON. */
export function toText(value: unknown): string {
  return typeof value === "string" ? value : stringifyJson(value);
}
