import { tryParseJson } from "../../base/json/codec.js";
import { isObject, type JsonObject, objectAt } from "../../base/json/value.js";
import { usageProblem } from "../../base/report/problem.js";
import { parseAssignment } from "../../base/schema/arguments/assignment.js";
import { didYouMean } from "../../base/text/suggest.js";

export interface ClientFlags {
  meta?: string[];
  capability?: string[];
}

const CAPABILITIES = ["roots", "sampling", "elicitation", "tasks", "extensions", "experimental"];

/** A key is taken whole, since those of `_meta` have dots in them. */
export function metaFrom({ meta }: ClientFlags): JsonObject | undefined {
  return meta && Object.fromEntries(meta.map(parseAssignment).map(({ key, text, json = text }) => [key, json]));
}

/** A name with a slash is an extension's. */
export function capabilitiesFrom({ capability = [] }: ClientFlags): JsonObject {
  const declared: JsonObject = {};
  for (const word of capability) {
    const [name = "", written = "{}"] = word.split(/:?=(.*)/s);
    const settings = tryParseJson(written);
    if (!name.includes("/") && !CAPABILITIES.includes(name)) {
      const help = `${didYouMean(name, CAPABILITIES)} One of your own is an extension, as in com.example/feature.`;
      throw usageProblem(`"${name}" is not a client capability.`, help);
    }
    if (!isObject(settings)) {
      const help = `For example: --capability 'elicitation={"url":{}}'`;
      throw usageProblem(`The settings of the capability ${name} must be a JSON object.`, help);
    }
    const [key, added] = name.includes("/") ? ["extensions", { [name]: settings }] : [name, settings];
    declared[key] = { ...objectAt(declared, key), ...added };
  }
  return declared;
}
