import { ExactNumber } from "../../src/base/json/exact-number.js";
import { isObject, type Json, type Steps } from "../../src/base/json/value.js";
import { SeededRandom } from "../../src/base/schema/generate/seeded-random.js";

/** MCPWB_CASES=100000 looks harder. */
const CASES = Number(process.env.MCPWB_CASES ?? 400);

/** Checks a property under many seeds. A failure names its seed. */
export function forAll(property: (rng: SeededRandom) => void): void {
  for (let seed = 0; seed < CASES; seed++) {
    try {
      property(new SeededRandom(seed));
    } catch (error) {
      error.message = `With the seed ${seed}: ${error.message}`;
      throw error;
    }
  }
}

export const some = <T>(rng: SeededRandom, most: number, make: () => T): T[] =>
  Array.from({ length: rng.between(0, most) }, make);

/** Pieces that mean something to one of our grammars, and characters of two to four bytes. */
const PIECES = [..."ab01 .*[]$'\"\\/~{}|:=%é한😀\t", "${{", "}}", "length", "__proto__", "constructor", "\u2028"];

export const anyText = (rng: SeededRandom, pieces = PIECES): string => some(rng, 6, () => rng.pick(pieces)).join("");

export function anyJson(rng: SeededRandom, depth = 3): Json {
  const kind = rng.between(depth > 0 ? 0 : 4, 8);
  if (kind < 2) return some(rng, 4, () => anyJson(rng, depth - 1));
  if (kind < 4) return Object.fromEntries(some(rng, 4, () => [anyText(rng), anyJson(rng, depth - 1)]));
  if (kind < 6) return anyText(rng);
  if (kind < 7) return new ExactNumber(`${rng.pick(["", "-"])}9007199254740993${rng.between(0, 999)}`);
  return rng.pick([null, true, false, 0, 1, -1.5, 1e21]);
}

export function childrenOf(value: Json): [string | number, Json][] {
  return Array.isArray(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : [];
}

/** Every value in a document, with the way to it. */
export function placesIn(value: Json, steps: Steps = []): { steps: Steps; value: Json }[] {
  return [{ steps, value }, ...childrenOf(value).flatMap(([step, child]) => placesIn(child, [...steps, step]))];
}

/** The bytes in pieces, cut anywhere: inside a character, and between CR and LF. */
export function chunked(rng: SeededRandom, bytes: Buffer): Buffer[] {
  const longest = rng.pick([1, 3, 20, 500]);
  const chunks = [];
  for (let start = 0; start < bytes.length; start += chunks.at(-1).length) {
    chunks.push(bytes.subarray(start, start + rng.between(1, longest)));
  }
  return chunks;
}
