import { listAt, textAt, valueAt } from "../../../../base/json/value.js";
import { geminiName } from "../../rules/gemini.js";
import { afterPrefix, type LiveHost, MADE_UP_KEY, PROMPT, since } from "../live-host.js";

export const gemini: LiveHost = {
  title: "Gemini CLI",
  command: "gemini",
  npmPackage: "@google/gemini-cli",
  setUp: ({ home, modelUrl, serverName, server, startupTimeoutMs, timeoutMs }) => ({
    args: ["-m", "gemini-2.5-flash", "-p", PROMPT],
    env: {
      GEMINI_CLI_HOME: home,
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      GEMINI_API_KEY: MADE_UP_KEY,
      GEMINI_FORCE_FILE_STORAGE: "true",
      GEMINI_CLI_NO_RELAUNCH: "true",
    },
    files: {
      // It loads the first of these that it finds on the way up from its folder.
      ".env": "",
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        model: { disableLoopDetection: true },
        context: { memoryBoundaryMarkers: [] },
        mcpServers: {
          [serverName]: {
            ...("url" in server ? { url: server.url, type: server.isSse ? "sse" : "http" } : server),
            trust: true,
            // One limit serves for the start and for calls.
            timeout: Math.max(startupTimeoutMs, timeoutMs),
          },
        },
      },
    },
  }),
  toolsIn: (request) =>
    listAt(request, "tools")
      .flatMap((entry) => listAt(entry, "functionDeclarations"))
      .map((tool) => ({
        name: textAt(tool, "name") ?? "",
        description: textAt(tool, "description"),
        inputSchema: valueAt(tool, "parametersJsonSchema"),
      })),
  // A long name loses its middle, which may be part of the prefix.
  bareName: ({ name }, serverName) =>
    afterPrefix(name, geminiName("", { name: serverName })) ?? (name.startsWith("mcp_") ? name : undefined),
  callEvents: ({ name }, args, id) => [
    {
      candidates: [{ content: { role: "model", parts: [{ functionCall: { id, name, args } }] }, finishReason: "STOP" }],
    },
  ],
  replyIn: (request) => since(listAt(request, "contents"), (content) => textAt(content, "role") === "model"),
};
