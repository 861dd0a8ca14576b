// Many tools return their data as JSON text, and often as structured content too. A snapshot's paths enter such text.

import { type Difference, diffJson } from "../../base/json/diff.js";
import { jsonEqual } from "../../base/json/equal.js";
import { jsonInside } from "../../base/json/leaves.js";
import { isObject, type Json, listAt, mapChildren, type Steps, textAt, valueAt } from "../../base/json/value.js";

/** In a snapshot, `{ "$jsonText": … }` stands for JSON text that a path has entered, and whose layout is thus lost. */
export const ENTERED = "$jsonText";

function isEntered(value: Json | undefined): boolean {
  return isObject(value) && value[ENTERED] !== undefined && Object.keys(value).length === 1;
}

export function asEntered(value: Json): Json {
  return { [ENTERED]: value };
}

/** The data in a JSON text, entered or not. */
export function dataIn(value: Json | undefined): Json | undefined {
  return isEntered(value) ? valueAt(value, ENTERED) : jsonInside(value);
}

/** The value with each JSON text replaced by its data. */
export function opened(value: Json): Json {
  return mapChildren(dataIn(value) ?? value, opened);
}

/** `diffJson` that names the places inside JSON text. Text that no path has entered must also keep its layout. */
export function diffThroughText(before: Json | undefined, after: Json | undefined, steps: Steps = []): Difference[] {
  if (before === after) return [];
  const [old, now] = [dataIn(before), dataIn(after)];
  if (old !== undefined && now !== undefined) {
    const inside = diffThroughText(old, now, steps);
    return inside.length > 0 || isEntered(before) || isEntered(after) ? inside : [{ steps, before, after }];
  }
  if (old !== undefined || now !== undefined) return [{ steps, before, after }];
  return diffJson(before, after, steps, diffThroughText);
}

/** Two places of a result that hold the same data. */
export interface Repeat {
  text: Steps;
  data: Steps;
}

/** The text blocks that repeat the structured content. Python's SDKs wrap it in `result`, and give each item a block. */
export function repeatsIn(result: Json): Repeat[] {
  const repeats: Repeat[] = [];
  for (const index of listAt(result, "content").keys()) {
    const text = textAt(result, "content", index, "text");
    if (text === undefined) continue;
    const said = jsonInside(text) ?? text;
    const data = [[], ["result"], ["result", index]]
      .map((steps) => ["structuredContent", ...steps])
      .find((steps) => jsonEqual(valueAt(result, ...steps), said));
    if (!data) continue;
    repeats.push({ text: ["content", index, "text"], data });
    if (data.length < 3) return repeats.slice(-1);
  }
  return repeats;
}

function startsWith(steps: Steps, start: Steps): boolean {
  return start.every((step, index) => step === steps[index]);
}

/** The other place that holds what is at `steps`. Without `mayBeWhole`, only for a part of what is repeated. */
export function twinOf(steps: Steps, repeats: Repeat[], mayBeWhole = true): Steps | undefined {
  for (const { text, data } of repeats) {
    const [from, to] = startsWith(steps, text) ? [text, data] : [data, text];
    if (startsWith(steps, from) && (mayBeWhole || steps.length > from.length))
      return [...to, ...steps.slice(from.length)];
  }
  return undefined;
}
