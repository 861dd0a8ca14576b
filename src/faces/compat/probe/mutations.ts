import { isObject, type Json, type JsonObject } from "../../../base/json/value.js";
import { SeededRandom } from "../../../base/schema/generate/seeded-random.js";

export interface Request {
  method: string;
  params?: Json;
}

const WRONG_METHODS: ((method: string, rng: SeededRandom) => string)[] = [
  (method) => `${method}/`,
  (method) => method.slice(0, -1),
  (_, rng) => `unknown/${wordOf(rng)}`,
  () => "",
  (method) => `X_${method.toUpperCase()}`,
  (method, rng) => `${method}${rng.between(0, 9999)}`,
  (method) => [...method].reverse().join(""),
];

const withExtraKey = (params: JsonObject, rng: SeededRandom): Json => ({
  ...params,
  [wordOf(rng)]: rng.between(0, 9999),
});

/** Each gets the params as an object. Undefined leaves them as written. */
const PARAMS: ((params: JsonObject, rng: SeededRandom) => Json | undefined)[] = [
  withExtraKey,
  withExtraKey,
  () => null,
  (_, rng) => rng.between(-(2 ** 31), 2 ** 31),
  (_, rng) => wordOf(rng),
  (params, rng) => ({ ...params, [keyOf(params, rng)]: undefined }),
  (params, rng) => ({ ...params, [keyOf(params, rng)]: { nested: { value: wordOf(rng) } } }),
  () => [],
  (_, rng) => ({ [wordOf(rng)]: true }),
  () => undefined,
];

/**
 * The request of one iteration. It depends on nothing but its number and the seed. Every other one keeps the real
 * method, since a wrong one is refused before the params are read.
 */
export function mutate({ method, params }: Request, iteration: number, seed: string): Request {
  const rng = new SeededRandom(`${seed}/${iteration}`);
  const altered = PARAMS[iteration % PARAMS.length]?.(isObject(params) ? params : {}, rng);
  // The parity flips with each pass over PARAMS, so that all of them reach the real method.
  const isReal = (iteration + Math.floor(iteration / PARAMS.length)) % 2 === 0;
  const misspell = isReal ? undefined : WRONG_METHODS[Math.floor(iteration / 2) % WRONG_METHODS.length];
  return { method: misspell?.(method, rng) ?? method, params: altered === undefined ? params : altered };
}

function wordOf(rng: SeededRandom): string {
  return `fuzz_${rng.between(0, 36 ** 6).toString(36)}`;
}

function keyOf(params: JsonObject, rng: SeededRandom): string {
  return rng.pick(Object.keys(params)) ?? wordOf(rng);
}
