import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildReport } from "../../src/base/report/report.js";
import { en } from "../../src/base/text/locales/en/index.js";
import { overviewOf } from "../../src/services/reporters/common/overview.js";
import { call, suite, until } from "../scenarios/project.js";
import { workbench } from "../support/cli.js";
import { kitServer } from "../support/servers.js";
import { found, verdicts, weather } from "./support.js";

const SUITE = suite({ server: "weather", tests: [{ id: "sunny", act: call("get_weather", { city: "Seoul" }) }] });

async function wholeProject() {
  const config = { contract: "contract.json", suites: "suite.yaml", defaults: { allowTools: "get_weather" } };
  const folder = weather(config, { "suite.yaml": SUITE });
  await folder.cli(["snapshot"]);
  return folder;
}

test("a healthy server passes in 20 lines and 4 starts, and is told what was not checked", async () => {
  const { cli, starts } = weather();
  const { code, stdout } = await cli(["check"]);
  expect(stdout).toMatch(/^weather 1 · stdio\n {2}✓ conformance .*\n {2}✓ lint .*\n {2}✓ launch /);
  expect(stdout).toContain("claim to be read-only: mcp-workbench check --allow-tools get_weather\n");
  expect(stdout).toContain("mcp-workbench snapshot -o contract.json && mcp-workbench check --contract contract.json");
  expect([code, stdout.trimEnd().split("\n").length <= 20]).toEqual([0, true]);
  expect(starts()).toBeLessThanOrEqual(4);
});

test("a mistake in many tools counts once and says what was seen, and minor advice is no warning", async () => {
  const { cli, breaks, read } = weather({ ignore: ["jsonrpc", "lifecycle", "cancellation"] });
  breaks("many");
  const [{ stdout }, strict] = await Promise.all([
    cli(["check", "--reporter", "json=r.json"]),
    cli(["check", "--strict", "--only", "pagination"]),
  ]);
  expect(found(JSON.parse(read("r.json")))).toContain("pagination/invalid-cursor");
  expect(stdout).not.toContain("pagination/");
  expect(stdout).toMatch(/✓ conformance .*\n {2}⚠ lint +3 warnings .*\nPASS .*, 3 warnings/s);
  expect(stdout).toContain("[claude/description-length] The description has 4160 characters.");
  expect(stdout).toMatch(/Calls of 13 tools.* --allow-tools (\w+,){7}\w+\n/);
  expect(strict.stdout).toMatch(/✗ conformance +1 warning.*\[pagination\/invalid-cursor\].*FAIL +1 to fix/s);
});

test.for(["check", "conformance"])("%s fails a server that prints only on its first start", async (command) => {
  const { cli, breaks } = weather();
  breaks("first");
  const { code, json } = await cli([command, "--json"]);
  expect([code, found(json, /error/)]).toEqual([1, ["stdio/stdout-only-messages"]]);
  expect(JSON.stringify(json.findings)).toMatch(/Created the database.*only on the first connection/);
});

test("a credential that is logged only on the first start is found, and masked", async () => {
  const { cli, breaks } = weather();
  breaks("first-leak");
  const { code, json, stdout } = await cli(["check", "--json", "--env", "DB_PASSWORD=Zx9qT7mPw2Lk81"]);
  expect([code, found(json, /error/)]).toEqual([1, ["safety/secret-in-log"]]);
  expect(stdout).not.toContain("Zx9qT7mPw2Lk81");
});

test("a contract takes it to no more than 4 starts", async () => {
  const { cli, breaks, starts } = weather({ contract: "contract.json" });
  await cli(["snapshot"]);
  breaks();
  const { json } = await cli(["check", "--json"]);
  expect(verdicts(json)).toEqual({ conformance: true, lint: true, launch: true, diff: true });
  expect(starts()).toBeLessThanOrEqual(4);
});

test("it gives the findings of the separate commands, each once, and one part's failure stops no other", async () => {
  const { cli, breaks, read } = await wholeProject();
  breaks("print", "required", "name", "crash", "dropped");
  const commands = ["conformance --protocol-version 2025-11-25", "lint", "diff", "run", "fuzz --seed 1 --calls 100"];
  const [{ code, stdout }, ...separate] = await Promise.all([
    cli(["check", "--reporter", "json=r.json", "--reporter", "markdown=r.md", "--html", "r.html"]),
    ...commands.map((line) => cli([...line.split(" "), "--json"])),
  ]);
  const report = JSON.parse(read("r.json"));
  expect(found(report, /./).sort()).toEqual([...new Set(separate.flatMap(({ json }) => found(json, /./)))].sort());
  expect(found(report)).toEqual(expect.arrayContaining(["diff/revision-removed", "fuzz/crash get_weather"]));
  expect(verdicts(report)).toEqual({
    conformance: false,
    lint: false,
    launch: true,
    diff: false,
    suite: false,
    fuzz: false,
  });

  const shown = [...stdout.matchAll(/^error \[(.+?)\]/gm)].map(([, rule]) => rule);
  expect([code, shown]).toEqual([
    1,
    ["stdio/stdout-only-messages", "fuzz/crash", "claude/tool-name", "diff/revision-removed", "diff/input-narrowed"],
  ]);
  expect(stdout).toMatch(/stdout: Listening\n {2}help: /);
  for (const page of [read("r.md"), read("r.html")]) {
    const places = ["5 to fix", "What to fix", ...shown, "Not checked"].map((text) =>
      page.indexOf(text, page.indexOf("5 to fix")),
    );
    expect(places).toEqual(places.filter((place) => place > 0).sort((a, b) => a - b));
  }
});

test("parts are chosen by name, area or rule, and a bad file fails only its own", async () => {
  const { cli, breaks, write } = await wholeProject();
  breaks("name");
  write("suite.yaml", "tests: [");
  const run = (...flags: string[]) => cli(["check", "--json", ...flags]);
  const [some, broken, typo, idle] = await Promise.all([
    run("--only", "openai,diff"),
    run("--only", "suite,diff"),
    run("--only", "lnit"),
    weather().cli(["check", "--only", "diff"]),
  ]);
  expect([verdicts(some.json), found(some.json)]).toEqual([{ lint: false, diff: true }, ["openai/tool-name get.wind"]]);
  expect(verdicts(broken.json)).toEqual({ diff: true, suite: false });
  expect([typo.code, typo.stderr]).toEqual([1, expect.stringContaining("lint")]);
  expect(idle.stderr).toContain("Give a snapshot with --contract");
});

test.for([
  ["variable", "It seems to need the variable WEATHER_REGION."],
  ["folder", "It seems to need this working folder."],
])("a server that needs a %s that hosts do not give gets a note, and passes", async ([fault, need]) => {
  const { cli, breaks } = weather();
  breaks(fault);
  const { code, stdout } = await cli(["check", "--strict", "--only", "launch,claude"], { WEATHER_REGION: "north" });
  expect([code, stdout]).toEqual([0, expect.stringContaining(need)]);
});

test("a server without tools passes, and one that does not start is one error", async () => {
  const { cli, breaks } = weather();
  breaks("bare");
  expect((await cli(["check"])).code).toBe(0);
  breaks("variable");
  const { code, stdout, stderr } = await cli(["check", "--detailed-exit-codes"]);
  expect([code, stdout, stderr.match(/^error:/gm)]).toEqual([3, "", ["error:"]]);
  expect(stderr).toContain("Set WEATHER_REGION first.");
});

test("--watch checks again when the source changes", async () => {
  const { start, breaks, read, write } = weather();
  const { seen } = start(["check", "--watch", "--only", "lint"]);
  await until(() => expect(seen.stdout).toMatch(/PASS.*Watching/s));
  breaks("name");
  write("server.mjs", `${read("server.mjs")}\n`);
  await until(() => expect(seen.stdout).toMatch(/claude\/tool-name.*FAIL/s));
});

test("launch alone does not pass a server that never starts", async () => {
  const { code, stdout, stderr } = await workbench([
    "check",
    "--only",
    "launch",
    "--",
    "node",
    "-e",
    "process.exit(3)",
  ]);
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining("exited with code 3")]);
  expect(stdout).not.toContain("seems to need");
});

test("a server without a handshake is never started twice at once", async () => {
  const server = kitServer(`const here = (name) => new URL(name, import.meta.url);
    fs.appendFileSync(here("pids"), process.pid + " ");
    await sleep(400);
    const isAlive = (pid) => { try { return pid !== process.pid && process.kill(pid, 0); } catch { return false; } };
    if (fs.readFileSync(here("pids"), "utf8").trim().split(" ").map(Number).some(isAlive)) fs.writeFileSync(here("twice"), "");
    const complete = { resultType: "complete", ttlMs: 0, cacheScope: "private" };
    serve({ handlers: {
      initialize: undefined,
      "server/discover": () => ({ ...complete, supportedVersions: ["2026-07-28"], capabilities: { tools: {} } }),
      "tools/list": () => ({ ...complete, tools: [{ name: "t", inputSchema: { type: "object" } }] }),
    } });`);
  const { json } = await workbench(["check", "--json", "--only", "tools,lint,launch", "--", ...server]);
  expect(found(json)).toContain("gemini/handshake");
  expect(existsSync(join(server[1], "..", "twice"))).toBe(false);
});

test("an item of the overview stands only for the changes that it tells of", () => {
  const change = (tool: string, name: string) => ({
    rule: "diff/input-narrowed",
    level: "error" as const,
    message: `The argument "${name}" of the tool "${tool}" can no longer be absent.`,
    tool,
    pointer: `/inputSchema/properties/${name}`,
    count: 1,
  });
  const findings = [change("a", "unit"), change("b", "unit"), change("c", "unit"), change("d", "city")];
  const { items } = overviewOf(buildReport({ kind: "diff", durationMs: 0, suites: [], tests: [], findings }), en);
  expect(items.map((item) => item.findings.map(({ tool }) => tool))).toEqual([["a", "b", "c"], ["d"]]);
});
