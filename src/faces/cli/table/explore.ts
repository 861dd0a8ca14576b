import { port } from "../../terminal/flag-values.js";
import { CLIENT, CONNECTION, FINDINGS, HOST, own, SERVER, without } from "../options.js";
import type { CommandSpec } from "./spec.js";

const WITH_ARGUMENTS = own(["--arguments <json>", "arguments"], ["--force", "force"]);

export const EXPLORE: CommandSpec[] = [
  {
    name: "inspect",
    group: "explore",
    options: [FINDINGS, SERVER, CONNECTION, CLIENT],
    examples: ["inspect -- node server.js", "inspect --url http://127.0.0.1:3000/mcp", "inspect --server github"],
    load: async () => (await import("../commands/inspect.js")).inspectCommand,
  },
  {
    name: "call",
    group: "explore",
    arguments: "<tool> [key=value...]",
    options: [WITH_ARGUMENTS, FINDINGS, SERVER, CONNECTION, CLIENT],
    examples: [
      "call get_weather city=Seoul -- mcp-workbench-demo",
      `call get_weather '{"city":"Seoul"}' -- mcp-workbench-demo`,
    ],
    load: async () => (await import("../commands/invoke.js")).callCommand,
  },
  {
    name: "read",
    group: "explore",
    arguments: "<uri> [key=value...]",
    options: [FINDINGS, SERVER, CONNECTION, CLIENT],
    examples: [
      "read note://welcome -- mcp-workbench-demo",
      "read 'note://notes/{id}' id=1 --url http://127.0.0.1:3000/mcp",
    ],
    load: async () => (await import("../commands/invoke.js")).readCommand,
  },
  {
    name: "prompt",
    group: "explore",
    arguments: "<name> [key=value...]",
    options: [WITH_ARGUMENTS, FINDINGS, SERVER, CONNECTION, CLIENT],
    examples: ["prompt greet name=World style=formal -- mcp-workbench-demo"],
    load: async () => (await import("../commands/invoke.js")).promptCommand,
  },
  {
    name: "shell",
    group: "explore",
    options: [own(["--bail", "shellBail"]), FINDINGS, SERVER, CONNECTION, CLIENT],
    examples: ["shell -- node server.js", "shell --url http://127.0.0.1:3000/mcp"],
    load: async () => (await import("../commands/shell.js")).shellCommand,
  },
  {
    name: "ui",
    group: "explore",
    options: [
      own(["--port <port>", "uiPort", port], ["--no-open", "noOpen"]),
      SERVER,
      without(CONNECTION, "--strict"),
      without(HOST, "--log-level"),
    ],
    examples: ["ui", "ui -- node server.js", "ui --url http://127.0.0.1:3000/mcp"],
    load: async () => (await import("../commands/ui.js")).uiCommand,
  },
];
