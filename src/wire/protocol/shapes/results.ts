import { textAt } from "../../../base/json/value.js";
import { META } from "../messages.js";
import { LISTS, type ListName } from "../methods.js";
import { annotations, listed, meta, named, role } from "./common.js";
import { promptBlock, resource, resourceContents } from "./content.js";
import { discoverResult, implementation, initializeResult } from "./opening.js";
import {
  all,
  flag,
  formatted,
  ifObject,
  integer,
  isInteger,
  listOf,
  object,
  oneOf,
  required,
  type Shape,
  satisfying,
  text,
  under,
} from "./shape.js";
import { skill } from "./skill.js";
import { uriTemplateFault } from "./syntax.js";
import { tool, toolResult } from "./tool.js";

const template = object({
  ...listed,
  uriTemplate: required(formatted(uriTemplateFault)),
  mimeType: text,
  annotations,
});

const title = { shape: text, since: "2025-06-18", isUnread: true } as const;
const prompt = object({ ...listed, arguments: listOf(object({ ...named, title, description: text, required: flag })) });

const promptResult = object({
  description: text,
  messages: required(listOf(object({ role: required(role), content: required(promptBlock) }))),
});

const MOST_COMPLETIONS = 100;
const fewEnough = under("completion/max-100", (values, walk) => {
  if (Array.isArray(values) && values.length > MOST_COMPLETIONS) walk.fault(`has ${values.length} entries`);
});

const completionResult = object({
  completion: required(object({ values: required(all(listOf(text), fewEnough)), total: integer, hasMore: flag })),
});

const ttl = satisfying("an integer of 0 or more", (value) => isInteger(value) && Number(value) >= 0);

const cacheable = object({
  ttlMs: required(under("caching/ttl-non-negative", ttl), "caching/hints-present"),
  cacheScope: required(under("caching/scope-value", oneOf("public", "private")), "caching/hints-present"),
});

function page(name: ListName, entry: Shape): [string, Shape] {
  const { method, key, shapeRule } = LISTS[name];
  // An entry that has no usable name or URI gets one finding, from the list rules.
  const addressable: Shape = (value, walk) => {
    if (textAt(value, key) !== undefined) entry(value, walk);
  };
  const nextCursor = { shape: text, rule: "pagination/cursor-string" } as const;
  return [method, under(shapeRule, all(object({ [name]: required(listOf(addressable)), nextCursor }), cacheable))];
}

/** The final result of each method. */
export const RESULTS = new Map<string, Shape>([
  ["initialize", under("lifecycle/initialize-result", initializeResult)],
  ["server/discover", under("discover/result-shape", all(discoverResult, cacheable))],
  page("tools", tool),
  page("resources", resource),
  page("resourceTemplates", template),
  page("prompts", prompt),
  ["tools/call", under("tools/result-shape", toolResult)],
  [
    "resources/read",
    under("resources/read-shape", all(object({ contents: required(listOf(resourceContents)) }), cacheable)),
  ],
  [
    "skills/list",
    under("skills/result-shape", all(object({ skills: required(listOf(skill)), nextCursor: text }), cacheable)),
  ],
  ["skills/get", under("skills/result-shape", all(object({ skill: required(skill) }), cacheable))],
  ["resources/directory/read", under("skills/result-shape", object({ resources: required(listOf(resource)) }))],
  ["prompts/get", under("prompts/get-shape", promptResult)],
  ["completion/complete", under("completion/result-shape", completionResult)],
]);

/** What holds for the result of any method. */
export const anyResult = object({
  resultType: required(text, "jsonrpc/result-type"),
  _meta: all(meta, ifObject(object({ [META.serverInfo]: { shape: implementation, rule: "discover/server-info" } }))),
});
