import { entriesOf, isNumber, isObject, type Json, type JsonObject } from "../../json/value.js";
import { isReserved, namesRealHost } from "./addresses.js";
import { interleave, take } from "./kind.js";

const MOST_CANDIDATES = 500;

/** Values one step simpler, the biggest step first. Shrinking always ends. They ignore the schema, so may be invalid. */
export function shrinkCandidates(value: Json): Json[] {
  return take(simpler(value), MOST_CANDIDATES);
}

function simpler(value: Json): Iterable<Json> {
  if (Array.isArray(value)) return simplerArrays(value);
  if (isObject(value)) return simplerObjects(value);
  if (typeof value === "string") return simplerStrings(value);
  if (isNumber(value)) return simplerNumbers(Number(value), typeof value !== "number");
  return value === true ? [false] : [];
}

/** Removes everything, then halves, quarters and so on, down to single items. */
function* shorter<T>(items: T[]): Iterable<T[]> {
  for (let cut = items.length; cut >= 1; cut = Math.floor(cut / 2)) {
    const starts = items.length <= 16 ? items.length : 2 * cut;
    for (let start = 0; start < starts && start + cut <= items.length; start += cut) {
      yield items.toSpliced(items.length - start - cut, cut);
    }
    if (starts < items.length) yield items.slice(cut);
  }
}

function* simplerArrays(items: Json[]): Iterable<Json> {
  yield* shorter(items);
  yield* interleave(items.map((item, index) => replacing(item, (smaller) => items.with(index, smaller))));
}

function* simplerObjects(object: JsonObject): Iterable<Json> {
  const entries = entriesOf(object);
  for (const index of entries.keys()) yield Object.fromEntries(entries.toSpliced(index, 1));
  yield* interleave(entries.map(([key, child]) => replacing(child, (smaller) => ({ ...object, [key]: smaller }))));
}

function* replacing(child: Json, put: (smaller: Json) => Json): Iterable<Json> {
  for (const smaller of simpler(child)) yield put(smaller);
}

function simplerStrings(text: string): string[] {
  // Shortening a reserved address could give a real one, and shortening a path gives a different path.
  if (isReserved(text) || namesRealHost(text) || text.includes("/")) return [""];
  const characters = [...text];
  const cuts = take(shorter(characters), MOST_CANDIDATES).map((rest) => rest.join(""));
  return [...new Set([...cuts, "a".repeat(characters.length)])].filter(
    (each) => each !== text && !namesRealHost(each) && !/^\.+$/.test(each),
  );
}

function simplerNumbers(value: number, isRounded: boolean): number[] {
  if (value === 0) return isRounded ? [0] : [];
  const whole = Math.trunc(Math.max(-Number.MAX_SAFE_INTEGER, Math.min(Number.MAX_SAFE_INTEGER, value)));
  const candidates = [0, Math.sign(value)];
  // By magnitude first, since halving a 64-bit number takes many steps.
  for (let power = 10; power < Math.abs(whole); power *= 10) candidates.push(Math.sign(value) * power);
  // Ever smaller steps down from the value, so that repeated shrinking finds a threshold exactly.
  for (let step = Math.trunc(whole / 2); step !== 0; step = Math.trunc(step / 2)) candidates.push(whole - step);
  return [...new Set([...candidates, whole])].filter((each) => Math.abs(each) < Math.abs(value));
}
