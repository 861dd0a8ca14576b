// A dependency-free server with as many tools as its argument says.
import { randomBytes } from "node:crypto";
import { createInterface } from "node:readline";

const tools = Array.from({ length: Number(process.argv[2] ?? 3) }, (_, index) => ({
  name: `echo_${index}`,
  description: `Repeats a message a number of times. This is copy ${index} of the tool.`,
  inputSchema: {
    type: "object",
    properties: {
      message: { type: "string", description: "What to repeat.", maxLength: 200 },
      // A second argument narrows this, which breaks every tool.
      times: { type: "integer", description: "How often.", minimum: 1, maximum: Number(process.argv[3] ?? 10) },
    },
    required: ["message"],
  },
  annotations: { readOnlyHint: true },
}));

function echo({ message, times = 1 } = {}) {
  const isValid =
    typeof message === "string" && [...message].length <= 200 && Number.isInteger(times) && times >= 1 && times <= 10;
  return {
    content: [{ type: "text", text: isValid ? message.repeat(times) : "Invalid arguments." }],
    isError: !isValid,
  };
}

function issueToken() {
  const token = randomBytes(20).toString("hex");
  return { content: [{ type: "text", text: `Keep ${token} safe.` }], structuredContent: { access_token: token } };
}

const handlers = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "bench", version: "1" },
  }),
  ping: () => ({}),
  "tools/list": () => ({ tools }),
  "tools/call": (params) => (process.argv[4] === "issues-tokens" ? issueToken() : echo(params.arguments)),
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const outcome = handlers[method]
    ? { result: handlers[method](params) }
    : { error: { code: -32601, message: "Method not found" } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...outcome })}\n`);
});
