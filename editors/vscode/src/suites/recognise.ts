import { parseYaml } from "../../../../src/base/files/yaml/yaml.js";
import { isObject, type Json, listAt, valueAt } from "../../../../src/base/json/value.js";

const GROUP = "mcp-workbench.dev/";

/**
 * Whether this YAML is meant as a suite. A mention in a comment or nested value does not count. A suite with a typo
 * does, so that its error is reported.
 */
export function isSuiteText(text: string): boolean {
  if (!text.includes(GROUP) && !/\bact["']?\s*:/.test(text)) return false;
  let root: Json;
  try {
    root = parseYaml(text, "").value;
  } catch {
    return /^["']?apiVersion["']?\s*:\s*["']?mcp-workbench\.dev\//m.test(text);
  }
  if (!isObject(root)) return false;
  const hasMarker = Object.values(root).some((value) => typeof value === "string" && value.startsWith(GROUP));
  return hasMarker || ("server" in root && listAt(root, "tests").some((test) => isObject(valueAt(test, "act"))));
}
