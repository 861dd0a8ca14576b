import { lintServer } from "../../src/engines/lint/lint.js";
import { scratch } from "../support/scratch.js";
import { kitServer } from "../support/servers.js";

let serial = 0;

/** A tool that no rule objects to, with `changes` laid over it. */
export function tool(changes: object = {}) {
  const number = ++serial;
  return {
    name: `tool_${number}`,
    description: `Does thing ${number}.`,
    annotations: { readOnlyHint: true },
    inputSchema: { type: "object", properties: {}, additionalProperties: false },
    ...changes,
  };
}

/** The changes that give a tool the one required parameter `p`. */
export function taking(schema: unknown, root: object = {}) {
  const p = typeof schema === "object" ? { description: "A value.", ...schema } : schema;
  return { inputSchema: { type: "object", properties: { p }, required: ["p"], additionalProperties: false, ...root } };
}

/** The command line of a server that lists these tools, and ends if one is called. */
export function serverOf(
  tools: object[],
  { name = "kit", instructions = undefined as string | undefined, start = "" } = {},
) {
  const file = scratch().write("tools.json", JSON.stringify(tools));
  const self = JSON.stringify({ serverInfo: { name, version: "1" }, capabilities: { tools: {} }, instructions });
  return kitServer(`${start}
    serve({ handlers: {
      initialize: ({ protocolVersion }) => ({ protocolVersion, ...${self} }),
      "tools/list": () => ({ tools: JSON.parse(fs.readFileSync(${JSON.stringify(file)}, "utf8")) }),
      "tools/call": () => process.exit(9),
    } });`);
}

export function lint([command, ...args]: string[], options = {}) {
  return lintServer({ command, args }, { protocolVersion: "legacy", ...options });
}
