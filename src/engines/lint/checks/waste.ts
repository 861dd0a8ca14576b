// Tokens that a definition costs in every request, and that tell the model nothing.
import { estimateTokenCount } from "tokenx";
import { stringifyJson } from "../../../base/json/codec.js";
import { entriesOf, isObject, type JsonObject, objectAt, textAt } from "../../../base/json/value.js";
import { documentOf } from "../../../base/schema/model/document.js";
import { showChoices, showValue } from "../../../base/schema/model/violation.js";
import { plural } from "../../../base/text/escape.js";
import { groupBy } from "../../../base/util/group-by.js";
import type { Hit } from "../rule.js";
import { sentencesOf } from "../safety/text.js";
import { DEFINITIONS, type SchemaNode } from "../schema-tree.js";
import { perServer, type Server, type Tool } from "../subjects.js";

/** Below this for the whole server, unused definitions are only a note. */
const MUCH = 1000;
const SHORTEST_REPEAT = 60;
const LEAST_SAVED = 100;

/** The entry of the root's `$defs` that holds a node, or "" for the rest of the schema. */
function holderOf({ steps, keywords }: SchemaNode): string {
  return DEFINITIONS.includes(keywords[0] ?? "") ? `${steps[1]}/${steps[2]}` : "";
}

function usedNodes({ input: { root, nodes } }: Tool): SchemaNode[] {
  if (nodes.every((node) => holderOf(node) === "")) return nodes;
  const document = documentOf(root);
  const holders = new Map(nodes.map((node) => [node.schema, holderOf(node)]));
  const members = groupBy(nodes, holderOf);
  const used = new Set([""]);
  for (const holder of used) {
    for (const { schema } of members.get(holder) ?? [])
      for (const target of document.targetsOf(schema)) if (isObject(target)) used.add(holders.get(target) ?? "");
  }
  return nodes.filter((node) => used.has(holderOf(node)));
}

function unusedIn(tool: Tool): { keyword: string; names: string[]; tokens: number }[] {
  const keywords = DEFINITIONS.filter((keyword) => tool.input.root[keyword] !== undefined);
  const used = new Set<JsonObject>(keywords.length > 0 ? usedNodes(tool).map(({ schema }) => schema) : []);
  return keywords.flatMap((keyword) => {
    const all = entriesOf(objectAt(tool.input.root, keyword) ?? {});
    const unused = all.filter(([, schema]) => isObject(schema) && !used.has(schema));
    const tokens = estimateTokenCount(stringifyJson(Object.fromEntries(unused)));
    return unused.length > 0 ? { keyword, names: unused.map(([name]) => name), tokens } : [];
  });
}

const unusedByTool = perServer(({ tools }) => {
  const byTool = new Map(tools.map((tool) => [tool, unusedIn(tool)]));
  return { byTool, total: [...byTool.values()].flat().reduce((sum, { tokens }) => sum + tokens, 0) };
});

export function unusedDefinitions(tool: Tool, server: Server): Hit[] {
  const { byTool, total } = unusedByTool(server);
  return (byTool.get(tool) ?? []).map(({ keyword, names, tokens }) => ({
    steps: ["inputSchema", keyword],
    detail: `Removing ${showChoices(names)} would save about ${tokens} tokens${total > tokens ? `, of ${total} in all tools` : ""}.`,
    level: total < MUCH ? "note" : undefined,
  }));
}

export function repeatedText({ tools, beforeCutting }: Server): Hit[] {
  const sentences = tools
    .flatMap((tool) => [
      tool.description,
      ...usedNodes(tool).flatMap(({ schema }) => textAt(schema, "description") ?? []),
    ])
    .flatMap((text) => (text.length < SHORTEST_REPEAT ? [] : sentencesOf(text)))
    .filter(({ length }) => length >= SHORTEST_REPEAT);
  const repeats = [...groupBy(sentences, (sentence) => sentence)]
    .filter(([, { length }]) => length > 2)
    .map(([sentence, { length }]) => ({ sentence, times: length, tokens: (length - 1) * estimateTokenCount(sentence) }))
    .sort((a, b) => b.tokens - a.tokens);
  const saved = repeats.reduce((sum, { tokens }) => sum + tokens, 0);
  const [worst] = repeats;
  if (!worst || saved < LEAST_SAVED) return [];
  const example = `${showValue(beforeCutting(worst.sentence))} comes ${worst.times} times`;
  const detail = `Saying ${plural(repeats.length, "sentence")} only once would save about ${saved} tokens: ${example}.`;
  return [{ steps: ["tools"], detail }];
}
