import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { json as readJson } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { call, is, project, SERVER, statuses, suite } from "./project.js";

const FORMATS = ["json", "junit", "sarif", "markdown", "html", "github", "terminal"];
const EVERY_OUTPUT = [
  ...FORMATS.flatMap((name) => ["--reporter", `${name}=out/${name}`]),
  ...["--trace-file", "out/trace", "--snapshots-dir", "out", "--coverage", "-v"],
];
const wrong = is("$.content[0].text", "something else");

async function everythingWritten({ cli, path, read }, flags: string[], env = {}) {
  const { stdout, stderr } = await cli(["run", ...EVERY_OUTPUT, ...flags], env);
  return { stdout, stderr, ...Object.fromEntries(readdirSync(path("out")).map((name) => [name, read(`out/${name}`)])) };
}

/** Every planted value is "planted" and a word, and matches no pattern of the redactor. */
const leaks = (outputs: Record<string, string>) =>
  Object.entries(outputs).flatMap(([name, text]) =>
    (text.match(/planted[A-Z]\w+/g) ?? []).map((found) => `${name}: ${found}`),
  );

test("a secret from the environment, --env, --var, the suite or a capture is in nothing that is written", async () => {
  const server = `const { OUTER_TOKEN, FLAG_TOKEN, FILE_KEY } = process.env;
  serve({ tools: {
    login: () => ({
      content: [{ type: "text", text: "Use plantedCaptured from now on" }, { type: "text", text: '{"refreshToken":"plantedInText"}' }],
      structuredContent: { accessToken: "plantedCaptured" },
    }),
    tell: (args) => {
      const all = [OUTER_TOKEN, FLAG_TOKEN, FILE_KEY, ...Object.values(args)].join(" ");
      console.error("saw " + all);
      console.log("stray " + all);
      fs.writeFileSync("received", all);
      if (args.refuse) throw rpcError(-32000, all);
      return text(all);
    },
  } });`;
  const args = {
    a: "${{ vars.apiToken }}",
    b: "${{ login.structuredContent.accessToken }}",
    c: "${{ login.content[1].text.refreshToken }}",
    password: "plantedLine",
  };
  const tests = [
    { id: "login", storeAs: "login", act: call("login"), assert: [{ kind: "snapshot" }] },
    { id: "refused", act: call("tell", { ...args, refuse: true }) },
    { id: "tell", act: call("tell", args), assert: [{ kind: "snapshot" }] },
    { id: "wrong", retry: 1, act: call("tell", args), assert: [wrong] },
  ];
  // On one line, so that every failure quotes the secrets that are written in the suite.
  const file = suite({ server: { ...SERVER, env: { FILE_KEY: "plantedFile7" } }, tests }).replace(/\n */g, " ");
  const folder = project({ "s.yaml": file }, server);
  const flags = ["--env", "FLAG_TOKEN=plantedFlag", "--var", "apiToken=plantedVar"];
  const outputs = await everythingWritten(folder, flags, { OUTER_TOKEN: "plantedOuter" });
  expect(folder.read("received")).toBe(
    "plantedOuter plantedFlag plantedFile7 plantedVar plantedCaptured plantedInText plantedLine",
  );
  expect(statuses(JSON.parse(outputs.json))).toEqual({
    login: "passed",
    refused: "error",
    tell: "passed",
    wrong: "failed",
  });
  expect(leaks(outputs)).toEqual([]);
  for (const name of [...FORMATS, "trace", "login.json", "tell.json"])
    expect(outputs[name], name).toContain("REDACTED");
});

test("a captured value that proves a secret only when it is sent is masked in the earlier result too", async () => {
  const tests = [
    { id: "login", storeAs: "login", act: call("any") },
    { id: "use", act: call("any", { token: "${{ login.content[0].text }}" }) },
  ];
  const { cli } = project({ "s.yaml": suite({ tests }) }, 'serve({ tools: { any: () => text("plantedLate7") } });');
  const { json } = await cli(["run", "--json"]);
  expect(json.tests.map((each) => each.rawResult.content[0].text)).toEqual(["[REDACTED]", "[REDACTED]"]);
});

test("a secret header is in nothing that is written, though the server repeats it", async () => {
  let received = "";
  const server = createServer(async (request, response) => {
    const { id, method, params } = request.method === "POST" ? await readJson(request) : {};
    if (id === undefined) return response.writeHead(request.method === "POST" ? 202 : 405).end();
    const { authorization, "x-api-key": key, "x-tenant": tenant } = request.headers;
    received = `${authorization.split(" ")[1]} ${key} ${tenant}`;
    const serverInfo = { name: "repeater", version: "1" };
    const results = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
      "tools/list": { tools: [] },
    };
    const result = results[method] ?? { content: [{ type: "text", text: received }] };
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const file = suite({
    server: {
      url: `http://127.0.0.1:${server.address().port}/mcp`,
      headers: { "X-Api-Key": "plantedHeader" },
      headersFromEnv: { "X-Tenant": "TENANT" },
    },
    tests: [
      { id: "tell", act: call("tell"), assert: [{ kind: "snapshot" }] },
      { id: "wrong", act: call("tell"), assert: [wrong] },
    ],
  });
  const flags = ["--header", "Authorization: Bearer plantedFlag"];
  const outputs = await everythingWritten(project({ "s.yaml": file }), flags, { TENANT: "plantedTenant" });
  expect(received).toBe("plantedFlag plantedHeader plantedTenant");
  expect(leaks(outputs)).toEqual([]);
  expect(outputs["tell.json"]).toContain("[REDACTED] [REDACTED] [REDACTED]");
});

test("an error in a suite does not quote its secrets", async () => {
  const { stderr } = await project({
    "s.yaml": [
      "apiVersion: mcp-workbench.dev/v0alpha1",
      "server: { comand: node, args: [--token, plantedArgument], env: { DB_PASSWORD: plantedFile } }",
      "tests: [{ id: a, act: { method: tools/call, tol: x, args: { token: plantedLine7 } } }]",
    ].join("\n"),
  }).cli(["run"]);
  expect(leaks({ stderr })).toEqual([]);
  expect(stderr).toMatch(/DB_PASSWORD: \[REDACTED\].*token: \[REDACTED\]/s);
});

test.for(["comand: node", 'command: "${{ env.NOT_SET_ANYWHERE }}"'])(
  "nor does one in the config file: %s",
  async (slip) => {
    const config = `servers: { db: { ${slip}, env: { DB_PASSWORD: plantedFile } } }`;
    const { stderr } = await project({ "workbench.config.yaml": config }).cli(["run", "--server", "db"]);
    expect(leaks({ stderr })).toEqual([]);
    expect(stderr).toContain("DB_PASSWORD: [REDACTED]");
  },
);
