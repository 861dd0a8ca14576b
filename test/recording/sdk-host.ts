import { Client, SSEClientTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { WORKBENCH } from "../support/cli.js";

export const ours = (...args: string[]) => [process.execPath, WORKBENCH, ...args];

function transportTo(server: string | string[]) {
  if (Array.isArray(server))
    return new StdioClientTransport({ command: server[0], args: server.slice(1), stderr: "ignore" });
  return new (server.endsWith("/sse") ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(server));
}

/** The official client as a host with a model, a user and roots. Returns what `act` does, and all that it was asked. */
export async function asHost(server: string | string[], mode: unknown, act: (client: Client) => Promise<unknown[]>) {
  const capabilities = { sampling: {}, elicitation: { form: {} }, roots: {} };
  const client = new Client({ name: "host", version: "1.0" }, { capabilities, versionNegotiation: { mode } });
  const asked = [];
  const answering =
    (answer: object) =>
    async ({ method, params: { _meta, ...params } }) => {
      asked.push({ method, params });
      return answer;
    };
  const reply = { role: "assistant", model: "canned", content: { type: "text", text: "A quince is a pome." } };
  client.setRequestHandler("sampling/createMessage", answering(reply));
  client.setRequestHandler("elicitation/create", answering({ action: "accept", content: { name: "Tester" } }));
  client.setRequestHandler("roots/list", async () => ({ roots: [{ uri: "file:///orchard", name: "Orchard" }] }));
  await client.connect(transportTo(server));
  try {
    return { server: client.getServerVersion(), results: await act(client), asked };
  } finally {
    await client.close();
  }
}

/** Uses most of the demo server, with a value that goes from one result into later requests. */
export async function useDemo(client: Client) {
  const call = (name: string, args = {}, options = {}) => client.callTool({ name, arguments: args }, options);
  const results = [await client.listTools(), await call("get_weather", { city: "Seoul" })];
  const note = await call("create_note", { title: "Harvest", content: "Plums" });
  const { id } = note.structuredContent;
  return [
    ...results,
    note,
    await call("get_note", { id }),
    await call("update_note", { id, content: "Pears" }),
    await call("get_note", { id }),
    await client.readResource({ uri: `note://notes/${id}` }),
    await call("summarize", { text: "Quinces" }),
    await call("ask_name"),
    await call("list_roots"),
    await call("count_down", { steps: 2, intervalMs: 1 }, { onprogress() {} }),
    await client.getPrompt({ name: "greet", arguments: { name: "Tester" } }),
    await client.readResource({ uri: "note://none" }).catch(({ code }) => code),
  ];
}
