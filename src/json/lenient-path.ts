import { entriesOf, isObject, type Json, type Steps, valueAt } from "./value.js";

export interface Match {
  steps: Steps;
  value: Json;
}

/** A key or index, or null for all children. */
export type Segment = string | null;

const PART = /^([^.[\]]*)((?:\[(?:\d+|\*)\])*)$/;

/** Reads `$.tools.length`, `content.0.text`, `my-key[0][1]` or `$.*`. Anything else is not in this grammar. */
export function parseLenient(text: string): Segment[] | undefined {
  if (text.includes("..") || text.endsWith(".")) return text === "$." ? [] : undefined;
  const body = text.replace(/^\$?\.?/, "");
  const segments: Segment[] = [];
  for (const part of body === "" ? [] : body.split(".")) {
    const [, key, brackets] = PART.exec(part) ?? [];
    if (brackets === undefined) return undefined;
    const names = [...(key ? [key] : []), ...(brackets.match(/\d+|\*/g) ?? [])];
    segments.push(...names.map((name) => (name === "*" ? null : name)));
  }
  return segments;
}

export function walk(root: Json, segments: Segment[]): Match[] {
  let matches: Match[] = [{ steps: [], value: root }];
  for (const segment of segments) matches = matches.flatMap((match) => stepInto(match, segment));
  return matches;
}

export function stepInto({ steps, value }: Match, segment: Segment): Match[] {
  const at = (step: string | number, child: Json | undefined): Match[] =>
    child === undefined ? [] : [{ steps: [...steps, step], value: child }];
  if (Array.isArray(value)) {
    if (segment === null) return value.flatMap((item, index) => at(index, item));
    if (segment === "length") return at(segment, value.length);
    return /^\d+$/.test(segment) ? at(Number(segment), value[Number(segment)]) : [];
  }
  if (!isObject(value)) return [];
  return segment === null
    ? entriesOf(value).flatMap(([key, child]) => at(key, child))
    : at(segment, valueAt(value, segment));
}
