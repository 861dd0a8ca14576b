import { stringifyJson } from "../../../../base/json/codec.js";
import { listAt, textAt, valueAt } from "../../../../base/json/value.js";
import { opencodeName } from "../../rules/opencode.js";
import { afterPrefix, type LiveHost, MADE_UP_KEY, PROMPT, since } from "../live-host.js";

const TURNED_OFF = "AUTOUPDATE MODELS_FETCH DEFAULT_PLUGINS LSP_DOWNLOAD PROJECT_CONFIG CLAUDE_CODE EXTERNAL_SKILLS";

export const opencode: LiveHost = {
  title: "opencode",
  command: "opencode",
  npmPackage: "opencode-ai",
  setUp: ({ modelUrl, serverName, server, startupTimeoutMs, timeoutMs }) => ({
    // With no title, it would ask the model for one.
    args: ["run", "--title", "lint", "-m", "stand-in/stand-in", PROMPT],
    env: {
      ...Object.fromEntries(TURNED_OFF.split(" ").map((feature) => [`OPENCODE_DISABLE_${feature}`, "1"])),
      // It installs its plugin package at each first start.
      npm_config_offline: "true",
    },
    files: {
      ".config/opencode/opencode.json": {
        share: "disabled",
        snapshot: false,
        provider: {
          "stand-in": {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: modelUrl, apiKey: MADE_UP_KEY },
            models: { "stand-in": { modalities: { input: ["text", "image"], output: ["text"] } } },
          },
        },
        mcp: {
          [serverName]: {
            ...("url" in server
              ? { type: "remote", url: server.url, oauth: false }
              : { type: "local", command: [server.command, ...server.args] }),
            // One limit serves for the start and for calls.
            timeout: Math.max(startupTimeoutMs, timeoutMs),
          },
        },
      },
    },
  }),
  toolsIn: (request) =>
    listAt(request, "tools").map((tool) => ({
      name: textAt(tool, "function", "name") ?? "",
      description: textAt(tool, "function", "description"),
      inputSchema: valueAt(tool, "function", "parameters"),
    })),
  bareName: ({ name }, serverName) => afterPrefix(name, opencodeName("", { name: serverName })),
  callEvents({ name }, args, id) {
    const call = { index: 0, id, type: "function", function: { name, arguments: stringifyJson(args) } };
    return [
      { id, choices: [{ index: 0, delta: { role: "assistant", tool_calls: [call] }, finish_reason: "tool_calls" }] },
    ];
  },
  replyIn: (request) => since(listAt(request, "messages"), (message) => textAt(message, "role") === "assistant"),
};
