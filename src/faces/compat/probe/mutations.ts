import { isObject, type Json, type JsonObject } from "../../../base/json/value.js";
import { Dice } from "../../../base/schema/generate/dice.js";

export interface Request {
  method: string;
  params?: Json;
}

const WRONG_METHODS: ((method: string, dice: Dice) => string)[] = [
  (method) => `${method}/`,
  (method) => method.slice(0, -1),
  (_, dice) => `unknown/${wordOf(dice)}`,
  () => "",
  (method) => `X_${method.toUpperCase()}`,
  (method, dice) => `${method}${dice.between(0, 9999)}`,
  (method) => [...method].reverse().join(""),
];

const withExtraKey = (params: JsonObject, dice: Dice): Json => ({ ...params, [wordOf(dice)]: dice.between(0, 9999) });

/** Each gets the params as an object. Undefined leaves them as written. */
const PARAMS: ((params: JsonObject, dice: Dice) => Json | undefined)[] = [
  withExtraKey,
  withExtraKey,
  () => null,
  (_, dice) => dice.between(-(2 ** 31), 2 ** 31),
  (_, dice) => wordOf(dice),
  (params, dice) => ({ ...params, [keyOf(params, dice)]: undefined }),
  (params, dice) => ({ ...params, [keyOf(params, dice)]: { nested: { value: wordOf(dice) } } }),
  () => [],
  (_, dice) => ({ [wordOf(dice)]: true }),
  () => undefined,
];

/**
 * The request of one iteration. It depends on nothing but its number and the seed. Every other one keeps the real
 * method, since a wrong one is refused before the params are read.
 */
export function mutate({ method, params }: Request, iteration: number, seed: string): Request {
  const dice = new Dice(`${seed}/${iteration}`);
  const altered = PARAMS[iteration % PARAMS.length]?.(isObject(params) ? params : {}, dice);
  // The parity flips with each pass over PARAMS, so that all of them reach the real method.
  const isReal = (iteration + Math.floor(iteration / PARAMS.length)) % 2 === 0;
  const misspell = isReal ? undefined : WRONG_METHODS[Math.floor(iteration / 2) % WRONG_METHODS.length];
  return { method: misspell?.(method, dice) ?? method, params: altered === undefined ? params : altered };
}

function wordOf(dice: Dice): string {
  return `fuzz_${dice.between(0, 36 ** 6).toString(36)}`;
}

function keyOf(params: JsonObject, dice: Dice): string {
  return dice.pick(Object.keys(params)) ?? wordOf(dice);
}
