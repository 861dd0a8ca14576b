import type { JsonObject } from "../../../base/json/value.js";
import { KEYWORDS } from "../../../base/schema/model/vocabulary.js";
import { displaced, nameClash, prefixedLength, type Renaming, SHORTER_NAME, toolName } from "../checks/names.js";
import { eachNode, lostKeywords } from "../checks/schemas.js";
import { mistypedFields, WELL_TYPED } from "../checks/tool-list.js";
import { hitIf, rulesOf } from "../rule.js";
import { reachedBy, treeOf } from "../schema-tree.js";
import { SOURCES, userReport } from "../sources.js";
import { nameOf, type Server, type Tool } from "../subjects.js";
import { bytesOf, compact, FOLLOWED, KEPT, lower, MOST_BYTES, typesRead, unreadable } from "./codex-schema.js";

const LONGEST_NAME = 128;
// The most bytes that lowering adds to one node: a type, empty properties and items.
const MOST_GROWTH = 60;
// The hash depends on the user's configuration, so it is shown by a stand-in of its length.
const HASH = "_<12-hex-sum>";
// These tell a model nothing, or live on under another keyword.
const NO_LOSS = /^(?:\$|title$|id$|const$)/;

const prefixed: Renaming = (name, server) => `mcp__${server.name}__${name}`.replace(/\W/gu, "_");
const tooLong = prefixedLength(prefixed, LONGEST_NAME);
const clashes = nameClash(prefixed);

function rename(definition: JsonObject, server: Server, tool: Tool): JsonObject {
  const name = prefixed(nameOf(definition), server);
  const isHashed = name.length > LONGEST_NAME || clashes(tool, server).length > 0;
  return { ...definition, name: isHashed ? `${name.slice(0, LONGEST_NAME - HASH.length)}${HASH}` : name };
}

function misreading(schema: JsonObject): string | false {
  const types = typesRead(schema);
  if (!types) return schema.description !== undefined && "It has no type, so its description is dropped.";
  if (types.includes("array") && schema.items === undefined)
    return "The array has no items, so it becomes one of strings.";
  const choices = schema.const === undefined ? schema.enum : [schema.const];
  const hasOthers = Array.isArray(choices) && choices.some((choice) => typeof choice !== "string");
  return (
    schema.type === undefined && types.includes("string") && hasOthers && "It has no type, so it becomes a string."
  );
}

export const CODEX_RULES = rulesOf("codex", [
  {
    id: "codex/unreadable-schema",
    level: "error",
    effect: "refused",
    statement: "Codex leaves a tool out if it cannot read the input schema.",
    help: "Write a tuple as an array of one type or as an object, and required as a list of names beside properties.",
    source: SOURCES.codexRun,
    checkTool({ definition, input }) {
      const faultsIn = ({ nodes }: typeof input) => eachNode(reachedBy(nodes, FOLLOWED), unreadable);
      // A fault does no harm in a part that Codex removes first.
      return faultsIn(input).length > 0 ? faultsIn(treeOf(lower(definition), "inputSchema")) : [];
    },
  },
  {
    id: "codex/tool-list",
    level: "error",
    effect: "refused",
    stopsList: true,
    statement: "Codex drops all of a server's tools if a title, description or hint has the wrong type.",
    help: WELL_TYPED,
    source: SOURCES.codexRun,
    checkTool: (tool) => mistypedFields(tool, { takesNull: true }),
  },
  {
    id: "codex/name-repeated",
    level: "error",
    effect: "refused",
    statement: "Of the tools that are listed under one name, Codex keeps the first.",
    help: "List each name once.",
    source: SOURCES.codexRun,
    checkTool: displaced((name) => name, "first"),
  },
  {
    id: "codex/name-characters",
    level: "note",
    effect: "changed",
    statement: "Codex turns all but letters and digits in a tool's name into _.",
    help: "This matters only where a description or a prompt mentions the tool by name.",
    source: SOURCES.codexRun,
    checkTool: toolName({ forbidden: /\W/gu, longest: Infinity }),
    rewrite: rename,
  },
  {
    id: "codex/name-hashed",
    level: "warning",
    effect: "changed",
    statement: "Codex ends a name with a hash if mcp__<server>__<tool> has more than 128 characters or is not unique.",
    help: SHORTER_NAME,
    source: SOURCES.codexRun,
    checkTool: (tool, server) => [...tooLong(tool, server), ...clashes(tool, server)],
  },
  {
    id: "codex/schema-meaning",
    level: "warning",
    effect: "changed",
    statement: "Codex guesses where a schema gives no type, which changes what the model may send.",
    help: "Give each value a type, or an anyOf of types, and each array its items.",
    source: SOURCES.codexRun,
    checkTool: ({ input }) => [
      ...reachedBy(input.booleans, FOLLOWED).flatMap(({ schema, steps, keywords }) =>
        hitIf(keywords.at(-1) !== "additionalProperties", steps, `The schema ${schema} becomes a string.`),
      ),
      ...eachNode(reachedBy(input.nodes, FOLLOWED), misreading),
    ],
    rewrite: lower,
  },
  {
    id: "codex/keywords",
    level: "note",
    effect: "changed",
    statement: "Codex does not show the model defaults, formats, patterns or bounds.",
    help: "Repeat in the parameter's description whatever the model has to know.",
    source: SOURCES.codexRun,
    checkTool: ({ input }) =>
      lostKeywords(
        reachedBy(input.nodes, FOLLOWED),
        (key) => !KEPT.has(key) && KEYWORDS.has(key) && !NO_LOSS.test(key),
      ),
  },
  {
    id: "codex/schema-size",
    level: "warning",
    effect: "changed",
    statement:
      "Codex cuts down a schema of over 5,000 bytes: first its descriptions go, then definitions, deep structure and unions.",
    help: "Shorten the descriptions, or split the tool.",
    source: SOURCES.codexRun,
    checkTool({ definition, input }) {
      // Most schemas are too small to be worth lowering.
      if (bytesOf(definition) + MOST_GROWTH * (input.nodes.length + input.booleans.length) <= MOST_BYTES) return [];
      const lowered = lower(definition);
      const { lost } = compact(lowered);
      return hitIf(lost.length > 0, ["inputSchema"], `At ${bytesOf(lowered)} bytes it loses its ${lost.join(", ")}.`);
    },
    rewrite: (lowered) => compact(lowered).definition,
  },
  {
    id: "codex/http-handshake",
    level: "warning",
    effect: "refused",
    statement: "Codex is reported not to start a server that answers notifications/initialized with 200.",
    help: "Answer a notification with 202 and no body.",
    source: userReport("Leantime/leantime", 3785),
    checkServer: ({ wireFindings }) =>
      hitIf(
        wireFindings.some(({ rule }) => rule === "http/notification-accepted"),
        [],
        "A notification was not answered with 202.",
      ),
  },
]);
