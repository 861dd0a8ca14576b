import { existsSync, readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { shellLine } from "../../src/base/text/shell.js";
import { connect, ExactNumber } from "../../src/faces/library/index.js";
import { WORKBENCH, workbench } from "../support/cli.js";
import { listening } from "../support/listening.js";
import { symlink } from "../support/platform.js";
import { scratch } from "../support/scratch.js";
import { kitSource } from "../support/servers.js";
import { agent, FAULTY, isRunning, NODE, STATELESS, SURFACES, suiteOf } from "./support.js";

const SERVER = { command: NODE, args: ["server.mjs"] };
const CONFIG = JSON.stringify({ servers: { local: SERVER } });
const REVEALED =
  "call_server check_conformance lint_server diff_server fuzz_server check_view read_traffic restart_server save_report".split(
    " ",
  );
const sizeOf = (answer: object) => JSON.stringify(answer).length;

test("the opening tool list costs under 2,000 tokens by our own lint", async () => {
  const flags = ["--protocol-version", "legacy", "--only", "tokens/budget", "--max-tokens", "1999", "--json"];
  const { code, json } = await workbench(["lint", ...flags, "--", NODE, ...SURFACES.serve]);
  expect([code, json.findings, json.hostMatrix.rows.length]).toEqual([0, [], 11]);
  expect(json.hostMatrix.rows.at(-1).tokens).toBeLessThan(2000);
});

test("with every tool listed under a portable name, our own lint finds no error", async () => {
  const flags = ["--all-tools", "--portable-names"];
  const { code, json } = await workbench([
    "lint",
    "--protocol-version",
    "legacy",
    "--json",
    "--",
    NODE,
    ...SURFACES.serve,
    ...flags,
  ]);
  expect([code, json.tests.length]).toEqual([0, 23]);
  const { call } = await agent("serve", { flags, relists: false });
  expect((await call("artifact_begin", { type: "adr", title: "t", select: true })).context.sync.status).toBe(
    "unchanged",
  );
  expect((await call("artifact_validate")).valid).toBe(false);
});

test("a selected server is called, edited, restarted, compared and written up", async () => {
  const project = scratch({ "server.mjs": FAULTY });
  const { call, refused, toolNames, client } = await agent("serve", { project });
  const opening = await toolNames();
  expect((await refused("call_server", { tool: "get_count", server: SERVER })).text).toContain(
    "call context with server",
  );
  expect((await refused("context", { focus: "lost", server: "nobody" })).code).toBe("workbench.context.patch.invalid");

  const context = await call("context", { server: { ...SERVER, env: { SERVICE_API_KEY: "hunter2-hunter2" } } });
  expect(context).toMatchObject({
    sync: { status: "synced", required: ["tools/list"] },
    server_status: { running: true, toolCount: 8 },
  });
  expect(context.focus).toBeUndefined();
  expect(await toolNames()).toEqual([...opening, ...REVEALED]);
  const said = async (tool: string) => (await call("call_server", { tool })).untrusted.result.content[0].text;
  expect([await said("get_count"), await said("get_count"), await said("get_secret")]).toEqual([
    "1",
    "2",
    "It is [REDACTED]",
  ]);
  expect((await refused("call_server", { tool: "get_cuont" })).text).toMatch(
    /Did you mean "get_count"\?.*add force: true/,
  );
  expect((await call("call_server", { tool: "hang", timeoutMs: 20 })).untrusted.problems[0]).toContain(
    "raise timeoutMs",
  );

  const flood = await call("call_server", { tool: "flood" });
  let whole = "";
  for (let offset = 0; offset !== undefined; ) {
    const page = await call("get_detail", { id: flood.detailId, offset });
    expect(sizeOf(page)).toBeLessThanOrEqual(8000);
    [whole, offset] = [whole + page.untrusted.text, page.nextOffset];
  }
  expect(JSON.parse(whole).result.content[0].text).toBe("\u0001é😀".repeat(20000));

  const crash = await call("call_server", { tool: "crash" });
  expect([crash.outcome, crash.untrusted.problems[0]]).toEqual([
    "failed",
    expect.stringMatching(/code 3.*out of cheese/s),
  ]);
  const traffic = await call("read_traffic", { limit: 100 });
  expect(traffic.untrusted.entries.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(["open", "client", "server", "stderr", "exit"]),
  );
  expect(JSON.stringify([context, traffic])).not.toContain("hunter2");
  expect(Math.max(sizeOf(flood), sizeOf(traffic))).toBeLessThanOrEqual(8000);
  expect((await call("call_server", { tool: "get_count" })).restarted).toBe(true);

  project.write("server.mjs", "syntax error");
  expect(await call("restart_server")).toMatchObject({
    running: false,
    untrusted: { problems: [expect.stringContaining("SyntaxError")] },
  });
  project.write("server.mjs", FAULTY.replace("++count", '"edited"').replace("flood:", '"```\\n## Injected":'));
  expect((await call("restart_server")).running).toBe(true);
  expect(await said("get_count")).toBe("edited");
  const open = project.read("server.pid");

  const diff = await call("diff_server");
  expect([diff.verdict, diff.untrusted.items[0].message]).toEqual(["failed", expect.stringContaining('"flood" was')]);
  const { artifact, next } = await call("save_report", { reportId: diff.reportId });
  const { sections } = await call("artifact.get", { artifact_id: artifact.id });
  expect(Object.keys(sections)).toEqual([
    "question",
    "sources",
    "findings",
    "implications",
    "source_refs",
    "open_questions",
  ]);
  expect(sections.findings).toContain('"flood" was');
  expect(sections.sources).toContain(
    `mcp-workbench diff before.json --env SERVICE_API_KEY="$SERVICE_API_KEY" -- ${shellLine([NODE])} server.mjs`,
  );
  expect(next).toEqual([expect.stringContaining("implications")]);

  await call("context", { server: null });
  expect([await toolNames(), isRunning(open)]).toEqual([opening, false]);
  await call("context", { server: SERVER });
  await client.close();
  await vi.waitUntil(() => !isRunning(project.read("server.pid")), 20_000);
});

test("in 2026-07-28 each check takes its server, and answers with failures first and detail by id", async () => {
  const many = kitSource(
    `serve({ tools: Object.fromEntries(Array.from({ length: 80 }, (_, n) => [(n > 70 ? "bad." : "t") + n, () => text("")])) });`,
  );
  const project = scratch({
    "server.mjs": FAULTY,
    "many.mjs": many,
    "noisy.mjs": `${FAULTY}console.log("ready");`,
    "workbench.config.yaml": CONFIG,
  });
  const { call, refused, toolNames } = await agent("serve", { project, revision: STATELESS });
  expect(await toolNames()).toEqual(expect.arrayContaining([...REVEALED, "artifact.update"]));
  expect((await refused("diff_server", { server: "local" })).text).toContain("nothing to compare with");

  const lint = await call("lint_server", { server: { command: NODE, args: ["many.mjs"] } });
  const { error, warning, note } = lint.findings;
  expect([lint.verdict, lint.untrusted.items[0].level, lint.untrusted.items.length + lint.omitted]).toEqual([
    "failed",
    "error",
    error + warning + note,
  ]);
  expect(lint.omitted).toBeGreaterThan(0);
  expect(sizeOf(lint)).toBeLessThanOrEqual(8000);
  expect((await call("get_detail", { id: `${lint.reportId}.${error + warning + note}` })).untrusted.text).toMatch(
    /^(warning|note) /,
  );
  expect((await refused("get_detail", { id: "r0" })).text).toContain("Run the tool again");

  const conformance = await call("check_conformance", {
    server: { command: NODE, args: ["noisy.mjs"] },
    only: ["stdio"],
    protocolVersion: "2025-11-25",
    allowTools: ["get_count"],
  });
  expect([conformance.verdict, conformance.untrusted.items[0].name]).toEqual([
    "failed",
    expect.stringMatching(/^stdio/),
  ]);
  expect((await refused("fuzz_server", { server: "local" })).text).toContain("allowTools (get_count");
  const fuzz = await call("fuzz_server", { server: "local", allowTools: ["crash"], calls: 1 });
  expect(fuzz.untrusted.items[0]).toMatchObject({ name: "fuzz/crash", example: "{}" });
  expect((await call("get_detail", { id: fuzz.untrusted.items[0].id })).untrusted.text).toMatch(
    /out of cheese.*mcp-workbench call crash/s,
  );
  const again = await workbench([...fuzz.reproduce[0].split(" ").slice(1), "--json"], { cwd: project.dir });
  expect(again.json.findings[0].rule).toBe("fuzz/crash");

  const specText = suiteOf(undefined, { id: "a", act: { method: "tools/call", tool: "crash" } });
  const { reportId } = await call("run_spec", { specText, server: "local" });
  expect((await call("explain_failure", { reportId })).summary).toBe("1 protocol failure");
  expect(project.read((await call("save_report", { reportId })).artifact.path)).toContain(specText);
});

test("check_server needs no selection in a project, tells a finding once, and says what it left out", async () => {
  const assert = [{ kind: "plum" }];
  const project = scratch({
    "server.mjs": kitSource(`console.log("Ready"); serve({ tools: { pick: () => text("pear") } });`),
    "plugin.mjs": `export default { manifest: { name: "p", version: "1", apiVersion: "0.4" }, register: (host) =>
      host.registerAssertion({ kind: "plum", check: () => ({ passed: false, message: "No plum." }) }) };`,
    "a.yaml": suiteOf(undefined, { id: "picks", act: { method: "tools/call", tool: "pick" }, assert }),
    "workbench.config.yaml": JSON.stringify({
      server: "local",
      servers: { local: SERVER },
      suites: "a.yaml",
      ignore: ["jsonrpc", "lifecycle"],
      plugins: ["./plugin.mjs"],
    }),
  });
  const { call } = await agent("serve", { project });
  const { verdict, untrusted, reportId } = await call("check_server");
  const errors = untrusted.items.filter(({ level }) => level === "error");
  expect([verdict, errors]).toMatchObject([
    "failed",
    [{ name: expect.stringMatching(/^stdio/) }, { name: "picks", message: "No plum." }],
  ]);
  expect(untrusted.notChecked).toContainEqual({ kind: "contract", command: expect.stringContaining("--server local") });
  expect((await call("get_detail", { id: reportId })).untrusted.text).toContain("reproduce: mcp-workbench check");
});

test("a 64-bit integer reaches the server under test with all its digits, and comes back so", async () => {
  const echo = kitSource(
    `serve({ tools: { echo: (_, { id, line }) => (console.log('{"jsonrpc":"2.0","id":' + id + ',"result":{"content":[],"structuredContent":' + /\\{"n":\\d+\\}/.exec(line) + "}}"), SILENCE) } });`,
  );
  const project = scratch({ "server.mjs": echo });
  const ours = await connect({ command: NODE, args: [WORKBENCH, "serve", "--project", project.dir] });
  const n = new ExactNumber("9007199254740993");
  const result = await ours
    .callTool("call_server", { server: SERVER, tool: "echo", arguments: { n } })
    .finally(() => ours.close());
  expect(result.structuredContent.untrusted.result.structuredContent).toEqual({ n });
});

test.for(["serve", "testing"] as const)(
  "confined, %s starts and reaches only the configured servers",
  async (surface, context) => {
    let requests = 0;
    const { origin: url } = await listening((_, response) => response.writeHead(500).end(String(++requests)));
    const marking = (name: string) => `import fs from "node:fs"; fs.writeFileSync("ran-${name}", "");`;
    const other = { command: NODE, args: ["other.mjs"] };
    const outside = scratch({ "suite.yaml": suiteOf("local") });
    const project = scratch({
      "server.mjs": FAULTY,
      "other.mjs": marking("other"),
      "plugin.mjs": marking("plugin"),
      "workbench.config.yaml": JSON.stringify({ servers: { local: SERVER }, plugins: ["./plugin.mjs"] }),
      ".mcp.json": JSON.stringify({ mcpServers: { hosted: other } }),
      "other.yaml": suiteOf(other),
    });
    symlink(context, outside.path("suite.yaml"), project.path("link.yaml"));
    const confinement =
      surface === "serve" ? { flags: ["--confine"], revision: STATELESS } : { env: { WORKBENCH_CONFINE: "1" } };
    const { call, refused } = await agent(surface, { project, ...confinement });
    const altered = [
      { ...SERVER, env: { NODE_OPTIONS: "--import ./other.mjs" } },
      { ...SERVER, cwd: outside.dir },
    ];
    const written = [other, { ...SERVER, args: ["server.mjs", "more"] }, { command: NODE }, { url }];
    const servers = [...written, ...altered, "hosted"];
    const routes = [
      ...["inspect_server", "generate_spec"].flatMap((name) =>
        written.map((server) => [name, { transport: server.url ? "streamable-http" : "stdio", ...server }]),
      ),
      ...servers.map((server) => ["run_spec", { specText: suiteOf(server) }]),
      [
        "run_spec",
        {
          specText: suiteOf({ command: NODE, args: ["${{ vars.file }}"] }).replace(
            "{",
            '{"vars":{"file":"other.mjs"},',
          ),
        },
      ],
      [
        "run_spec",
        {
          specText: JSON.stringify({
            version: 1,
            server: other,
            scenarios: [{ name: "s", steps: [{ send: { method: "ping" }, expect: { result: {} } }] }],
          }),
        },
      ],
      [
        "run_spec",
        {
          specText: JSON.stringify({
            server: other,
            allow_tools: ["t"],
            cases: [{ id: "c", tool: "t", arguments: {} }],
          }),
        },
      ],
      ...[
        suiteOf({ url: "${{ env.HOME }}" }),
        suiteOf("local", { id: "a", act: { method: "tools/call", tool: "get_args", args: { a: "${{ env.HOME }}" } } }),
        suiteOf("local").replace("{", '{"vars":{"a":"${{ env.HOME }}"},'),
      ].map((specText) => ["run_spec", { specText }]),
      ...["other.yaml", "link.yaml", outside.path("suite.yaml")].map((specPath) => ["run_spec", { specPath }]),
    ];
    if (surface === "serve") {
      for (const server of [...servers, url]) {
        routes.push(["call_server", { server, tool: "t" }]);
        for (const name of ["context", ...REVEALED.slice(1, 7)])
          routes.push([name, { server, ...(name === "check_view" && { tool: "t" }) }]);
      }
      for (const name of ["inspect_server", "generate_spec"])
        routes.push([name, { server: "hosted" }], [name, { server: url }]);
      routes.push(["run_spec", { specText: suiteOf("local"), server: url }]);
      routes.push(
        ["diff_server", { server: "local", snapshot: "a.json", base: "HEAD" }],
        ["diff_server", { server: "local", snapshot: "link.yaml" }],
      );
    }
    for (const [name, args] of routes)
      expect((await refused(name, args)).text, JSON.stringify([name, args])).toContain("this server is confined");
    expect(existsSync(project.path("server.pid"))).toBe(false);

    const { yaml } = await call("generate_spec", { transport: "stdio", ...SERVER });
    expect((await call("run_spec", { specText: yaml })).passed).toBe(3);
    expect((await call("run_spec", { specText: suiteOf("local") })).success).toBe(true);
    expect([readdirSync(project.dir).filter((name) => name.startsWith("ran-")), requests]).toEqual([[], 0]);
  },
);

test("unconfined, a suite can use the assertion kinds of the config's plugins", async () => {
  const plugin = `export default { manifest: { name: "p", version: "1", apiVersion: "0.4" }, register(context) {
    context.registerAssertion({ kind: "never", check: () => (console.log("stray"), { passed: false, message: "Never." }) });
  } };`;
  const project = scratch({
    "server.mjs": FAULTY,
    "plugin.mjs": plugin,
    "workbench.config.yaml": "plugins: [./plugin.mjs]",
  });
  const { call, seen } = await agent("serve", { project });
  const { failures } = await call("run_spec", {
    specText: suiteOf(SERVER, { id: "a", act: { method: "ping" }, assert: [{ kind: "never" }] }),
  });
  expect(failures[0].reason).toBe("Never.");
  await vi.waitUntil(() => seen.stderr.includes("stray"), 20_000);
});

test("a suite generated for a named server runs as it is, though the config holds a secret", async () => {
  const local = { ...SERVER, env: { SERVICE_API_KEY: "s3cret-value-123" } };
  const project = scratch({ "server.mjs": FAULTY, "workbench.config.yaml": JSON.stringify({ servers: { local } }) });
  const { call } = await agent("serve", { project });
  const { yaml } = await call("generate_spec", { server: "local" });
  expect(yaml).toContain("\nserver: local\n");
  expect((await call("run_spec", { specText: yaml })).passed).toBe(3);
});
