// One server and one project, checked through every face. `bench` has no face but the terminal.
// `app` needs a browser, so its faces are compared in test/interop/views.test.ts.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { isSuccess } from "../src/base/report/report.js";
import { CHECKS as REGISTRY } from "../src/engines/check/registry.js";
import { agent, suiteOf } from "./agent/support.js";
import { ROOT, workbench } from "./support/cli.js";
import { finished } from "./support/runs.js";
import { kitServer } from "./support/servers.js";
import { socketTo, startUi } from "./support/ui.js";

// Each check finds a warning here, and no error.
const SERVER = `const hello = { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "kit", version: "1" } };
process.on("unhandledRejection", () => send({ id: null, error: { code: -32700, message: "Parse error" } }));
serve({ handlers: { initialize: () => hello }, tools: {
  "get it": {
    run: ({ n = 1 }) => ({ ...text("ok"), isError: !Number.isInteger(n) }),
    inputSchema: { type: "object", properties: { n: { type: "integer", default: 1 } } },
  },
  locked: { description: "Needs a key.", run: () => ({ ...text("No."), isError: true }) },
} });`;

const CHECKS = [
  { kind: "suite", command: "run suite.yaml", tool: ["run_spec", { specPath: "suite.yaml" }] },
  {
    kind: "conformance",
    command: "conformance --protocol-version legacy --server s",
    tool: ["check_conformance", { protocolVersion: "legacy" }],
  },
  { kind: "lint", command: "lint --hosts cursor --server s", tool: ["lint_server", { hosts: ["cursor"] }] },
  { kind: "diff", command: "diff old.json --server s", tool: ["diff_server", { snapshot: "old.json" }] },
  {
    kind: "fuzz",
    command: "fuzz --allow-tools '*' --seed 1 --calls 5 --server s",
    tool: ["fuzz_server", { allowTools: ["*"], seed: "1", calls: 5 }],
  },
  {
    kind: "check",
    command: "check --hosts cursor --server s",
    tool: ["check_server", { hosts: ["cursor"] }],
  },
] as const;

const LIBRARY = `import * as mcpwb from "${pathToFileURL(join(ROOT, "dist", "index.mjs"))}";
const target = JSON.parse(process.argv[2]);
console.log(JSON.stringify({
  suite: await mcpwb.runSuite("suite.yaml"),
  conformance: await mcpwb.checkConformance(target, { protocolVersion: "legacy" }),
  lint: await mcpwb.lintServer(target, { hosts: ["cursor"], serverName: "s" }),
  diff: await mcpwb.diffSnapshots("old.json", await mcpwb.takeSnapshot(target)),
  fuzz: await mcpwb.fuzz(target, { allowTools: ["*"], seed: "1", calls: 5 }),
  check: await mcpwb.check(target, { hosts: ["cursor"], serverName: "s" }),
  overridden: await mcpwb.lintServer(target, { hosts: ["cursor"], strict: false }),
  optedOut: await mcpwb.lintServer(target, { hosts: ["cursor"], config: false }),
}));`;

// Each face spells an option in its own way.
const outcome = (report) => ({
  passed: isSuccess(report),
  findings: report.findings
    .map(({ level, rule, message }) => `${level} ${rule} ${message.replaceAll("--", "")}`)
    .sort(),
});

test.for([
  { name: "no defaults", defaults: {}, passed: true },
  { name: "strict defaults", defaults: { strict: true, allowTools: ["locked"] }, passed: false },
])("with $name, every face gives the same findings and verdict", async ({ defaults, passed }) => {
  const [command, ...args] = kitServer(SERVER);
  const target = { command, args };
  const { stdout: contract } = await workbench(["snapshot", "--", command, ...args]);
  const ui = await startUi(["--server", "s"], {
    files: {
      "workbench.config.yaml": JSON.stringify({ servers: { s: target }, defaults }),
      "suite.yaml": suiteOf("s", { id: "list", act: { method: "tools/list" } }),
      "old.json": contract.replace('"default": 1', '"default": 2'),
      "library.mjs": LIBRARY,
    },
  });
  const cwd = ui.project.dir;
  const [socket, { call }] = [await socketTo(ui), await agent("serve", { project: ui.project })];
  await call("context", { server: "s" });
  const library = (await workbench([JSON.stringify(target)], { cwd, program: [command, "library.mjs"] })).json;
  const web = {
    suite: ["tests", "suites.run", { scope: { of: "all" } }],
    conformance: ["conformance", "checks.conformance", { serverId: "1", protocolVersion: "legacy" }],
    lint: ["lint", "checks.lint", { serverId: "1", hosts: ["cursor"] }],
    diff: ["diff", "checks.diff", { serverId: "1", file: "old.json" }],
    check: [
      "check",
      "checks.whole",
      { serverId: "1", hosts: ["cursor"], allowTools: defaults.allowTools ?? [], runsSuites: false },
    ],
  };

  for (const { kind, command: line, tool } of CHECKS) {
    const [name, ...words] = line.replaceAll("'", "").split(" ");
    const { code, json } = await workbench([name, "--json", ...words], { cwd });
    const expected = outcome(json);
    expect([kind, code, expected.passed]).toEqual([kind, passed ? 0 : 1, passed]);
    expect(expected.findings.join("\n"), kind).toMatch(/^warning /m);
    const checks = kind === "check" ? Object.values(REGISTRY) : [REGISTRY[kind], REGISTRY.conformance];
    const known = (await Promise.all(checks.map((each) => each.rules()))).flat().map(({ id }) => id);
    expect(known).toEqual(expect.arrayContaining(json.findings.map(({ rule }) => rule)));
    expect(outcome(library[kind]), kind).toEqual(expected);
    if (web[kind]) {
      const { report, rows } = await finished(socket, ...web[kind]);
      expect(outcome({ ...report, tests: rows }), kind).toEqual(expected);
    }
    const answer = await call(...tool);
    if (kind === "suite") {
      expect([answer.success, outcome(answer)]).toEqual([passed, expected]);
      continue;
    }
    const rules = (list, key) => [...new Set(list.map((each) => each[key]).filter((id) => id.includes("/")))].sort();
    expect([answer.verdict, rules(answer.untrusted.items, "name"), answer.reproduce]).toEqual([
      passed ? "passed" : "failed",
      rules([...json.findings, ...(json.reasons ?? [])], "rule"),
      [`mcp-workbench ${line}`],
    ]);
  }
  expect([isSuccess(library.overridden), isSuccess(library.optedOut)]).toEqual([true, true]);
});

test("a filtered run that is below the minimum coverage fails in every face, and says why", async () => {
  const [command, ...args] = kitServer(SERVER);
  const ui = await startUi([], {
    files: {
      "workbench.config.yaml": JSON.stringify({ servers: { s: { command, args } }, defaults: { minCoverage: 50 } }),
      "suite.yaml": suiteOf("s", { id: "list", tags: ["quick"], act: { method: "tools/list" } }),
      "newer.json": '{"schemaVersion":2}',
    },
  });
  const cwd = ui.project.dir;
  const { json } = await workbench(["run", "--json", "--tags", "quick"], { cwd });
  const input = { scope: { of: "all" }, tags: ["quick"] };
  const { report, rows } = await finished(await socketTo(ui), "tests", "suites.run", input);
  const answer = await (await agent("serve", { project: ui.project })).call("run_spec", { specPath: "suite.yaml" });
  expect([json.failed, json.success, isSuccess({ ...report, tests: rows }), answer.success]).toEqual([
    0,
    false,
    false,
    false,
  ]);
  expect(answer.reasons).toEqual(["Coverage of kit is 0% (0 of 2), below the minimum of 50%."]);

  const newer = await workbench(["conformance", "--baseline", "newer.json", "--update-baseline", "--server", "s"], {
    cwd,
  });
  expect(newer.stderr).toContain("needs a newer MCP Workbench");
});

test("a secret of one server is masked in its own report, and in no other server's", async () => {
  const word = "tidal-basin-2041";
  const [command, ...args] = kitServer(`serve({ tools: { "${word} tool": () => text("ok") } });`);
  const { call } = await agent("serve", { flags: ["--all-tools"] });
  const lint = async (env) => JSON.stringify((await call("lint_server", { server: { command, args, env } })).untrusted);
  expect(await lint({ API_KEY: word })).not.toContain(word);
  expect(await lint({})).toContain(word);
});
