import { estimateTokenCount } from "tokenx";
import { stringifyJson } from "../../base/json/codec.js";
import { type JsonObject, textAt } from "../../base/json/value.js";
import type { Finding } from "../../base/report/finding.js";
import { MASK } from "../../base/secrets/redact.js";
import type { Contract } from "../contract/contract.js";
import { type SchemaTree, treeOf } from "./schema-tree.js";

/** A tool, with the data that many rules need computed once. */
export interface Tool {
  definition: JsonObject;
  name: string;
  /** Empty if it has none. */
  description: string;
  input: SchemaTree;
  output: SchemaTree;
  tokens: number;
}

export interface Server {
  /** As a user's host knows it. */
  name: string;
  /** The user did not give the name, so it was made from the server's own. */
  isNameGuessed: boolean;
  /** Absent if the contract does not say. */
  protocolVersion?: string;
  instructions: string;
  tools: Tool[];
  /** For its prompts and resources. */
  contract: Contract;
  tokens: number;
  /** The other servers of the user's host, if they are known. */
  neighbours: Server[];
  /** A tool's name in each host that changes it. */
  namesInHosts(tool: Tool): { host: string; name: string }[];
  /** What the wire rules noticed, if the server was live. */
  wireFindings: Finding[];
  maxTokens?: number;
  patternMs: number;
  /** Masks text before a host's cut or rewrite, since half a secret could not be masked. Used only for display. */
  beforeCutting<T>(value: T): T;
}

export function toolOf(definition: JsonObject): Tool {
  return {
    definition,
    name: nameOf(definition),
    description: textAt(definition, "description") ?? "",
    input: treeOf(definition, "inputSchema"),
    output: treeOf(definition, "outputSchema"),
    tokens: estimateTokenCount(stringifyJson(shownToModel(definition))),
  };
}

/** The brackets of a mask in a snapshot are ours, and no fault of the name. */
export function nameOf(definition: JsonObject): string {
  return String(definition.name).replaceAll(MASK, "REDACTED");
}

/** The parts of a definition that hosts pass on to a model. */
export function shownToModel({ name, description, inputSchema }: JsonObject): JsonObject {
  return { name, description, inputSchema };
}

export function totalTokens(tools: Tool[], instructions: string): number {
  return tools.reduce((sum, { tokens }) => sum + tokens, estimateTokenCount(instructions));
}

/** Computes something once for each server. */
export function perServer<T>(compute: (server: Server) => T): (server: Server) => T {
  const known = new WeakMap<Server, T>();
  return (server) => {
    if (!known.has(server)) known.set(server, compute(server));
    return known.get(server) as T;
  };
}

/** Finds, for a tool, another that has the same key. */
export function duplicateFinder(
  keyOf: (tool: Tool, server: Server) => string,
): (tool: Tool, server: Server) => Tool | undefined {
  const twinsIn = perServer((server) => {
    const [firsts, twins] = [new Map<string, Tool>(), new Map<Tool, Tool>()];
    for (const tool of server.tools) {
      const key = keyOf(tool, server);
      const first = firsts.get(key);
      if (first) twins.set(tool, first).set(first, tool);
      else firsts.set(key, tool);
    }
    return twins;
  });
  return (tool, server) => twinsIn(server).get(tool);
}
