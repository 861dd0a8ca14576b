import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { workbench } from "../support/cli.js";
import { greeting, httpFixture, said, TOOLS } from "../support/http-fixture.js";
import { need, onPath } from "../support/needs.js";
import { scratch } from "../support/scratch.js";
import { freePort } from "../support/servers.js";
import { testTogether } from "../support/together.js";
import { connected, eventually, startTraced, traced } from "../support/traced.js";

const CALL = ["call", "t"];
const onCall = (answer, options?) => httpFixture((it) => it.method === "tools/call" && (answer(it) ?? true), options);

describe("Streamable HTTP", () => {
  test("carries the session, the revision and the user's headers, and ends the session", async () => {
    const server = await httpFixture();
    const { code, stdout, stderr } = await traced([...CALL, "--header", "X-Team: a:b", "--strict"], server);
    expect([code, stdout, stderr]).toEqual([0, "done\n", ""]);
    const expected = { "mcp-session-id": "session-1", "mcp-protocol-version": "2025-11-25", "x-team": "a:b" };
    for (const name of ["tools/call", "GET", "DELETE"]) expect(server.sent(name)[0].headers).toMatchObject(expected);
  });

  test("a token in --header replaces the sign-in that a host's config describes", async () => {
    const server = await httpFixture();
    const entry = { type: "http", url: server.url, oauth: { clientId: "host-client" } };
    const { dir } = scratch({ ".mcp.json": JSON.stringify({ mcpServers: { remote: entry } }) });
    const { code, stderr } = await workbench([...CALL, "--server", "remote", "--header", "Authorization: Bearer own"], {
      cwd: dir,
    });
    expect(code, stderr).toBe(0);
    expect(server.sent("tools/call")[0].headers.authorization).toBe("Bearer own");
  });

  test.for(["\n", "\r\n", "\r"])("reads events that end lines in %j and come a byte at a time", async (end) => {
    const server = await onCall(async (it) => {
      const lines = ["\ufeff: hello", "", "id: 1", "data:", "", "event: other", "data: x", "", "event: message"];
      lines.push(`data: {"jsonrpc":"2.0","id":${it.id},`, `data:"result":${JSON.stringify(said("한글 🙂"))}}`, "", "");
      const stream = it.stream();
      for (const byte of Buffer.from(lines.join(end))) await new Promise((next) => stream.write(Buffer.of(byte), next));
      return true;
    });
    expect(await traced([...CALL, "--strict"], server)).toMatchObject({ code: 0, stdout: "한글 🙂\n" });
  });

  testTogether(
    "explains an exchange that brings no result, and sends the call once",
    [
      [
        "an error in a stream that stays open",
        (it) => it.stream().write(`data: ${it.frame({ error: { code: -32000, message: "boom" } })}\n\n`) || true,
        /error -32000: boom/,
      ],
      [
        "a stream that ends early",
        (it) => it.stream().end(`data: ${it.frame({ result: {} })}`),
        /stream ended before the answer.*event with no end/s,
      ],
      ["202", (it) => it.status(202), /HTTP 202.*the body is empty/],
      ["502", (it) => it.status(502, {}, "upstream is down"), /HTTP 502 Bad Gateway.*upstream is down/s],
      ["a dropped socket", (it) => it.response.destroy(), /HTTP step: the server dropped the connection/],
      ["too large a body", (it) => it.result(said("x".repeat(9000))), /more than 5000 bytes.*--limit frameBytes/s],
      [
        "too large an event",
        (it) => it.stream().write(`data: ${"x".repeat(9000)}`) || true,
        /an event of more than 5000 bytes/,
      ],
    ],
    async ([, answer, message]) => {
      const server = await onCall(answer);
      const { code, stderr } = await traced([...CALL, "--limit", "frameBytes=5000"], server);
      expect(stderr).toMatch(message);
      expect([code, server.sent("tools/call").length]).toEqual([1, 1]);
    },
  );

  test.for([
    ["404 to the GET", (it) => it.verb === "GET" && it.status(404), "http/get-stream-or-405"],
    [
      "204 to a notification",
      (it) => it.method === "notifications/initialized" && it.status(204),
      "http/notification-accepted",
    ],
    [
      "an endless stream to a notification",
      (it) => it.method === "notifications/initialized" && it.stream(),
      "http/notification-accepted",
    ],
  ])("carries on after %s, and reports it", async ([, bend, rule]) => {
    const { code, json } = await traced(["inspect", "--json"], await httpFixture(bend));
    expect(json).toMatchObject({ tools: [{ name: "t" }], findings: [{ rule }] });
    expect(code).toBe(0);
  });

  test("waits for an answer longer than it keeps an idle socket", async () => {
    const server = await onCall((it) => sleep(2300).then(() => it.result(said("late"))));
    expect(await (await connected(server)).callTool("t")).toEqual(said("late"));
  });

  test("names the step at which a request failed", async () => {
    const refused = await traced(["inspect"], { url: `http://127.0.0.1:${await freePort()}/mcp` });
    expect(refused.stderr).toMatch(/TCP step: the connection was refused.*ECONNREFUSED/s);
    const page = await httpFixture((it) => it.status(200, { "Content-Type": "text/html" }, "<h1>Welcome</h1>"));
    expect((await traced(["inspect"], page)).stderr).toMatch(/<h1>Welcome<\/h1>.*web page, not an MCP endpoint/s);
    expect((await traced(["inspect"], { url: page.url.replace("http", "https") })).stderr).toMatch(
      /TLS step.*http:\/\//s,
    );
    const missing = await httpFixture((it) => it.status(404));
    expect((await traced(["inspect"], missing)).stderr).toMatch(/POST .* HTTP 404.*Check the URL's path/s);
  });
});

describe("an expired session", () => {
  test("is renewed without its id, and a list is asked for again", async () => {
    const server = await httpFixture((it) => it.method === "tools/list" && void server.sessions.delete("session-1"));
    const { json } = await traced(["inspect", "--json"], server);
    expect(json).toMatchObject({ tools: [{ name: "t" }], findings: [{ rule: "http/session-expired" }] });
    expect(server.sent("initialize").map(({ headers }) => headers["mcp-session-id"])).toEqual([undefined, undefined]);
  });

  test("never repeats a tool call", async () => {
    const server = await onCall((it) => it.status(404));
    const { code, stderr } = await traced(CALL, server);
    expect(stderr).toContain("tools/call was not sent again");
    expect([code, server.sent("tools/call").length]).toEqual([1, 1]);
  });

  test("is renewed once for many requests, keeps its log level, and is tried again after an outage", async () => {
    let isDown = false;
    const server = await httpFixture((it) => isDown && it.method === "initialize" && it.status(503));
    const connection = await connected(server, { protocolVersion: "legacy" });
    await connection.setLogLevel("info");
    server.sessions.clear();
    await Promise.all([connection.ping(), connection.ping(), connection.ping()]);
    expect([server.sent("initialize").length, server.sent("logging/setLevel").length]).toEqual([2, 2]);
    server.sessions.clear();
    isDown = true;
    await expect(connection.ping()).rejects.toThrow(/renewing it failed.*503/);
    isDown = false;
    expect(await connection.callTool("t")).toEqual(said("done"));
  });
});

describe("a stream that breaks", () => {
  const breaking = (onResume, options?) =>
    httpFixture((it) => {
      if (it.method === "tools/call")
        return it.stream().write("id: é한\nretry: 1\ndata:\n\n", () => it.response.destroy()) || true;
      return it.headers["last-event-id"] && onResume(it);
    }, options);

  test("is resumed from its last event", async () => {
    const server = await breaking((it) =>
      it.stream().end(`data: ${server.sent("tools/call")[0].frame({ result: said("resumed") })}\n\n`),
    );
    expect(await traced(CALL, server)).toMatchObject({ code: 0, stdout: "resumed\n" });
    expect(Buffer.from(server.sent("GET").at(-1).headers["last-event-id"], "latin1").toString()).toBe("é한");
  });

  test.for([
    ["brings nothing", (it) => it.stream().end(), false, 3, "stream ended before the answer"],
    ["is refused", (it) => it.status(405), false, 1, "was not resumed"],
    ["is not of the revision", (it) => it.status(405), true, 0, "the connection was cut"],
  ])("is given up when resuming %s", async ([, onResume, stateless, attempts, message]) => {
    const server = await breaking(onResume, { stateless });
    expect((await traced(CALL, server)).stderr).toContain(message);
    expect(server.seen.filter(({ headers }) => headers["last-event-id"])).toHaveLength(attempts);
  });
});

describe("a redirect", () => {
  test("keeps the POST and the headers on its origin, and is shown", async () => {
    const server = await httpFixture((it) => it.path === "/mcp" && it.status(307, { Location: "/mcp/" }));
    const { code, stderr } = await traced([...CALL, "--header", "X-Team: a"], server);
    expect(stderr).toContain(`redirects (HTTP 307) to ${server.url}/`);
    expect(server.sent("tools/call").at(-1)).toMatchObject({ verb: "POST", path: "/mcp/", headers: { "x-team": "a" } });
    expect(code).toBe(0);
  });

  test("from https to http is refused, as is a certificate that nobody vouches for", async (context) => {
    const openssl = need(context, onPath("openssl"), "openssl is not on PATH");
    const { dir, path, read } = scratch();
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key -out cert -days 1";
    execFileSync(openssl, `${request} -subj /CN=test -addext subjectAltName=IP:127.0.0.1`.split(" "), {
      cwd: dir,
      stdio: "ignore",
    });
    const plain = await httpFixture();
    const secure = createServer({ key: read("key"), cert: read("cert") }, (_, response) =>
      response.writeHead(307, { Location: plain.url }).end(),
    );
    await once(secure.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void secure.close());
    const url = `https://127.0.0.1:${secure.address().port}/mcp`;
    expect((await traced(["inspect"], { url })).stderr).toContain("TLS step: the certificate was refused");
    expect((await traced(["inspect"], { url }, { env: { NODE_EXTRA_CA_CERTS: path("cert") } })).stderr).toContain(
      "which is not encrypted",
    );
    expect(plain.seen).toEqual([]);
  });

  test("takes no credential to another origin, and says so when one is missed", async () => {
    const other = await httpFixture((it) => it.status(401));
    const server = await httpFixture((it) => it.status(308, { Location: other.url }));
    const { stderr } = await traced(
      ["inspect", "--header", "Authorization: Bearer abc12345", "--header", "X-Own: abc12345"],
      server,
    );
    expect(stderr).toMatch(/redirected from.*do not follow a redirect to another origin/s);
    expect(JSON.stringify(other.seen[0].headers)).not.toContain("abc12345");
  });

  test.for([
    [302, "/elsewhere", "would turn the POST into a GET"],
    [307, "/mcp", "after 5 other redirects"],
    [307, "file:///mcp", "not an http(s) URL"],
  ])("%i to %s is refused", async ([status, Location, message]) => {
    const { code, stderr } = await traced(["inspect"], await httpFixture((it) => it.status(status, { Location })));
    expect(stderr).toContain(message);
    expect(code).toBe(1);
  });
});

describe("the stateless era on HTTP", () => {
  const marked = (name, type = "string") => ({ type, "x-mcp-header": name });
  const listing = (it, ...tools) => it.method === "tools/list" && it.result({ resultType: "complete", tools });
  const tool = (name, properties) => ({ name, inputSchema: { type: "object", properties } });

  test("mirrors the method, the name and marked arguments in headers", async () => {
    const properties = { city: marked("City"), n: marked("N", "integer"), absent: marked("Absent") };
    const server = await httpFixture(
      (it) => listing(it, tool("t", properties), tool("bad", { a: marked("no spaces") })),
      { stateless: true },
    );
    const { code, stderr } = await traced([...CALL, "city=서울", "n=42"], server);
    const { headers } = server.sent("tools/call")[0];
    expect(Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith("mcp-")))).toEqual({
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": "tools/call",
      "mcp-name": "t",
      "mcp-param-city": `=?base64?${Buffer.from("서울").toString("base64")}?=`,
      "mcp-param-n": "42",
    });
    expect(stderr).toContain('"bad" has an invalid x-mcp-header');
    expect([code, server.sent("DELETE")]).toEqual([0, []]);
  });

  test("lists again when the server says that the headers do not match", async () => {
    const server = await httpFixture(
      (it) => {
        if (it.method === "tools/call" && !it.headers["mcp-param-a"])
          return it.error({ code: -32020, message: "mismatch" }, 400);
        return listing(it, tool("t", { a: server.sent("tools/call").length > 0 ? marked("A") : { type: "string" } }));
      },
      { stateless: true },
    );
    expect(await traced([...CALL, "a=1"], server)).toMatchObject({ code: 0, stdout: "done\n" });
  });

  test.for([true, false])("cancels a call as its era requires (stateless: %s)", async (stateless) => {
    const server = await onCall((it) => it.stream(), { stateless });
    const run = startTraced(CALL, server);
    await eventually(() => expect(server.sent("tools/call")).toHaveLength(1));
    run.child.kill("SIGINT");
    expect((await run.done).code).toBe(130);
    expect(run.sent("notifications/cancelled")).toHaveLength(stateless ? 0 : 1);
    await eventually(() => expect(server.sent("tools/call")[0].response.closed).toBe(true));
  });
});

describe("HTTP+SSE", () => {
  const oldServer = (
    endpoint,
    onToolCall = (stream, it) => stream.write(`data: ${it.frame({ result: said("old") })}\n\n`),
  ) => {
    let stream: NodeJS.WritableStream;
    return httpFixture((it) => {
      if (it.verb === "GET") {
        stream = it.stream();
        if (endpoint) stream.write(`event: endpoint\ndata: ${endpoint}\n\n`);
        return true;
      }
      if (it.path === "/mcp") return it.status(405);
      const result = { initialize: greeting("2024-11-05"), "tools/list": TOOLS }[it.method];
      if (result) stream.write(`data: ${it.frame({ result })}\n\n`);
      if (it.method === "tools/call") onToolCall(stream, it);
      return it.status(202, {}, "Accepted");
    });
  };

  test("is detected from the URL", async () => {
    expect(await traced([...CALL, "--strict"], await oldServer("/post?s=1"))).toMatchObject({
      code: 0,
      stdout: "old\n",
    });
  });

  test("fails the call when the stream ends", async () => {
    expect((await traced(CALL, await oldServer("/post", (stream) => stream.end()))).stderr).toContain(
      "closed its event stream",
    );
  });

  test("refuses an endpoint on another origin", async () => {
    const other = await httpFixture();
    expect((await traced(CALL, await oldServer(other.url))).stderr).toContain("not on its own origin");
    expect(other.seen).toEqual([]);
  });

  test("says so when no endpoint is announced", async () => {
    const { stderr } = await traced(
      [...CALL, "--transport", "sse", "--startup-timeout", "300"],
      await oldServer(undefined),
    );
    expect(stderr).toMatch(/No "endpoint" event came.*Streamable HTTP/s);
  });
});
