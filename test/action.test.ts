import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { ACTION, runAction } from "./support/action.js";
import { workbench } from "./support/cli.js";
import { httpFixture } from "./support/http-fixture.js";
import { scratch } from "./support/scratch.js";
import { kitSource } from "./support/servers.js";

const suiteOf = (act: string) => `apiVersion: mcp-workbench.dev/v0alpha1
server: { command: node, args: [server.mjs] }
tests:
  - id: only
    act: ${act}
    assert: [{ kind: status, equals: success }]
`;
const PASSING = suiteOf("{ method: ping }");
const FAILING = suiteOf("{ method: orchard/prune, params: {} }");
const SERVER = { "server-command": "node", "server-args": "server.mjs" };
const placesIn = (run) => run.results.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri);

test("no input is pasted into a script, and each one reaches the scripts", () => {
  const steps = ACTION.runs.steps.filter(({ run }) => run);
  expect(steps.filter(({ run }) => run.includes("${{"))).toEqual([]);
  const env = Object.assign({}, ...steps.map((step) => step.env));
  for (const name of Object.keys(ACTION.inputs)) {
    expect(env[`MCPWB_INPUT_${name.toUpperCase().replaceAll("-", "_")}`]).toBe(`\${{ inputs.${name} }}`);
  }
});

test("a server command alone gets mcp-probe's pack, with its arguments as they were written", async () => {
  const { dir, read, path } = scratch({
    "server.mjs": kitSource(`
      const inputs = Object.keys(process.env).filter((name) => name.startsWith("MCPWB_INPUT"));
      fs.writeFileSync("seen.json", JSON.stringify([process.argv.slice(2), inputs]));
      serve();`),
  });
  const args = `server.mjs -y "two words" --name='a "b"' '' $HOME;* C:\\dir`;
  const { code, log, summary, outputs, uploaded } = await runAction(
    { ...SERVER, "server-args": args },
    { workspace: dir },
  );
  expect(code, log).toBe(0);
  expect(JSON.parse(read("seen.json"))).toEqual([["-y", "two words", '--name=a "b"', "", "$HOME;*", "C:\\dir"], []]);
  expect(outputs["results-dir"]).toBe(path("mcp-probe-results"));
  expect(readdirSync(outputs["results-dir"])).toEqual(["pack.json", "pack.sarif", "pack.xml"]);
  expect(read("mcp-probe-results/pack.xml")).toContain('name="mcp-probe-conformance"');
  expect(summary).toMatch(/^## ✅ [\s\S]*^ {4}.*PASS.*tools_list/m);
  expect(uploaded).toBeUndefined();
});

test("a server that cannot start fails the pack, and the summary says why", async () => {
  const { code, summary, sarif } = await runAction(
    { "server-command": "no-such-server" },
    { workspace: scratch().dir },
  );
  expect(code).toBe(1);
  expect(summary).toMatch(/^## ❌ [\s\S]*FAIL[\s\S]*no-such-server/);
  expect(new Set(placesIn(sarif.runs[0]))).toEqual(new Set([".github/workflows/mcp.yml"]));
});

test("every check runs after one has failed, and their findings are fit for code scanning", async () => {
  const { dir, path } = scratch({
    "my app/old.mjs": kitSource(`serve({ tools: { pick: text, graft: text } });`),
    "my app/server.mjs": kitSource(`console.log("Ready"); serve({ tools: { pick: text } });`),
    "my app/bad.yaml": FAILING,
    "my app/-good.yaml": PASSING,
  });
  await workbench(["snapshot", "--output", "contract.json", "--", "node", "old.mjs"], { cwd: path("my app") });
  const { code, log, summary, sarif, outputs, uploaded } = await runAction(
    {
      ...SERVER,
      suite: "bad.yaml\n-good.yaml\n",
      conformance: "true",
      baseline: "contract.json",
      "protocol-version": "2025-11-25",
      "working-directory": "my app",
      "results-dir": "out",
      "upload-sarif": "true",
    },
    { workspace: dir },
  );
  expect(code).toBe(1);
  expect(log).toContain("::error::MCP Workbench failed in: suite, conformance, diff.");
  expect(log).toContain("::error file=my app/bad.yaml,line=");
  expect(readdirSync(path("my app/out"))).toHaveLength(9);
  for (const word of ["orchard/prune", "Ready", "graft"]) expect(summary).toContain(word);
  expect(uploaded).toBe(outputs["sarif-file"]);
  expect(sarif.runs.map((run) => [run.automationDetails.id, placesIn(run)[0]])).toEqual([
    ["mcp-workbench/suite/", "my%20app/bad.yaml"],
    ["mcp-workbench/conformance/", "my%20app/server.mjs"],
    ["mcp-workbench/diff/", "my%20app/contract.json"],
  ]);
});

test("check runs in a project with no inputs, and takes a contract and accepted findings", async () => {
  const { dir, read, write, path } = scratch({
    "server.mjs": kitSource(`serve({ tools: { "pick plums": text, graft: text } });`),
    "workbench.config.yaml": "server: s\nservers: { s: { command: node, args: [server.mjs] } }",
    "a.yaml": PASSING,
  });
  const job = { workspace: dir };
  const parts = () => JSON.parse(read("mcp-probe-results/check.json")).parts.map((part) => [part.kind, part.success]);
  const bare = await runAction({}, job);
  expect([bare.code, bare.summary]).toEqual([1, expect.stringContaining("pick plums")]);
  expect(readdirSync(path("mcp-probe-results"))).toEqual(["check.json", "check.sarif", "check.xml"]);

  await workbench(["snapshot", "-o", "contract.json"], { cwd: dir });
  write("server.mjs", kitSource(`serve({ tools: { "pick plums": text } });`));
  await workbench(["check", "--baseline", "accepted.json", "--update-baseline"], { cwd: dir });
  const inputs = { check: "true", suite: "a.yaml", baseline: "contract.json", "accepted-findings": "accepted.json" };
  expect((await runAction(inputs, job)).code).toBe(1);
  expect(Object.fromEntries(parts())).toEqual({
    conformance: true,
    lint: true,
    launch: true,
    diff: false,
    suite: true,
  });
  expect((await runAction({ check: "true", baseline: "accepted.json" }, job)).log).toContain("as accepted-findings.");
});

test("lint and fuzz run by themselves", async () => {
  const { dir, read } = scratch({
    "server.mjs": kitSource(`serve({ tools: { "a b": () => ({ ...text("No."), isError: true }) } });`),
  });
  const inputs = { ...SERVER, lint: "true", fuzz: "true", "allow-tools": "*" };
  const { log } = await runAction(inputs, { workspace: dir });
  expect(log).toContain("::error::MCP Workbench failed in: lint, fuzz.");
  const { seed, findings } = JSON.parse(read("mcp-probe-results/fuzz.json"));
  expect([seed, findings.map(({ rule }) => rule)]).toEqual(["1", expect.arrayContaining(["fuzz/never-succeeded"])]);
});

test("a URL replaces the suite's server and gets the headers, which no report shows", async () => {
  const { url, sent } = await httpFixture();
  const { dir, read } = scratch({ "a.yaml": PASSING });
  const headers = "Authorization: Bearer shed-code-7741\nX-Row: north";
  const { code, log, summary } = await runAction({ url, headers, suite: "a.yaml" }, { workspace: dir });
  expect(code, log).toBe(0);
  expect(sent("ping")[0].headers).toMatchObject({ authorization: "Bearer shed-code-7741", "x-row": "north" });
  expect(log + summary + read("mcp-probe-results/suite.json")).not.toContain("shed-code-7741");
});

test("shards merge into one verdict, and a missing shard is no pass", async () => {
  const { dir, read } = scratch({ "server.mjs": kitSource("serve();"), "a.yaml": PASSING, "b.yaml": FAILING });
  const job = { workspace: dir };
  const shard = (part: number) => runAction({ suite: "*.yaml", shard: `${part}/2`, "results-dir": `all/${part}` }, job);
  expect((await Promise.all([shard(1), shard(2)])).map(({ code }) => code).sort()).toEqual([0, 1]);
  expect((await runAction({ merge: "all" }, job)).code).toBe(1);
  expect(JSON.parse(read("mcp-probe-results/merged.json"))).toMatchObject({ passed: 1, failed: 1 });

  const { code, summary, sarif } = await runAction({ merge: "all/1" }, job);
  expect([code, sarif.runs[0].results.map(({ level }) => level)]).toEqual([1, ["error"]]);
  expect(summary).toMatch(/❌ MCP Workbench[\s\S]*2\/2/);
  expect(JSON.parse(read("mcp-probe-results/merged.json"))).toMatchObject({ success: false, passed: 0, errors: 1 });
});

test("a minimum coverage given to a shard fails the merge, and strict fails on a warning", async () => {
  const server = kitSource(`serve({ tools: { "pick plums": text } });`);
  const job = { workspace: scratch({ "server.mjs": server, "a.yaml": suiteOf("{ method: tools/list }") }).dir };
  const [shard, strict] = await Promise.all([
    runAction({ suite: "a.yaml", shard: "1/1", "min-coverage": "80" }, job),
    runAction({ suite: "a.yaml", strict: "true" }, job),
  ]);
  const merged = await runAction({ merge: "mcp-probe-results" }, job);
  expect([shard.code, strict.code, merged.code]).toEqual([0, 1, 1]);
  expect(merged.sarif.runs[0].results.map(({ ruleId }) => ruleId)).toContain("coverage/minimum");
});

test.for([
  [{}, "There is nothing to check"],
  [{ ...SERVER, conformance: "yes" }, 'is true or false, not "yes"'],
  [{ ...SERVER, "server-args": "it's" }, "a quote that is not closed"],
  [{ ...SERVER, shard: "1/2" }, "shard needs suite"],
  [{ ...SERVER, strict: "true" }, "strict needs suite or conformance or baseline"],
  [{ ...SERVER, "protocol-version": "auto" }, "protocol-version is a revision"],
  [{ suite: "a.yaml", baseline: "contract.json" }, "baseline needs server-command or url"],
  [{ suite: "a.yaml", shard: "one\ntwo" }, 'written like 2/3, not "one%0Atwo"'],
  [{ ...SERVER, check: "true", lint: "true" }, "check takes a step of its own, without lint"],
  [{ ...SERVER, "accepted-findings": "a.json" }, "accepted-findings needs suite or"],
  [{ merge: "shards" }, "no shard-I-of-N.json under shards"],
  [{ ...SERVER, "working-directory": "absent" }, "absent is not a folder"],
] as const)("%j is refused before anything runs", async ([inputs, message]) => {
  const { dir, path } = scratch();
  const { code, log, summary } = await runAction(inputs, { workspace: dir });
  expect([code, existsSync(path("mcp-probe-results"))]).toEqual([1, false]);
  expect(log).toMatch(/^::error::.*\n$/);
  expect(log).toContain(message);
  expect(summary).toContain("did not run");
});
