import { describe, expect, test } from "vitest";
import { WORKBENCH, workbench } from "../support/cli.js";
import { httpFixture, said } from "../support/http-fixture.js";
import { needPosix } from "../support/platform.js";
import { scratch } from "../support/scratch.js";
import { kitServer } from "../support/servers.js";
import { testTogether } from "../support/together.js";
import { traced } from "../support/traced.js";

const CALL = ["call", "t"];
const returning = (result) => `serve({ tools: { t: () => (${result}) } })`;
const SCHEMA = {
  type: "object",
  $defs: { count: { type: "integer" } },
  properties: {
    s: { type: "string" },
    json: { type: "string" },
    n: { $ref: "#/$defs/count" },
    list: { type: "array", items: { type: "string" } },
    maybe: { anyOf: [{ type: "boolean" }, { type: "null" }], default: true },
    level: { enum: [1, "two"] },
    tree: { $ref: "#" },
    constructor: { type: "integer" },
  },
};
const ECHO = `serve({ tools: { t: { inputSchema: ${JSON.stringify(SCHEMA)}, run: (args) => text(JSON.stringify(args)) } } })`;

describe("inspect", () => {
  test("shows the server, its capabilities and its counted lists", async () => {
    const { code, stdout, stderr } = await traced(["inspect"], ["mcp-workbench-demo"]);
    for (const part of [
      /Protocol 2026-07-28 · stdio/,
      /✓ resources \(.*subscribe/,
      /Tools \(\d+\)/,
      /get_weather\(city: string\) \[read-only\]/,
      /delete_note.*\[destructive\]/,
      /note:\/\/notes\/\{id\}/,
      /greet\(name, style\?\)/,
    ]) {
      expect(stdout).toMatch(part);
    }
    expect([code, stderr]).toEqual([0, ""]);
  });

  test("--json has the earlier fields and the lists", async () => {
    expect((await traced(["inspect", "--json"], returning("{}"))).json).toEqual({
      schemaVersion: 1,
      protocolVersion: "2025-11-25",
      transport: "stdio",
      serverInfo: { name: "kit", version: "1" },
      serverCapabilities: { tools: {} },
      clientCapabilities: {
        extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } },
      },
      tools: [{ name: "t", inputSchema: { type: "object" } }],
      resources: [],
      resourceTemplates: [],
      prompts: [],
      findings: [],
    });
  });

  test("shows defaults and choices, and speaks Korean", async () => {
    const { stdout } = await traced(["--lang", "ko", "inspect"], ECHO);
    expect(stdout).toContain(
      'n?: integer, list?: string[], maybe?: boolean|null = true, level?: 1|"two", tree?: object',
    );
    expect(stdout).toContain("도구 (1)");
  });
});

describe("arguments", () => {
  test("are converted by their declared types, and what is not given is not sent", async () => {
    const words = [
      "s=007",
      'json={"a":1}',
      "n=7",
      "list=true",
      "list=1",
      "level=1",
      "tree.tree.maybe=null",
      "tree.s=",
      "constructor=0",
    ];
    const { json, stderr } = await traced([...CALL, ...words], ECHO);
    expect(json).toEqual({
      s: "007",
      json: '{"a":1}',
      n: 7,
      list: ["true", "1"],
      level: 1,
      tree: { tree: { maybe: null }, s: "" },
      constructor: 0,
    });
    expect(stderr).toBe("");
  });

  test("that are invalid get a warning, and are sent", async () => {
    const { code, stdout, stderr } = await traced([...CALL, "n=many", "__proto__=1"], ECHO);
    expect(stderr).toMatch(/"n" expects .*integer.*no argument "__proto__"/s);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^\{"n":"many","__proto__":"?1"?\}/)]);
  });

  test("come whole from a file or stdin, with words laid over them", async () => {
    const file = scratch().write("args.json", '\ufeff{"s":"file","n":1}');
    expect((await traced([...CALL, "n=2", "--arguments", `@${file}`], ECHO)).json).toEqual({ s: "file", n: 2 });
    expect((await traced([...CALL, "--arguments", "-"], ECHO, { input: '{"maybe":null}' })).json).toEqual({
      maybe: null,
    });
  });

  test("a near miss of a name is suggested and never run, unless it is forced", async () => {
    const server = `serve({ tools: { delete_all: () => text("gone") } })`;
    const run = await traced(["call", "delete_al"], server);
    expect(run.stderr).toContain('Did you mean "delete_all"?');
    expect([run.code, run.sent("tools/call")]).toEqual([1, []]);
    expect((await traced(["call", "delete_al", "--force"], server)).stderr).toContain("Unknown tool delete_al");
  });

  test("a name that is listed twice can be called, with a warning", async () => {
    const server = `serve({ tools: { t: () => text("ok"), u: { name: "t" } } })`;
    expect(await traced(CALL, server)).toMatchObject({
      stdout: "ok\n",
      stderr: expect.stringContaining("more than once"),
    });
  });
});

describe("read and prompt", () => {
  const SERVER = `serve({ capabilities: { resources: {}, prompts: {} }, handlers: {
    "resources/list": () => ({ resources: [{ uri: "x://readme", name: "readme" }] }),
    "resources/read": ({ uri }) => uri === "x://reamde" ? Promise.reject(rpcError(-32002, "Not found")) : { contents: [{ uri, text: uri }] },
    "prompts/list": () => ({ prompts: [{ name: "p", arguments: [{ name: "n" }] }] }),
    "prompts/get": (params) => ({ messages: [{ role: "user", content: { type: "text", text: JSON.stringify(params.arguments) } }] }),
  } })`;

  testTogether(
    "expand templates, find names and keep strings",
    [
      [["read", "x://{+path}/{id:3}{?a,b}", "path=c/d", "id=abcdef", "b=1 2"], 0, "x://c/d/abc?b=1%202"],
      [["read", "x://s{?a,b}", '{"a":1,"b":"old"}', "b=new"], 0, "x://s?a=1&b=new"],
      [["read", "readme"], 0, "x://readme"],
      [["read", "x://reamde"], 1, 'Did you mean "x://readme"?'],
      [["read", "x://{id"], 1, "braces do not pair up"],
      [["read", "x://{id}"], 1, 'needs a value for "id"'],
      [["prompt", "p", "n=007"], 0, 'user: {"n":"007"}'],
    ],
    async ([words, code, output]) => {
      const run = await traced(words, SERVER);
      expect(code === 0 ? run.stdout : run.stderr).toContain(output);
      expect(run.code).toBe(code);
    },
  );
});

describe("results", () => {
  test.for([
    ["{ content: [] }", "(the result is empty)\n"],
    [`text("\\x1b[2Jgone")`, "\\u001b[2Jgone\n"],
    [
      `{ content: [{ type: "image", mimeType: "image/png", data: "AAAA" }], structuredContent: 1 }`,
      "[image: image/png, 3 bytes; --json has the data]\nstructuredContent: 1\n",
    ],
    [`{ content: "bare", structuredContent: 1, extra: true }`, 'structuredContent: 1\ncontent: "bare"\nextra: true\n'],
  ])("%s is shown whole and as text", async ([result, output]) => {
    expect((await traced(CALL, returning(result))).stdout).toBe(output);
  });

  test("--log-level shows the server's log beside the result", async () => {
    const { stdout, stderr } = await traced(
      ["call", "count_down", "steps=1", "intervalMs=1", "--log-level", "info"],
      ["mcp-workbench-demo"],
    );
    expect(stderr).toContain("[info]");
    expect(stdout).not.toContain("[info]");
  });

  test("a large one reaches a slow pipe whole, and a closed pipe is no error", async (context) => {
    needPosix(context, "sh");
    const args = [...CALL, "--", ...kitServer(returning(`text("x".repeat(3_000_000))`))];
    const piped = (reader) =>
      workbench(args, {
        program: ["sh", "-c", `("$@"; echo "exit $?" >&2) | ${reader}`, "sh", process.execPath, WORKBENCH],
      });
    const onlyTheSizeNote = expect.stringMatching(/^note \[tools\/result-size\].*\n(?: {2}.*\n){3}exit 0\n$/);
    const slow = await piped("(sleep 1; wc -c)");
    expect([slow.stdout.trim(), slow.stderr]).toEqual(["3000001", onlyTheSizeNote]);
    expect(await piped("head -c 3")).toMatchObject({ stdout: "xxx", stderr: onlyTheSizeNote });
  });
});

describe("failures", () => {
  const broken = returning(`(console.error("trace here"), { ...text("no such city"), isError: true })`);

  testTogether(
    "each kind has its exit code",
    [
      ["a tool error", CALL, broken, 1],
      ["a protocol error", CALL, returning(`Promise.reject(rpcError(-32603, "oops"))`), 1],
      ["bad usage", [...CALL, "--timeout", "soon"], broken, 2],
      ["an unknown flag", [...CALL, "--jsno"], broken, 2],
      ["two servers", [...CALL, "--server", "other"], broken, 2],
      ["a stray --server-config", [...CALL, "--server-config", "host.json"], broken, 2],
      ["a header for a command", [...CALL, "--header", "A: b"], broken, 2],
      ["half of some JSON", [...CALL, '{"a":'], broken, 2],
      ["no server", CALL, ["no-such-program"], 3],
    ],
    async ([, words, server, detailed]) => {
      const runs = await Promise.all([traced(words, server), traced([...words, "--detailed-exit-codes"], server)]);
      expect(runs.map(({ code }) => code)).toEqual([1, detailed]);
    },
  );

  test("a server's command line with no -- before it is named as such", async () => {
    expect((await workbench([...CALL, "node", "server.js"])).stderr).toMatch(/No server was given.*after --/s);
  });

  test("a missing client capability points to the simulated host", async () => {
    expect((await traced(["call", "list_roots"], ["mcp-workbench-demo"])).stderr).toMatch(/-32021.*--root/s);
  });

  test("with --json a tool error is the document, and the server's stderr goes beside it", async () => {
    const { code, json, stderr } = await traced([...CALL, "--json"], broken);
    expect([code, json]).toEqual([1, { ...said("no such city"), isError: true }]);
    expect(stderr).toContain("trace here");
  });

  test("with --json a fatal error leaves stdout empty, and is one line of JSON on stderr", async () => {
    const server = returning(`Promise.reject(rpcError(-32603, "two\\nlines", { at: 1 }))`);
    const { stdout, stderr } = await traced([...CALL, "x=1", "--json"], server, { env: { FORCE_COLOR: "1" } });
    expect([stdout, stderr.split("\n").length]).toEqual(["", 2]);
    expect(JSON.parse(stderr)).toEqual({
      error: {
        code: "rpc-error",
        message: "tools/call was answered with error -32603: two\nlines",
        evidence: [{ label: "data", text: '{"at":1}' }],
      },
      warnings: [expect.stringMatching(/^warning: The schema declares no argument "x"/)],
    });
    const usage = await workbench(["inspect", "--json"]);
    expect([usage.stdout, JSON.parse(usage.stderr).error.code]).toEqual(["", "usage"]);
  });
});

describe("--trace-file", () => {
  const SECRET = "p@ss/w0rd-of-ours";

  test("is versioned, and holds all that passed on stdio with secrets masked", async () => {
    const server = `console.log("banner"); console.error("key is", process.env.SHOP_API_KEY);
      ${returning(`text(process.env.SHOP_API_KEY === "${SECRET}" && "got " + process.env.SHOP_API_KEY)`)}`;
    const run = await traced([...CALL, "--env", `SHOP_API_KEY=${SECRET}`], server);
    const [header, open, ...rest] = run.trace();
    expect(header).toMatchObject({ kind: "header", format: "mcp-workbench-trace", version: 1 });
    expect(open).toMatchObject({
      kind: "open",
      connection: 1,
      seq: 1,
      target: { env: { SHOP_API_KEY: "[REDACTED]" } },
    });
    for (const entry of [
      { kind: "frame", from: "server", text: "banner" },
      { kind: "stderr", text: "key is [REDACTED]" },
      { kind: "exit", code: 0 },
    ]) {
      expect(rest).toContainEqual(expect.objectContaining(entry));
    }
    expect(
      run
        .sent()
        .map(({ method }) => method)
        .slice(-4),
    ).toEqual(["notifications/initialized", "tools/list", "tools/call", "ping"]);
    expect(run.sent("tools/call")[0].params._meta.progressToken).toBe(1);
    expect([run.stdout, run.stderr]).toEqual(["got [REDACTED]\n", expect.stringContaining("--show-secrets")]);
    expect(run.traceText()).not.toContain(SECRET);
    expect((await traced([...CALL, "--env", `SHOP_API_KEY=${SECRET}`, "--show-secrets"], server)).stdout).toBe(
      `got ${SECRET}\n`,
    );
  });

  test("holds HTTP statuses and headers, and no spelling of a credential", async () => {
    const basic = Buffer.from(`user:${SECRET}`).toString("base64");
    const server = await httpFixture(
      (it) => it.method === "tools/call" && it.result(said(`${basic} ${SECRET}`), { "Set-Cookie": "sid=crumb" }),
    );
    const url = `${server.url.replace("//", `//user:${encodeURIComponent(SECRET)}@`)}?api_key=querykey1`;
    const run = await traced(CALL, { url });
    expect(server.sent("tools/call")[0]).toMatchObject({
      path: "/mcp?api_key=querykey1",
      headers: { authorization: `Basic ${basic}` },
    });
    expect(run.trace()).toContainEqual(
      expect.objectContaining({
        kind: "http-response",
        status: 200,
        headers: expect.arrayContaining([["Mcp-Session-Id", "session-1"]]),
      }),
    );
    expect(run.traceText() + run.stdout).not.toMatch(new RegExp(`w0rd|querykey1|crumb|${basic.slice(0, 20)}`));
  });
});
