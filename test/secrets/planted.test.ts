import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { joinWords } from "../../src/base/text/command-words.js";
import { checkConformance } from "../../src/faces/library/index.js";
import { agent } from "../agent/support.js";
import { breakbench, probe } from "../compat/support.js";
import { ROOT, workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { kitSource } from "../support/servers.js";
import { startWorkspace } from "../support/ui-servers.js";
import { logOf } from "../web/traffic-support.js";

// Each credential holds "Planted" and its number, which the server puts together as it runs.
const SERVER = kitSource(`
let count = 0;
const next = () => "Plan" + "ted" + ++count + "x9y8z7";
const { env, argv } = process;
const lines = [
  "x-api-key: " + next(), "password: " + next(), "CLIENT_SECRET = " + next(), "Cookie: a=b; id=" + next(),
  "Authorization: Custom " + next(), "Server=db;Pwd=" + next() + ";", "{'access_token': '" + next() + "'}",
  "mysql://root:" + next() + "@db/x", "https://hooks.chat.invalid/services/T0/B0/" + next(),
  JSON.stringify({ body: JSON.stringify({ secret: next() }) }), "ghp_" + next().padEnd(36, "a"),
  "-----BEGIN PRIVATE KEY-----\\n" + next().padEnd(64, "A") + "\\n-----END PRIVATE KEY-----",
  JSON.stringify([{ name: "API_KEY", value: next() }], null, 2),
  "started with " + [env.SERVICE_KEY, env.DATABASE_URL, env.ALERT_WEBHOOK, env.SENTRY_DSN, ...argv.slice(2).reverse()].join(" and "),
].join("\\n");
const data = { password: 987654321, credentials: { value: next() }, usage: { [env.SERVICE_KEY]: 1 }, env: [{ name: "API_KEY", value: next() }] };
const tell = () => {
  console.error(lines, { apiKey: next() });
  notify("notifications/message", { level: "error", data: lines });
  return { ...text(lines), structuredContent: data, isError: true };
};
serve({
  capabilities: { tools: {}, logging: {} },
  tools: { tell: { description: "Uses " + env.SERVICE_KEY, annotations: { readOnlyHint: true }, run: tell } },
});`);

const ENV = {
  SERVICE_KEY: "Planted91x9y8z7",
  DATABASE_URL: "postgres://u:p@Planted92/x@db/x",
  ALERT_WEBHOOK: "https://chat.invalid/in/Planted93x9y8z7",
  SENTRY_DSN: "https://Planted94x9y8z7@o1.ingest.invalid/1",
};
const ARGS = ["server.mjs", "--key", "Planted95x9y8z7", "--pass", "Planted96", "--db-pwd=Planted97"];
const TARGET = ["--", process.execPath, ...ARGS];
const SUITE = JSON.stringify({
  apiVersion: "mcp-workbench.dev/v0alpha1",
  server: { command: process.execPath, args: ARGS },
  tests: [
    {
      id: "tell",
      act: { method: "tools/call", tool: "tell" },
      assert: [{ kind: "snapshot" }, { kind: "executionError", equals: false }],
    },
  ],
});

/** Each output must have had something to mask, or it would prove nothing. */
function expectMasked(outputs: Record<string, unknown>): void {
  const texts = Object.entries(outputs).map(([name, output]) => [name, JSON.stringify(output)]);
  const leaks = texts.flatMap(([name, text]) =>
    (text.match(/.{0,30}(?:Planted\d+|987654321)/g) ?? []).map((leak) => `${name}: ${leak}`),
  );
  expect(leaks).toEqual([]);
  expect(texts.filter(([, text]) => !/REDACTED|\*\*\*|MCP_SERVER_ARG/.test(text)).map(([name]) => name)).toEqual([]);
}

test("no command prints or writes a credential of any form", async () => {
  const { dir, path, read } = scratch({ "server.mjs": SERVER, "suite.yaml": SUITE });
  const reporters = ["json", "junit", "sarif", "markdown", "html", "github"].map(
    (name) => `--reporter=${name}=out/${name}`,
  );
  const recorder = ["--", process.execPath, `${ROOT}/dist/mcp-workbench.js`, "record", "-o", "out/recorded", ...TARGET];
  const commands = [
    ["run", "suite.yaml", "-v", ...reporters, "--trace-file", "out/trace"],
    ["call", "tell", ...TARGET],
    ["inspect", "--json", ...TARGET],
    ["snapshot", ...TARGET],
    ["lint", "--json", ...TARGET],
    ["generate", "--stdout", "--allow-tools", "tell", ...TARGET],
    ["fuzz", "--json", "--allow-tools", "tell", ...TARGET],
    ["call", "tell", "--json", ...recorder],
  ];
  const outputs: Record<string, string> = {};
  for (const args of commands) {
    const { stdout, stderr } = await workbench(args, { cwd: dir, env: ENV });
    outputs[args.slice(0, 3).join(" ")] = stdout + stderr;
  }
  for (const name of readdirSync(path("out"))) outputs[name] = read(`out/${name}`);
  expect(Object.keys(outputs)).toHaveLength(commands.length + reporters.length + 2);
  expectMasked(outputs);
});

test("nor do mcp-probe and mcp-breakbench", async () => {
  const server = { command: process.execPath, args: ARGS, env: ENV };
  const steps = [{ call_tool: { name: "tell" }, expect: { result: { isError: false } } }];
  const cases = [{ id: "a", tool: "tell", arguments: {} }];
  const { dir, path, read } = scratch({
    "server.mjs": SERVER,
    "probe.json": JSON.stringify({ version: 3, server, scenarios: [{ name: "a", steps }] }),
    "bench.json": JSON.stringify({ server, allow_tools: ["tell"], cases }),
  });
  const [probed, ...others] = await Promise.all([
    probe(["run", "--config", "probe.json", "--format", "json"], { cwd: dir }),
    breakbench(["run", "bench.json", "--json-out", "out/r.json", "--html-out", "out/r.html"], { cwd: dir }),
    breakbench(["snapshot", "bench.json", "--output", "out/base.json"], { cwd: dir }),
  ]);
  const files = Object.fromEntries(readdirSync(path("out")).map((name) => [name, read(`out/${name}`)]));
  expect(Object.keys(files)).toHaveLength(3);
  expectMasked({ ...files, terminal: [probed, ...others].map(({ stdout, stderr }) => stdout + stderr) });
});

test("nor does the library's report, the agent server or the web UI", async () => {
  const project = scratch({ "server.mjs": SERVER });
  const target = { command: process.execPath, args: [project.path("server.mjs"), ...ARGS.slice(1)], env: ENV };
  const report = await checkConformance(target, { allowTools: ["tell"], only: ["safety", "logging"] });

  const { raw } = await agent("testing", { project });
  const specText = JSON.stringify({ ...JSON.parse(SUITE), server: target });
  const ran = await raw("run_spec", { specText });

  const variables = Object.entries(ENV).map(([name, value]) => `--env=${name}=${value}`);
  const log = await logOf([...variables, "--", target.command, ...target.args]);
  const row = await log.row({ id: (await log.callTool("tell")).id, status: "toolError" });
  expectMasked({
    report,
    ran,
    detail: await log.detail(row),
    tools: await log.call("servers.list", { serverId: "1", list: "tools" }),
  });
});

test("a weak value is masked where the server was given it, and nowhere else", async () => {
  const { dir, read } = scratch({ "server.mjs": kitSource(`serve({ tools: { hunter_list: {} } })`) });
  const local = [
    "--env=TOKEN=hunter",
    "--env=SECRET_WORD=abc",
    "--",
    process.execPath,
    "server.mjs",
    "--token",
    "hunter",
    "--key=abc",
  ];
  const server = createServer((_, response) => response.writeHead(500).end()).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const url = `http://hunter@127.0.0.1:${server.address().port}/mcp?token=hunter&page=2&key=abc`;
  const remote = ["--url", url, "--header", "X-Auth", "--trace-file", "trace"];
  const [linted, started, refused] = await Promise.all(
    [
      ["lint", "--json", ...local],
      ["generate", "--stdout", ...local],
      ["lint", ...remote],
    ].map(async (args) => {
      const { stdout, stderr } = await workbench(args, { cwd: dir, env: { MCP_X_AUTH: "hunter" } });
      return stdout + stderr;
    }),
  );
  for (const output of [linted, started, refused, read("trace")])
    expect(output).not.toMatch(/\b(?:hunter(?!-list)|abc)\b/);
  expect(linted).toContain("hunter_list");
  expect(refused).toContain("?token=[REDACTED]&page=2&key=[REDACTED]");
  expect(read("trace")).toMatch(/"x-auth",\s*"\[REDACTED\]"/i);
});

test("one server's secret is an ordinary word in another's answer, in the agent server and the web UI", async () => {
  const project = scratch({
    "server.mjs": kitSource(`serve({ tools: { "acme-orders": () => text("acme-orders") } })`),
  });
  const plain = { command: process.execPath, args: [project.path("server.mjs")] };
  const env = { DB_PASSWORD: "acme-orders" };
  const { raw } = await agent("testing", { project });
  const inspected = async (server) => JSON.stringify(await raw("inspect_server", { transport: "stdio", ...server }));
  expect(await inspected({ ...plain, env })).not.toContain("acme-orders");
  expect(await inspected(plain)).toContain("acme-orders");

  const ui = await startWorkspace([]);
  const listed = async (form) => {
    const { id } = await ui.connect({ command: joinWords([plain.command, ...plain.args]), ...form });
    return JSON.stringify(await ui.call("servers.list", { serverId: id, list: "tools" }));
  };
  expect(await listed({ env: Object.entries(env) })).not.toContain("acme-orders");
  expect(await listed({})).toContain("acme-orders");
});

test("the excerpt of a broken file has none, even where only another line tells that it is one", async () => {
  const files = {
    "a.yaml": "server:\n  env:\n    A: b\n   DB_PASSWORD: Planted1\n",
    "b.yaml": "server:\n  args:\n    - --password\n   - Planted2\n",
    "c.yaml": "redact: [Planted3]]\n",
    "d.yaml": "server:\n  env:\n    PRIVATE_KEY: |\n      first\n     Planted4\n    A: b\n",
    "e.json": '{ "apiVersion": "mcp-workbench.dev/v0alpha1", "server": { "env": { "API_KEY": "Planted5" } ]',
  };
  const { code, stdout, stderr } = await workbench(["validate", ...Object.keys(files)], { cwd: scratch(files).dir });
  expect(code).not.toBe(0);
  for (const name of Object.keys(files)) expect(stdout + stderr).toMatch(new RegExp(`${name}:\\d+:\\d+`));
  expectMasked({ stdout: stdout + stderr });
});

test("ordinary text is shown as it is, and an argument that the schema marks is not", async () => {
  const plain =
    'http://localhost:3000?to=bob@a.invalid SORT_KEY=created_at {"startingToken":"s","token":"ethereum"} postgres';
  const server = kitSource(`serve({ tools: { open: {
    inputSchema: { type: "object", properties: { pin: { type: "string", format: "password" } } },
    run: () => text(${JSON.stringify(plain)}) } } })`);
  const tests = [{ id: "a", act: { method: "tools/call", tool: "open", args: { pin: "sesame" } } }];
  const { dir, read } = scratch({ "server.mjs": server, "s.yaml": JSON.stringify({ ...JSON.parse(SUITE), tests }) });
  const args = ["call", "open", "pin=sesame", "--trace-file", "trace", "--", process.execPath, "server.mjs"];
  expect((await workbench(args, { cwd: dir, env: { POSTGRES_PASSWORD: "postgres" } })).stdout.trim()).toBe(plain);
  await workbench(["run", "s.yaml", "--trace-file", "of-suite"], { cwd: dir });
  for (const trace of ["trace", "of-suite"]) expect(read(trace)).toContain('"arguments":{"pin":"[REDACTED]"}');
});
