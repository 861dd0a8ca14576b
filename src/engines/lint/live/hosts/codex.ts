import { join } from "node:path";
import { stringify } from "smol-toml";
import { stringifyJson } from "../../../../base/json/codec.js";
import { listAt, textAt, valueAt } from "../../../../base/json/value.js";
import { type LiveHost, MADE_UP_KEY, PROMPT, since } from "../live-host.js";

export const codex: LiveHost = {
  title: "Codex",
  command: "codex",
  npmPackage: "@openai/codex",
  setUp: ({ home, modelUrl, serverName, server, startupTimeoutMs, timeoutMs }) => ({
    args: ["exec", "--skip-git-repo-check", PROMPT],
    env: { CODEX_HOME: join(home, ".codex"), STAND_IN_KEY: MADE_UP_KEY },
    files: {
      ".codex/config.toml": stringify({
        // A model that Codex knows has to search for the tools with one of Codex's own. Any other is given them all.
        model: "stand-in",
        model_provider: "stand-in",
        model_providers: {
          "stand-in": { name: "stand-in", base_url: modelUrl, env_key: "STAND_IN_KEY", wire_api: "responses" },
        },
        check_for_update_on_startup: false,
        analytics: { enabled: false },
        feedback: { enabled: false },
        features: { plugins: false, shell_snapshot: false },
        cli_auth_credentials_store: "file",
        mcp_oauth_credentials_store: "file",
        project_root_markers: [],
        mcp_servers: {
          [serverName]: {
            ...("url" in server ? { url: server.url } : server),
            required: true,
            default_tools_approval_mode: "approve",
            startup_timeout_sec: startupTimeoutMs / 1000,
            tool_timeout_sec: timeoutMs / 1000,
          },
        },
      }),
    },
  }),
  toolsIn: (request) =>
    listAt(request, "tools").flatMap((entry) => {
      const namespace = textAt(entry, "type") === "namespace" ? textAt(entry, "name") : undefined;
      return (namespace === undefined ? [entry] : listAt(entry, "tools")).map((tool) => ({
        namespace,
        name: textAt(tool, "name") ?? "",
        description: textAt(tool, "description"),
        inputSchema: valueAt(tool, "parameters"),
      }));
    }),
  // Older versions put the prefix in the name.
  bareName: ({ namespace, name }) => (namespace?.startsWith("mcp__") ? name : /^mcp__.+?__(.*)/.exec(name)?.[1]),
  callEvents: ({ namespace, name }, args, id) => [
    { type: "response.created", response: { id } },
    {
      type: "response.output_item.done",
      item: { type: "function_call", call_id: id, namespace, name, arguments: stringifyJson(args) },
    },
    { type: "response.completed", response: { id } },
  ],
  replyIn: (request) => since(listAt(request, "input"), (item) => textAt(item, "type") === "function_call"),
};
