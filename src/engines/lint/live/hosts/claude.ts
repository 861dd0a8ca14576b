import { join } from "node:path";
import { stringifyJson } from "../../../../base/json/codec.js";
import { listAt, textAt, valueAt } from "../../../../base/json/value.js";
import { claudeCodeName } from "../../rules/claude.js";
import { afterPrefix, type LiveHost, MADE_UP_KEY, PROMPT, since } from "../live-host.js";

export const claude: LiveHost = {
  title: "Claude Code",
  command: "claude",
  npmPackage: "@anthropic-ai/claude-code",
  setUp: ({ home, modelUrl, serverName, server, startupTimeoutMs, timeoutMs }) => ({
    // --bare keeps it from the keychain, hooks, plugins and CLAUDE.md.
    args: [
      ...["-p", PROMPT, "--bare", "--setting-sources", "user"],
      ...["--strict-mcp-config", "--mcp-config", join(home, "mcp.json")],
      ...["--allowedTools", `${claudeCodeName("", { name: serverName })}*`],
    ],
    env: {
      CLAUDE_CONFIG_DIR: join(home, ".claude"),
      CLAUDE_CODE_TMPDIR: home,
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: MADE_UP_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      ENABLE_TOOL_SEARCH: "false",
      // Or it may ask the model before a slow server has started.
      MCP_CONNECTION_NONBLOCKING: "false",
      MCP_CONNECT_TIMEOUT_MS: String(startupTimeoutMs),
      MCP_TIMEOUT: String(startupTimeoutMs),
      MCP_TOOL_TIMEOUT: String(timeoutMs),
    },
    files: {
      "mcp.json": {
        mcpServers: {
          [serverName]: "url" in server ? { type: server.isSse ? "sse" : "http", url: server.url } : server,
        },
      },
    },
  }),
  toolsIn: (request) =>
    listAt(request, "tools").map((tool) => ({
      name: textAt(tool, "name") ?? "",
      description: textAt(tool, "description"),
      inputSchema: valueAt(tool, "input_schema"),
    })),
  bareName: ({ name }, serverName) => afterPrefix(name, claudeCodeName("", { name: serverName })),
  callEvents: ({ name }, args, id) => [
    { type: "message_start", message: { id, role: "assistant", model: "stand-in", content: [], usage: {} } },
    { type: "content_block_start", index: 0, content_block: { type: "tool_use", id, name, input: {} } },
    { type: "content_block_delta", index: 0, delta: { type: "input_json_delta", partial_json: stringifyJson(args) } },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 1 } },
    { type: "message_stop" },
  ],
  replyIn: (request) =>
    since(listAt(request, "messages"), (message) => textAt(message, "role") === "assistant")
      .flatMap((message) => listAt(message, "content"))
      .filter((block) => textAt(block, "type") === "tool_result"),
};
