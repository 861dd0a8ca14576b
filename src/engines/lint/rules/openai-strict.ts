import { type Json, listAt, objectAt, textAt } from "../../../base/json/value.js";
import { requiredOf } from "../../../base/schema/model/resolve.js";
import { showChoices, showValue } from "../../../base/schema/model/violation.js";
import { eachNode, isOpenObject, listSentence } from "../checks/schemas.js";
import { type Hit, hitIf, rulesOf } from "../rule.js";
import { keywordsIn } from "../schema-tree.js";
import { SOURCES } from "../sources.js";
import type { Tool } from "../subjects.js";

const FORMATS = ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];
const KEYWORDS = ["allOf", "not", "if", "then", "else", "dependentRequired", "dependentSchemas"];

function characters(values: (Json | undefined)[]): number {
  return values.reduce<number>((sum, value) => sum + (typeof value === "string" ? value.length : 0), 0);
}

function oversize({ input: { nodes } }: Tool): Hit[] {
  const namesUnder = (keyword: string): string[] =>
    nodes.flatMap(({ schema }) => Object.keys(objectAt(schema, keyword) ?? {}));
  const properties = namesUnder("properties");
  const enums = nodes.map(({ schema }) => listAt(schema, "enum"));
  const texts = [...properties, ...namesUnder("$defs"), ...enums.flat(), ...nodes.map(({ schema }) => schema.const)];
  const largest = (sizes: number[]): number => sizes.reduce((a, b) => Math.max(a, b), 0);
  const measures: [number, most: number, what: string][] = [
    [properties.length, 5000, "properties"],
    [
      largest(nodes.map(({ keywords }) => keywords.filter((key) => key === "properties").length)),
      10,
      "levels of objects",
    ],
    [enums.flat().length, 1000, "enum values"],
    [characters(texts), 120_000, "characters of names and values"],
    [largest(enums.filter(({ length }) => length > 250).map(characters)), 15_000, "characters in one long enum"],
  ];
  return measures.flatMap(([size, most, what]) => hitIf(size > most, ["inputSchema"], `It has ${size} ${what}.`));
}

export const OPENAI_STRICT_RULES = rulesOf("openai-strict", [
  {
    id: "openai-strict/objects",
    level: "error",
    effect: "refused",
    statement: "In strict mode each object must be closed and require all its properties.",
    help: 'Set "additionalProperties": false, and make an optional property required and nullable.',
    source: SOURCES.openaiStrict,
    checkTool: ({ input }) =>
      eachNode(input.nodes, (schema) => {
        const required = new Set(requiredOf(schema));
        const optional = Object.keys(objectAt(schema, "properties") ?? {}).filter((name) => !required.has(name));
        return listSentence([
          isOpenObject(schema) && 'no "additionalProperties": false',
          optional.length > 0 && `the optional ${showChoices(optional)}`,
        ]);
      }),
  },
  {
    id: "openai-strict/keywords",
    level: "error",
    effect: "refused",
    statement: `Strict mode takes none of ${KEYWORDS.join(", ")}.`,
    help: "Write the alternatives out as anyOf.",
    source: SOURCES.openaiStrict,
    checkTool: ({ input }) => eachNode(input.nodes, (schema) => listSentence(keywordsIn(schema, KEYWORDS))),
  },
  {
    id: "openai-strict/format",
    level: "error",
    effect: "refused",
    statement: `Strict mode knows only the formats ${FORMATS.join(", ")}.`,
    help: "Leave the format out, and name it in the description.",
    source: SOURCES.openaiStrict,
    checkTool: ({ input }) =>
      eachNode(input.nodes, (schema) => {
        const format = textAt(schema, "format");
        return format !== undefined && !FORMATS.includes(format) && `The format is ${showValue(format)}.`;
      }),
  },
  {
    id: "openai-strict/size",
    level: "error",
    effect: "refused",
    statement:
      "Strict mode takes 5,000 properties, 10 levels, 1,000 enum values, 120,000 characters of names and values, and 15,000 in an enum of over 250 values.",
    help: "Split the tool, or take a plain string instead of a long enum.",
    source: SOURCES.openaiStrict,
    checkTool: oversize,
  },
]);
