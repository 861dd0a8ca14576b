import { entriesOf, isObject, type Json, type Steps, valueAt } from "./value.js";

export interface Match {
  steps: Steps;
  value: Json;
}

/** A key or dotted index, an index in brackets, or null for all children. */
export type Segment = string | number | null;

const PART = /^([^.[\]]*)((?:\[(?:\d+|\*)\])*)$/;

/** Reads `$.tools.length`, `content.0.text`, `my-key[0][1]` or `$.*`. Anything else is not in this grammar. */
export function parseLenient(text: string): Segment[] | undefined {
  if (text.includes("..") || text.endsWith(".")) return text === "$." ? [] : undefined;
  // RFC 9535 allows blanks between segments, so they are no part of a key.
  if (/\s[.[]/.test(text)) return undefined;
  const body = text.replace(/^\$?\.?/, "");
  const segments: Segment[] = [];
  for (const part of body === "" ? [] : body.split(".")) {
    const [, key, brackets] = PART.exec(part) ?? [];
    if (brackets === undefined) return undefined;
    const indices = (brackets.match(/\d+|\*/g) ?? []).map((index) => (index === "*" ? null : Number(index)));
    segments.push(...(key ? [key === "*" ? null : key] : []), ...indices);
  }
  return segments;
}

export function walk(root: Json, segments: Segment[]): Match[] {
  if (!segments.includes(null)) return walkToOne(root, segments as Steps);
  let matches: Match[] = [{ steps: [], value: root }];
  for (const segment of segments) matches = matches.flatMap((match) => stepInto(match, segment));
  return matches;
}

function walkToOne(root: Json, segments: Steps, from: Steps = []): Match[] {
  const steps = [...from];
  let value: Json | undefined = root;
  for (const segment of segments) {
    if (typeof segment === "number" && !Array.isArray(value)) return [];
    const step: string | number = Array.isArray(value) && /^\d+$/.test(String(segment)) ? Number(segment) : segment;
    value = Array.isArray(value) && step === "length" ? value.length : valueAt(value, step);
    if (value === undefined) return [];
    steps.push(step);
  }
  return [{ steps, value }];
}

export function stepInto({ steps, value }: Match, segment: Segment): Match[] {
  if (segment !== null) return walkToOne(value, [segment], steps);
  const children = Array.isArray(value) ? [...value.entries()] : isObject(value) ? entriesOf(value) : [];
  return children.map(([step, child]) => ({ steps: [...steps, step], value: child }));
}
