import { parseJsonDocument, readJsonDocument } from "../../../base/files/json-document.js";
import { stringifyJson } from "../../../base/json/codec.js";
import type { JsonObject } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import { didYouMean } from "../../../base/text/suggest.js";
import { readProbeSuite } from "../../../engines/suite/compat/probe/suite.js";
import type { Suite } from "../../../engines/suite/model.js";

export const PROBED_LISTS = ["tools", "resources", "prompts"] as const;

const PACK_PREFIXES = new Map([
  ["builtin", "conformance:mcp."],
  ["default", "pack:"],
]);

const TOOL = {
  type: "object",
  required: ["name", "inputSchema"],
  properties: {
    name: { type: "string", minLength: 1 },
    inputSchema: { type: "object" },
    description: { type: "string" },
  },
};

export function loadProbeSuite(file: string, redactor: Redactor): Suite {
  return readProbeSuite(readJsonDocument(file), { redactor, acceptsToolErrors: true });
}

/** One scenario for each list, skipped unless the server declares it. */
export function listScenarios(prefix: string): JsonObject[] {
  return PROBED_LISTS.map((list) => {
    const entries = { type: "array", items: list === "tools" ? TOOL : undefined };
    const schema = { type: "object", required: [list], properties: { [list]: entries } };
    return {
      name: `${prefix}${list}_list`,
      skip_unless_any_capability: [list],
      steps: [{ send: { method: `${list}/list`, params: {} }, expect: { result_schema: schema } }],
    };
  });
}

export function packSuite(pack: string, server: JsonObject): Suite {
  const prefix = PACK_PREFIXES.get(pack);
  if (prefix === undefined)
    throw usageProblem(`There is no pack "${pack}".`, didYouMean(pack, [...PACK_PREFIXES.keys()], "The packs are"));
  const text = stringifyJson({ version: 3, server, scenarios: listScenarios(prefix) }, 2);
  return readProbeSuite(parseJsonDocument(text, "conformance"), { acceptsToolErrors: true });
}
