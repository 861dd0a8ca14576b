import { basename } from "node:path";
import { tryParseJson } from "../../../base/json/codec.js";
import { isObject, type Json, listAt, type Steps, textAt, valueAt } from "../../../base/json/value.js";

const TEST_KEYS = ["scenarios", "cases", "allow_tools"];
// Spares parsing the rest of a project's JSON.
const ANY_SIGN = /mcp-workbench\.dev\/|"(?:act|steps|tool|scenarios|cases|allow_tools)"/;
const SIGN_IN_BROKEN_JSON =
  /(?<!\\)"(?:call_tool|expect_error|allow_tools)"\s*:|apiVersion(?<!#.*)["']?\s*:\s*["']?mcp-workbench\.dev\//;

/** Whose JSON this is, if it is not a suite of our own. Neither format has a marker. */
export function jsonFormatOf(text: string): "probe" | "breakbench" | undefined {
  const has = keysOf(text);
  if (has("apiVersion") || has("tests")) return undefined;
  if (has("scenarios")) return "probe";
  if (has("cases") || has("allow_tools")) return "breakbench";
  return has("server") ? (has("version") ? "probe" : "breakbench") : undefined;
}

export type OtherKind = "host-config" | "registry-entry" | "bundle-manifest";

/** What a file is, if it is one of those that describe a server and so get mistaken for suites. */
export function otherKindOf(text: string, file: string): OtherKind | undefined {
  if (/\.toml$/i.test(file)) return "host-config";
  const [has, name] = [keysOf(text), basename(file)];
  if (/^(?:\.?mcp|opencode)\.jsonc?$/.test(name) && !has("apiVersion") && !has("server")) return "host-config";
  if (has("apiVersion") || TEST_KEYS.some(has)) return undefined;
  if (["manifest_version", "dxt_version"].some(has)) return "bundle-manifest";
  if (["mcpServers", "mcp_servers", "context_servers"].some(has)) return "host-config";
  if (has("tests")) return undefined;
  if (has("server")) return has("author") ? "bundle-manifest" : undefined;
  if (has("servers") || has("mcp")) return "host-config";
  const isEntry = has("remotes") || has("packages") || text.includes("/server.schema.json");
  if (name === "server.json" || (isEntry && ["name", "$schema", "description"].some(has))) return "registry-entry";
  return name === "manifest.json" ? "bundle-manifest" : undefined;
}

/**
 * For a file found by searching. A suite with a typo must be reported, so any one sign is enough. But many configs have
 * a `server`, and reports have `scenarios`, `cases` or `tests`, and may quote a suite.
 */
export function looksLikeJsonSuite(text: string): boolean {
  if (!ANY_SIGN.test(text)) return false;
  const value = tryParseJson(text);
  if (value === undefined) return SIGN_IN_BROKEN_JSON.test(text) || hasServerAndTests(text);
  if (!isObject(value)) return false;
  const isSign = ([key, part]: [string, Json | undefined]): boolean =>
    Array.isArray(part)
      ? part.some(looksLikeTest)
      : /version/i.test(key) && String(textAt(part)).startsWith("mcp-workbench.dev/");
  return value.allow_tools !== undefined || Object.entries(value).some(isSign) || hasServerAndTests(text);
}

function hasServerAndTests(text: string): boolean {
  const has = keysOf(text);
  return /"server"\s*:\s*\{/.test(text) && jsonFormatOf(text) !== undefined && has("server") && TEST_KEYS.some(has);
}

/** A test of ours, a scenario of mcp-probe, or a case of mcp-breakbench that is not in a receipt. */
function looksLikeTest(entry: Json): boolean {
  const has = (...steps: Steps): boolean => valueAt(entry, ...steps) !== undefined;
  const isStep = (step: Json): boolean => (valueAt(step, "call_tool") ?? valueAt(step, "send", "method")) !== undefined;
  const isCase = has("id") && has("tool") && has("arguments") && Object.keys(entry ?? {}).every(isKeyOfCase);
  return has("act", "method") || listAt(entry, "steps").some(isStep) || isCase;
}

function isKeyOfCase(key: string): boolean {
  return /^(?:id|tool|arguments|timeout_seconds|expect_\w+|description)$/.test(key);
}

/** Broken JSON, as with a comment on top, is searched as text, so that its own reader gets to say where it is broken. */
function keysOf(text: string): (key: string) => boolean {
  if (!/^\s*(?:\{|\/[/*])/.test(text)) return () => false;
  const value = tryParseJson(text);
  if (isObject(value)) return (key) => valueAt(value, key) !== undefined;
  return (key) => new RegExp(`"${key}"\\s*:`).test(text);
}
