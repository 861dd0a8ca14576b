import {
  completable,
  InMemoryServerEventBus,
  type JSONRPCRequest,
  type McpServer,
  type ProtocolEra,
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  ResourceTemplate,
  type ServerEvent,
  type ServerEventBus,
} from "@modelcontextprotocol/server";
import { InMemoryTaskStore, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { z } from "zod";
import { VERSION } from "../../base/util/version.js";
import { StrictServer } from "../../services/serving/strict-server.js";
import { Notebook } from "./notebook.js";
import { hasMalformedInput, registerClientInputTools } from "./tools/client-input.js";
import { registerCountDown } from "./tools/count-down.js";
import { registerCountWords } from "./tools/count-words.js";
import { registerNoteTools } from "./tools/notes.js";
import { registerSwatch } from "./tools/swatch.js";
import { registerWeather } from "./tools/weather.js";

const mimeType = "text/plain";

const WELCOME = `Welcome to the MCP Workbench demo server.

Call get_weather for a structured result, or count_down to watch progress and logs.
A note made with create_note becomes the resource note://notes/{id}; subscribe to it and call update_note.
list_roots, summarize and ask_name turn around and ask the client for something.
`;

function registerResources(server: McpServer, notebook: Notebook): void {
  const welcome = { title: "Welcome", description: "A short tour of this server.", mimeType };
  server.registerResource("welcome", "note://welcome", welcome, (uri) => ({
    contents: [{ uri: uri.href, mimeType, text: WELCOME }],
  }));

  const template = new ResourceTemplate("note://notes/{id}", {
    list: undefined,
    complete: {
      id: (typed) =>
        notebook
          .list()
          .map(({ id }) => String(id))
          .filter((id) => id.startsWith(typed)),
    },
  });
  const ofNote = { title: "Note", description: "The content of a note made with create_note.", mimeType };
  server.registerResource("note", template, ofNote, (uri) => {
    const note = notebook.list().find((candidate) => candidate.uri === uri.href);
    if (!note) throw new ResourceNotFoundError(uri.href);
    return { contents: [{ uri: note.uri, mimeType, text: note.content }] };
  });

  // The SDK would list the weather's view too, which is for hosts to render and not for people to read.
  server.server.setRequestHandler("resources/list", () => ({
    resources: [
      { uri: "note://welcome", name: "welcome", ...welcome },
      ...notebook.list().map(({ id, uri, title }) => ({ ...ofNote, uri, name: `note-${id}`, title })),
    ],
  }));
}

const SUGGESTED_STYLES = ["casual", "formal", "friendly"];

function registerPrompts(server: McpServer): void {
  server.registerPrompt(
    "greet",
    {
      title: "Greet",
      description: "Asks the model to greet someone.",
      argsSchema: z.object({
        name: z.string().describe("Who to greet."),
        style: completable(z.string(), (typed) => SUGGESTED_STYLES.filter((style) => style.startsWith(typed)))
          .optional()
          .describe("The tone, such as casual or formal. The default is friendly."),
      }),
    },
    ({ name, style }) => ({
      messages: [{ role: "user", content: { type: "text", text: `Greet ${name} in a ${style || "friendly"} style.` } }],
    }),
  );
}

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

/** State that all clients of one process share. It outlives the servers, which HTTP builds per request or session. */
export interface DemoState {
  notebook: Notebook;
  changes: ServerEventBus;
  tasks: InMemoryTaskStore;
}

export function createDemoState(): DemoState {
  const changes = new InMemoryServerEventBus();
  return { notebook: new Notebook(changes), changes, tasks: new InMemoryTaskStore() };
}

const MAX_SUBSCRIPTIONS = 1000;

/** Tells the client of a lasting connection about changed resources, until that connection closes. */
export function announceChanges({ server }: McpServer, era: ProtocolEra, changes: ServerEventBus): void {
  const subscribed = new Set<string>();
  let ready = era === "modern";

  if (era === "legacy") {
    server.oninitialized = (): void => {
      ready = true;
    };
    server.setRequestHandler("resources/subscribe", ({ params }) => {
      if (subscribed.size >= MAX_SUBSCRIPTIONS && !subscribed.has(params.uri)) {
        throw new ProtocolError(ProtocolErrorCode.InternalError, `At most ${MAX_SUBSCRIPTIONS} subscriptions at once`);
      }
      subscribed.add(params.uri);
      return {};
    });
    server.setRequestHandler("resources/unsubscribe", ({ params }) => {
      subscribed.delete(params.uri);
      return {};
    });
  }

  async function announce(event: ServerEvent): Promise<void> {
    if (event.kind === "resources_list_changed") await server.sendResourceListChanged();
    // In the stateless era the SDK passes on only what a subscriptions/listen asked for.
    if (event.kind === "resource_updated" && (era === "modern" || subscribed.has(event.uri))) {
      await server.sendResourceUpdated({ uri: event.uri });
    }
  }

  server.onclose = changes.subscribe((event) => {
    if (ready) announce(event).catch((error: Error) => server.onerror?.(error));
  });
}
