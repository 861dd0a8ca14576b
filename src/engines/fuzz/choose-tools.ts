import { type JsonObject, objectAt, textAt } from "../../base/json/value.js";
import { advice, option } from "../../base/report/advice.js";
import { usageProblem } from "../../base/report/problem.js";
import { buildArguments } from "../../base/schema/arguments/arguments.js";
import { parseAssignment } from "../../base/schema/arguments/assignment.js";
import { alternativesOf, propertiesOf } from "../../base/schema/model/resolve.js";
import { shellLine } from "../../base/text/shell.js";
import { didYouMean } from "../../base/text/suggest.js";
import { allowlist, refuseUnmatched } from "../../services/config/allowlist.js";
import { toolsToAllow } from "../../services/config/tools-to-allow.js";
import type { FuzzOptions } from "./options.js";

export interface ChosenTool {
  name: string;
  inputSchema: JsonObject;
  /** The parameters that the user gave real values for. */
  fixed: JsonObject;
}

/** The tools that the user allows. Whatever the user wrote that applies to no tool is an error. */
export function chooseTools(listed: JsonObject[], options: FuzzOptions): ChosenTool[] {
  const { allowTools = [], toolArguments = {}, fixedPairs = [] } = options;
  const names = [...new Set(listed.flatMap((tool) => textAt(tool, "name") ?? []))];
  if (names.length === 0) throw usageProblem("The server lists no tools, so there is nothing to fuzz.");
  if (allowTools.length === 0) {
    throw usageProblem(
      advice`Nothing was called: fuzz calls only the tools that {allowTools} names.`,
      whatToPass(listed),
    );
  }
  refuseUnmatched(allowTools, names);
  const tools = names.filter(allowlist(allowTools)).map((name) => {
    const definition = listed.find((tool) => tool.name === name);
    const inputSchema = objectAt(definition, "inputSchema") ?? { type: "object" };
    return { name, inputSchema, fixed: objectAt(toolArguments, name) ?? {} };
  });
  for (const word of fixedPairs) fix(word, tools);
  return tools;
}

function whatToPass(listed: JsonObject[]): string {
  const { readOnly, others } = toolsToAllow(listed);
  const flag = (names: string[]): string => option("allowTools", shellLine([names.join(",")]));
  return [
    "Each tool is called hundreds of times, so allow only tools for which that is safe.",
    readOnly.length > 0 && `These claim to be read-only: ${flag(readOnly)}`,
    others.length > 0 && `These may have side effects: ${flag(others)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

function fix(word: string, tools: ChosenTool[]): void {
  const [, toolName, pair = word] = /^([^=]+):([^=:]+:?=.*)$/s.exec(word) ?? [];
  const { key } = parseAssignment(pair);
  const meant = tools.filter(({ name }) => toolName === undefined || name === toolName);
  if (meant.length === 0) throw usageProblem(advice`{arg} names the tool "${toolName}", which is not being fuzzed.`);
  const takers = toolName === undefined ? meant.filter((tool) => parametersOf(tool).includes(key)) : meant;
  if (takers.length === 0) {
    const known = [...new Set(meant.flatMap(parametersOf))];
    throw usageProblem(`No allowed tool has the parameter "${key}".`, didYouMean(key, known, "They have"));
  }
  for (const tool of takers) {
    const built = buildArguments([pair], tool.inputSchema, tool.fixed);
    if (!parametersOf(tool).includes(key) && built.warnings[0]) {
      const help = didYouMean(key, parametersOf(tool), "It has");
      throw usageProblem(`"${tool.name}" has no parameter "${key}".`, help);
    }
    tool.fixed = built.arguments;
  }
}

function parametersOf({ inputSchema }: ChosenTool): string[] {
  return alternativesOf(inputSchema, inputSchema).flatMap((form) => [...propertiesOf(form).keys()]);
}
