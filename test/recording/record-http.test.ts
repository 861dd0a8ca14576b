import { once } from "node:events";
import { createServer, request } from "node:http";
import { createGzip, gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../support/scratch.js";
import { eventually } from "../support/traced.js";
import { eventsIn, listening } from "./support.js";

const STREAM = { "Content-Type": "text/event-stream" };

async function proxied(serve, flags: string[] = [], path = "/mcp") {
  const server = createServer(serve);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const origin = `http://127.0.0.1:${server.address().port}`;
  const folder = scratch();
  const proxy = await listening(["record", "-o", folder.path("t"), "--url", origin + path, ...flags]);
  return { ...proxy, origin, close, events: () => eventsIn(folder.path("t")), text: () => folder.read("t") };
}

async function open(url: string, options = {}, body?: string | Buffer) {
  const outgoing = request(url, { method: body ? "POST" : "GET", ...options }).end(body);
  const [message] = await once(outgoing, "response");
  const chunks: Buffer[] = [];
  message.on("data", (chunk) => chunks.push(chunk)).on("error", () => {});
  return { outgoing, message, bytes: () => Buffer.concat(chunks), over: new Promise((r) => message.on("close", r)) };
}

test("passes headers and malformed bodies both ways, adds --header, and keeps secrets out of the trace", async () => {
  const seen = [];
  const proxy = await proxied(
    (incoming, response) => {
      seen.push({ url: incoming.url, ...incoming.headers });
      incoming.pipe(response.writeHead(418, "Odd", ["X-Twice", "a", "x-twice", "b", "Location", `${proxy.origin}/to`]));
    },
    ["--header", "X-Api-Key: from-the-flag"],
    "/mcp?key=from-the-url",
  );
  const body = Buffer.from("{\xff from-the-host", "latin1");
  const { message, bytes, over } = await open(proxy.url, { headers: { Authorization: "Bearer from-the-host" } }, body);
  await over;
  expect([message.statusCode, message.statusMessage, bytes()]).toEqual([418, "Odd", body]);
  expect(message.rawHeaders.slice(0, 6)).toEqual([
    "X-Twice",
    "a",
    "x-twice",
    "b",
    "Location",
    new URL("/to", proxy.url).href,
  ]);
  expect(seen).toMatchObject([
    {
      url: "/mcp?key=from-the-url",
      host: new URL(proxy.origin).host,
      authorization: "Bearer from-the-host",
      "x-api-key": "from-the-flag",
    },
  ]);

  for (const headers of [{ Host: "rebound.invalid" }, { Origin: "https://page.invalid" }]) {
    expect((await open(proxy.url, { headers }, "{}")).message.statusCode).toBe(403);
  }
  await (await open(new URL("/token", proxy.url).href, {}, "code=not-mcp")).over;
  expect(seen).toHaveLength(2);

  proxy.close();
  const failed = await open(proxy.url, {}, "{}");
  await failed.over;
  expect(failed.message.statusCode).toBe(502);
  expect((await proxy.stop()).code).toBe(0);
  expect(proxy.text()).not.toMatch(/from-the-|not-mcp/);
  expect(
    proxy
      .events()
      .map(({ kind }) => kind)
      .join(" "),
  ).toBe("open http-request frame http-response frame http-end http-request frame http-end");
});

test("passes a stream event by event, compressed or not, and a hang-up from either end", async () => {
  const responses = [];
  const proxy = await proxied((incoming, response) => {
    const isPacked = incoming.headers["accept-encoding"] === "gzip";
    response.writeHead(200, { ...STREAM, ...(isPacked && { "Content-Encoding": "gzip" }) });
    responses.push(response);
    if (!isPacked) return response.write('id: 1\r\ndata: {"plain":1}\r\n\r\n');
    const packer = createGzip();
    packer.pipe(response);
    packer.write('data: {"packed":1}\n\n');
    packer.flush();
  });
  const plain = await open(proxy.url, {}, "{}");
  await eventually(() => expect(String(plain.bytes())).toBe('id: 1\r\ndata: {"plain":1}\r\n\r\n'));
  plain.outgoing.destroy();
  await once(responses[0], "close");

  const packed = await open(proxy.url, { headers: { "Accept-Encoding": "gzip" } }, "{}");
  await eventually(() => expect(String(gunzipSync(packed.bytes(), { finishFlush: 2 }))).toContain("packed"));
  responses[1].destroy();
  await packed.over;
  expect(packed.message.complete).toBe(false);
  expect(proxy.events().filter(({ from, kind }) => from === "server" || kind === "http-end")).toMatchObject([
    { message: { plain: 1 }, eventId: "1" },
    { error: "the client hung up" },
    { message: { packed: 1 } },
    { error: "the connection was cut" },
  ]);
});

test("keeps an HTTP+SSE client on the proxy, and each stream a connection of its own", async () => {
  let streams = 0;
  const proxy = await proxied((incoming, response) => {
    if (incoming.method === "POST") return response.writeHead(202).end();
    const line = `: hi\nevent: endpoint\ndata: ${streams++ ? "" : proxy.origin}/post?s=${streams}\n\n`;
    response
      .writeHead(200, STREAM)
      .write(line.slice(0, 34), () => setTimeout(() => response.write(line.slice(34)), 20));
  });
  const endpoints = [new URL("/post?s=1", proxy.url).href, "/post?s=2"];
  for (const endpoint of endpoints) {
    const { bytes } = await open(proxy.url);
    await eventually(() => expect(String(bytes())).toBe(`: hi\nevent: endpoint\ndata: ${endpoint}\n\n`));
  }
  for (const [index, each] of endpoints.entries()) await open(new URL(each, proxy.url).href, {}, `{"n":${index + 1}}`);
  await proxy.stop();
  expect(proxy.events().filter(({ kind }) => kind === "open" || kind === "frame")).toMatchObject([
    { connection: 1, target: { transport: "sse" } },
    { connection: 2, target: { transport: "sse" } },
    { connection: 1, message: { n: 1 } },
    { connection: 2, message: { n: 2 } },
  ]);
});

test("lets a host keep cookies, asks only for codings that it can read, and notes a body that is not packed", async () => {
  const proxy = await proxied((incoming, response) => {
    const cookie = "route=made-up-replica; Domain=example.com; Secure; Path=/";
    response.writeHead(200, { "Set-Cookie": cookie, "Content-Encoding": "gzip" });
    response.end(incoming.headers["accept-encoding"]);
  });
  const { message, over, bytes } = await open(proxy.url, { headers: { "Accept-Encoding": "gzip, zstd" } }, "{}");
  await over;
  expect([message.headers["set-cookie"], String(bytes())]).toEqual([["route=made-up-replica; Path=/"], "gzip"]);
  await eventually(() => expect(proxy.text()).toContain("disagrees with its headers"));
  expect(proxy.text()).not.toContain("made-up-replica");
});
