import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";

type Kind = "sound" | "busy" | "keeps-notes" | "routes-by-id" | "one-argument" | "drops-older";

/** A server without sessions whose tool `echo` is slow, and which shares something between its clients. */
export async function sharedStateServer(kind: Kind) {
  const inputSchema = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };
  const results = {
    initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
    "tools/list": { tools: [{ name: "echo", inputSchema, annotations: { readOnlyHint: kind !== "keeps-notes" } }] },
  };
  const seen = { handshakes: 0, texts: [] as string[] };
  const waiting = new Map();
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(405).end();
    const { id, method, params } = await json(request);
    if (id === undefined) return void response.writeHead(202).end();
    const answer = (to, result) =>
      to.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify({ jsonrpc: "2.0", id, result }));
    if (method === "initialize") seen.handshakes++;
    if (method !== "tools/call") return void answer(response, results[method] ?? {});
    if (kind === "busy" && waiting.size > 0) return void response.writeHead(429).end();
    seen.texts.push(params.arguments.text);
    waiting.set(id, response);
    await sleep(100);
    const latest = waiting.get(id);
    if (latest === response || kind === "routes-by-id") waiting.delete(id);
    const texts = { "one-argument": seen.texts.at(-1), "keeps-notes": seen.texts.join() };
    const result = { content: [{ type: "text", text: texts[kind] ?? params.arguments.text }] };
    if (kind === "routes-by-id") latest && answer(latest, result);
    else if (kind === "drops-older" && latest !== response) response.destroy();
    else answer(response, result);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, seen };
}
