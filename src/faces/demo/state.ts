import { InMemoryServerEventBus, type ServerEventBus } from "@modelcontextprotocol/server";
import { InMemoryTaskStore } from "@modelcontextprotocol/server/ext/tasks";
import { Notebook } from "./notebook.js";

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
