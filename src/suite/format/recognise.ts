import { tryParseJson } from "../../json/codec.js";
import { isObject, valueAt } from "../../json/value.js";

const TEST_KEYS = ["scenarios", "cases", "allow_tools"];

/** Whose JSON this is, if it is not a suite of our own. Neither format has a marker. */
export function jsonFormatOf(text: string): "probe" | "breakbench" | undefined {
  const has = keysOf(text);
  if (has("apiVersion") || has("tests")) return undefined;
  if (has("scenarios")) return "probe";
  if (has("cases") || has("allow_tools")) return "breakbench";
  return has("server") ? (has("version") ? "probe" : "breakbench") : undefined;
}

/** For a file that nobody named. Many a config has a `server`, and reports have `scenarios` or `cases`. */
export function isClearlyJsonSuite(text: string): boolean {
  if (!/"server"\s*:\s*\{/.test(text) || !TEST_KEYS.some((key) => text.includes(`"${key}"`))) return false;
  const has = keysOf(text);
  return jsonFormatOf(text) !== undefined && has("server") && TEST_KEYS.some(has);
}

/** Broken JSON, as with a comment on top, is searched as text, so that its own reader gets to say where it is broken. */
function keysOf(text: string): (key: string) => boolean {
  if (!/^\s*(?:\{|\/[/*])/.test(text)) return () => false;
  const value = tryParseJson(text);
  if (isObject(value)) return (key) => valueAt(value, key) !== undefined;
  return (key) => new RegExp(`"${key}"\\s*:`).test(text);
}
