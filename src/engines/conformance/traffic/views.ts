import { type JsonObject, textAt } from "../../../base/json/value.js";
import { advice } from "../../../base/report/advice.js";
import { parseView, type ToolView, type ViewResource, viewContentOf, viewOf } from "../../../wire/protocol/apps.js";
import { skip } from "../expect.js";
import type { Answer } from "../link/answer.js";
import { dial, sendInitialize } from "../link/opening.js";
import { shared } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { lists } from "./lists.js";

export interface ToolWithView extends ToolView {
  name: string;
  definition: JsonObject;
}

export async function appTools(server: ServerUnderTest): Promise<JsonObject[]> {
  if (server.settings.plainHost) skip(`MCP Apps was not declared.${advice` Leave out {plainHost}.`}`);
  server.requires("tools");
  return (await lists(server)).tools.items;
}

export async function toolsWithViews(server: ServerUnderTest): Promise<ToolWithView[]> {
  const tools = (await appTools(server)).flatMap((definition) => {
    const [name, view] = [textAt(definition, "name"), viewOf(definition)];
    return name !== undefined && view ? { ...view, name, definition } : [];
  });
  return tools.length > 0 ? tools : skip("No tool has a view.");
}

/** A view, the first tool that names it, and the outcome of reading it. */
export interface ReadView extends ToolWithView {
  answer: Answer;
  content?: JsonObject;
  resource?: ViewResource;
}

/** Each view once, however many tools share it. */
export const readViews = shared(async (server): Promise<ReadView[]> => {
  const views = new Map<string, ReadView>();
  for (const tool of await toolsWithViews(server)) {
    const { uri } = tool;
    if (views.has(uri) || !uri.startsWith("ui://")) continue;
    const answer = await server.ask("resources/read", { uri });
    const { result } = answer;
    views.set(uri, { ...tool, answer, content: viewContentOf(result, uri), resource: parseView(result, uri) });
  }
  return views.size > 0 ? [...views.values()] : skip("No view has a ui:// URI.");
});

/** Runs `work` on a connection of its own, which does not declare the extension. */
export async function asPlainHost<T>(server: ServerUnderTest, work: () => Promise<T>): Promise<T> {
  await server.hangUp();
  const { revision, settings, finder, opening } = server;
  const client = await dial(finder.target, { ...settings, plainHost: true }, revision);
  try {
    const opened = server.isStateless ? { client, answer: opening } : await sendInitialize(client, revision, settings);
    if (!opened.answer.result) skip(`For a host without the extension, initialize ${opened.answer.outcome}.`);
    await server.adopt(opened);
    return await work();
  } finally {
    await server.hangUp();
    await client.close();
  }
}
