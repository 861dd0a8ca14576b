import { stringifyJson, tryParseJson } from "../../../base/json/codec.js";
import { isObject, type Json, mapChildren } from "../../../base/json/value.js";

/** The state with one character changed and, if it is JSON, plain or in Base64, with its values changed. */
export function alterations(state: string): string[] {
  const middle = Math.floor(state.length / 2);
  const flipped = `${state.slice(0, middle)}${state[middle] === "1" ? "2" : "1"}${state.slice(middle + 1)}`;
  const plain = tryParseJson(state);
  if (isObject(plain)) return [flipped, stringifyJson(shifted(plain))];
  const decoded = tryParseJson(Buffer.from(state, "base64").toString());
  if (!isObject(decoded)) return [flipped];
  return [flipped, Buffer.from(stringifyJson(shifted(decoded))).toString(/[-_]/.test(state) ? "base64url" : "base64")];
}

function shifted(value: Json): Json {
  if (typeof value === "number") return value + 1;
  return typeof value === "string" ? `${value}1` : mapChildren(value, shifted);
}
