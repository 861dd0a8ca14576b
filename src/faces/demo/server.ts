import {
  type JSONRPCRequest,
  type McpServer,
  type ProtocolEra,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { VERSION } from "../../base/util/version.js";
import { StrictServer } from "../../services/serving/strict-server.js";
import { registerPrompts } from "./prompts.js";
import { registerResources } from "./resources.js";
import type { DemoState } from "./state.js";
import { hasMalformedInput, registerClientInputTools } from "./tools/client-input.js";
import { registerCountDown } from "./tools/count-down.js";
import { registerCountWords } from "./tools/count-words.js";
import { registerNoteTools } from "./tools/notes.js";
import { registerSwatch } from "./tools/swatch.js";
import { registerWeather } from "./tools/weather.js";

const INSTRUCTIONS =
  "A demo server for trying MCP clients. It touches no file and no network: the weather is made up, and notes " +
  "last until the server exits. Read note://welcome for a tour. list_roots, summarize and ask_name need a client " +
  "that offers roots, sampling and elicitation.";

export function createDemoServer(state: DemoState, era: ProtocolEra): McpServer {
  const tasks = new TasksExtension(state.tasks);
  const server = new StrictServer(
    era,
    { name: "mcp-workbench-demo", title: "MCP Workbench demo", version: VERSION },
    {
      instructions: INSTRUCTIONS,
      capabilities: {
        tools: { listChanged: false },
        prompts: { listChanged: false },
        resources: { listChanged: true, subscribe: true },
        logging: {},
      },
      extensions: era === "modern" ? [tasks] : [],
    },
    era === "modern" ? refuseMalformedInput : undefined,
  );
  registerWeather(server);
  registerNoteTools(server, state.notebook);
  registerClientInputTools(server);
  registerCountDown(server);
  registerCountWords(server, tasks, state.tasks);
  registerSwatch(server);
  registerResources(server, state.notebook);
  registerPrompts(server);
  return server;
}

function refuseMalformedInput({ method, params }: JSONRPCRequest): ProtocolError | undefined {
  if (method !== "tools/call" || !hasMalformedInput(params?.name, params?.inputResponses)) return undefined;
  return new ProtocolError(ProtocolErrorCode.InvalidParams, "inputResponses does not answer what the tool asks for");
}
