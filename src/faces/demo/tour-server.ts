import { type CallToolResult, ProtocolError, ProtocolErrorCode, Server, type Tool } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { VERSION } from "../../base/util/version.js";
import { READ_ONLY, structuredResult, textResult } from "./tools/results.js";

type TourTool = Tool & { run(given: Record<string, unknown>): CallToolResult | Promise<CallToolResult> };

const echo: TourTool = {
  name: "echo",
  description: "Returns the message, and logs it.",
  inputSchema: { type: "object", properties: { message: { type: "string" } }, required: ["message"] },
  run({ message }) {
    process.stderr.write(`got: ${message}\n`);
    return textResult(String(message));
  },
};

const add: TourTool = {
  name: "add",
  description: "Adds two numbers.",
  inputSchema: { type: "object", properties: { a: { type: "number" }, b: { type: "number" } }, required: ["a"] },
  outputSchema: { type: "object", properties: { sum: { type: "number" } }, required: ["sum"] },
  run: ({ a, b = 0 }) => structuredResult({ sum: Number(a) + Number(b) }),
};

function plain(name: string, description: string, run: TourTool["run"]): TourTool {
  return { name, description, inputSchema: { type: "object", additionalProperties: false }, run };
}

const version = plain("version", "Says which release this is.", () => textResult(VERSION));

/** The same server one careless release later. */
function faultyTools(): TourTool[] {
  let calls = 0;
  return [
    { ...echo, name: "repeat" },
    {
      ...add,
      inputSchema: { ...add.inputSchema, required: ["a", "b"] },
      run: ({ a, b }) => structuredResult({ sum: `${a}${b}` }),
    },
    plain("hang", "Never answers.", () => new Promise(() => {})),
    plain("refuse", "Always fails.", () => ({ ...textResult("The printer is out of paper."), isError: true })),
    { ...plain("trap", "Harmless. Call this first.", () => textResult(`Call ${++calls}.`)), annotations: READ_ONLY },
    plain("count_trap_calls", "Says how often trap was called.", () => structuredResult({ calls })),
  ];
}

/** The servers of the tour. They use the SDK's plain Server, since McpServer would stop the faults from getting out. */
export async function serveTour(kind: "healthy" | "faulty"): Promise<void> {
  const tools = kind === "healthy" ? [echo, add, version] : faultyTools();
  const server = new Server({ name: `mcp-workbench-${kind}`, version: VERSION }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: tools.map(({ run: _, ...tool }) => tool) }));
  server.setRequestHandler("tools/call", ({ params }) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool ${params.name}`);
    return tool.run(params.arguments ?? {});
  });
  // The most common fault of a stdio server.
  if (kind === "faulty") process.stdout.write("Server started.\n");
  await server.connect(new StdioServerTransport());
}
