import { brotliCompressSync, constants, createGzip, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { type ConnectOptions, connect, type Problem, type Target } from "../../src/faces/library/index.js";
import { type Exchange, httpFixture, said } from "../support/http-fixture.js";
import { freePort } from "../support/servers.js";

const JSON_TYPE = { "Content-Type": "application/json" };

async function call(target: Target, options?: ConnectOptions) {
  const server = await connect(target, options);
  return server.callTool("t").finally(() => server.close());
}

const failure = (target: Target, options?: ConnectOptions) =>
  call(target, options).then(
    () => expect.unreachable("the call worked"),
    ({ data }: Problem) => data,
  );

/** A server whose answer to the call is the right one, sent in another way. */
async function answering(send: (answer: string, exchange: Exchange) => unknown) {
  return httpFixture((exchange) => {
    const isCall = exchange.method === "tools/call";
    if (isCall) send(exchange.frame({ result: said("날씨") }), exchange);
    return isCall;
  });
}

const labelled = (coding: string | undefined, pack: (text: string) => Buffer | string) =>
  answering((answer, { response }) =>
    response.writeHead(200, { ...JSON_TYPE, ...(coding && { "Content-Encoding": coding }) }).end(pack(answer)),
  );

describe("compression", () => {
  test.for([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["deflate", deflateRawSync],
    ["br", brotliCompressSync],
    ["GZIP, br", (text) => brotliCompressSync(gzipSync(text))],
    ["utf-8", String],
  ] as const)("%s is read", async ([coding, pack]) => {
    const { url, sent } = await labelled(coding, pack);
    expect(await call({ url })).toEqual(said("날씨"));
    expect(sent("tools/call")[0].headers["accept-encoding"]).toBe("gzip, deflate, br");
  });

  test("a packed stream is read as it comes", async () => {
    const { url } = await answering((answer, { response }) => {
      const packer = createGzip({ flush: constants.Z_SYNC_FLUSH });
      packer.pipe(response.writeHead(200, { "Content-Type": "text/event-stream", "Content-Encoding": "gzip" }));
      packer.write(`data: ${answer}\n\n`);
    });
    expect(await call({ url })).toEqual(said("날씨"));
  });

  test("the size limit holds for the unpacked bytes", async () => {
    const { url } = await labelled("gzip", (answer) => gzipSync(answer + " ".repeat(5_000_000)));
    expect(await failure({ url }, { limits: { frameBytes: 100_000 } })).toMatchObject({ code: "limit" });
  });

  test.for([
    ["gzip", String, "says gzip, but it does not unpack"],
    ["br", String, "says br, but it does not unpack"],
    ["deflate", String, "says deflate, but it does not unpack"],
    [undefined, gzipSync, "gzip data with no Content-Encoding"],
    ["gzip", (text) => gzipSync(gzipSync(text)), "even after Content-Encoding is undone"],
  ] as const)("a body that is not %s is named", async ([coding, pack, says]) => {
    expect((await failure({ url: (await labelled(coding, pack)).url })).message).toContain(says);
  });

  test.for([
    [0, "unfinished where Content-Length says"],
    [50, "promises more bytes"],
  ] as const)("a Content-Length of the characters and %d more is named", async ([more, says]) => {
    const { url } = await answering((answer, { response }) => {
      response.socket?.end(`HTTP/1.1 200 OK\r\nContent-Length: ${answer.length + more}\r\n\r\n${answer}`);
    });
    expect((await failure({ url })).message).toContain(says);
  });
});

test("cookies go back to their origin alone, after the user's, and last for one connection", async () => {
  const other = await httpFixture();
  const server = await httpFixture(({ response, path, method }) => {
    if (path === "/away") return response.writeHead(307, { Location: other.url, "Set-Cookie": "hop=1" }).end();
    if (method === "initialize") response.setHeader("Set-Cookie", ["route=b", "mine=theirs", "far=1; Path=/else"]);
  });
  await call({ url: server.url, headers: { cookie: "mine=1" } });
  await call({ url: server.url });
  expect(server.sent("tools/call")[0].headers.cookie).toBe("mine=1; route=b");
  expect(server.sent("initialize").map(({ headers }) => headers.cookie)).toEqual(["mine=1", undefined]);
  await call({ url: `${server.origin}/away` });
  expect(server.seen.at(-1)?.headers.cookie).toBe("hop=1");
  expect(other.seen.filter(({ headers }) => headers.cookie)).toEqual([]);
});

describe("a fault of the deployment is named", () => {
  test.for([
    [421, "Invalid Host header", true],
    [403, "Forbidden: invalid Host header", true],
    [403, '{"jsonrpc":"2.0","error":{"code":-32000,"message":"Invalid Host: a.example"},"id":null}', true],
    [400, "Invalid host header", true],
    [403, "Forbidden", false],
  ] as const)("a check of Host: %d %s", async ([status, body, isOfHost]) => {
    const { url } = await httpFixture((exchange) => exchange.status(status, {}, body));
    const { code, help } = await failure({ url });
    expect([code, help?.includes("allowed hosts")]).toEqual([isOfHost ? "http" : "auth", isOfHost]);
  });

  test("a renamed challenge, with and without a sign-in", async () => {
    const name = "x-amzn-remapped-www-authenticate";
    const { url } = await httpFixture((exchange) => exchange.status(401, { [name]: "Bearer" }));
    for (const oauth of [undefined, {}]) expect((await failure({ url, oauth })).help).toContain(name);
  });

  test("who supplied a URL that failed", async () => {
    const dead = `http://127.0.0.1:${await freePort()}`;
    const { origin } = await httpFixture((exchange) => {
      const [, first, rest] = exchange.path.split("/");
      const challenge = (to: string) =>
        exchange.status(401, { "WWW-Authenticate": `Bearer resource_metadata="${to}"` });
      if (first === "moved") return exchange.status(307, { Location: dead });
      if (first === "pointer") return challenge(dead);
      if (first === "issuer" && !rest) return challenge(`${origin}/issuer/metadata`);
      if (first === "issuer")
        return exchange.status(200, {}, JSON.stringify({ resource: origin, authorization_servers: [dead] }));
      if (first === "sse") return exchange.stream().write("event: endpoint\ndata: /messages\n\n");
      return exchange.status(404);
    });
    const help = async (path: string, more = {}) => (await failure({ url: origin + path, ...more })).help;
    expect(await help("/moved")).toContain(`came from a redirect by ${origin}/moved`);
    expect(await help("/pointer", { oauth: {} })).toContain("came from resource_metadata");
    expect(await help("/issuer", { oauth: {} })).toContain("came from authorization_servers");
    expect(await help("/sse", { transport: "sse" })).toContain('came from the "endpoint" event');
  });
});

test.for([
  '{"jsonrpc":"2.0","id":ID,"result":{"mean":NaN}}',
  '{"result":{"row":{"id":99},"text":"a\tb"},"jsonrpc":"2.0","id":ID}',
  "{'jsonrpc': '2.0', 'id': ID, 'result': {'done': True}}",
])("what is nearly an answer fails its call at once: %s", async (text) => {
  const { url } = await answering((_, exchange) =>
    exchange.stream().write(`data: ${text.replace("ID", String(exchange.id))}\n\n`),
  );
  expect(await failure({ url })).toMatchObject({
    code: "bad-response",
    message: expect.stringContaining("not valid JSON"),
  });
});
