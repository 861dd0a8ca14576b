// lint's predictions against the real hosts. Only the copies of test/fixtures/hosts/install.sh can run: their folder is
// the whole PATH, the environment is cleared, and the network namespace has loopback alone.
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, type TestContext, test } from "vitest";
import type { Report } from "../../src/faces/library/index.js";
// @ts-expect-error The fixture is plain JavaScript.
import { FATAL, VARIED } from "../fixtures/hosts/definitions.mjs";
import { ROOT, WORKBENCH, workbench } from "../support/cli.js";
import { isolated } from "../support/isolated.js";
import { need } from "../support/needs.js";
import { scratch } from "../support/scratch.js";

const VERSIONS = { claude: "2.1.358", codex: "0.177.3", gemini: "0.72.0", opencode: "1.19.5" };
const HOSTS = Object.keys(VERSIONS);
const BIN = resolve(process.env.MCPWB_SDKS ?? join(ROOT, ".cache"), "hosts/bin");
const SERVER = [process.execPath, join(ROOT, "test/fixtures/hosts/server.mjs")];
const MACHINE_SETTINGS = ["/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/opencode"];
// These were read, and hold for both the Anthropic API and Claude Code.
const ALSO_IN_CLAUDE_CODE = ["claude/root", "claude/parameter-name", "claude/schema-2020-12"];
const TOKEN = "tok_51f0c2a97be34d6688aa";
const MISLEADING = "PROJECT-SETTING";

/** Runs `lint --live` inside a project whose settings would break each host, and sees that nothing is left. */
async function live(context: TestContext, args: string[]): Promise<Report> {
  const isInstalled = HOSTS.every((host) => existsSync(join(BIN, host)));
  need(context, isInstalled || undefined, "test/fixtures/hosts/install.sh has not been run");
  need(context, !MACHINE_SETTINGS.some(existsSync) || undefined, "this machine has settings for a host under /etc");

  const settings = [
    ".codex/config.toml",
    ".gemini/settings.json",
    "opencode.json",
    ".mcp.json",
    ".claude/settings.json",
  ];
  const project = scratch({
    ...Object.fromEntries(settings.map((file) => [file, `{ ${MISLEADING}`])),
    ".git/HEAD": "ref: refs/heads/main\n",
    ".env": "GEMINI_SYSTEM_MD=missing.md\n",
  });
  mkdirSync(project.path("tmp"));
  const files = () => readdirSync(project.dir, { recursive: true }).sort();
  const before = files();
  const jail = isolated(context, { PATH: BIN, HOME: project.dir, TMPDIR: project.path("tmp"), SERVER_TOKEN: TOKEN });
  const { json } = await workbench(["lint", "--json", "--live", HOSTS.join(), "--hosts", HOSTS.join(), ...args], {
    cwd: project.dir,
    program: [...jail, process.execPath, WORKBENCH],
  });
  expect(json.tests[0].problem).toBeUndefined();
  expect(files()).toEqual(before);
  expect(readdirSync("/proc").filter((pid) => environmentOf(pid).includes(project.dir))).toEqual([]);
  return json;
}

function environmentOf(pid: string): string {
  try {
    return /^\d+$/.test(pid) ? readFileSync(`/proc/${pid}/environ`, "utf8") : "";
  } catch {
    return "";
  }
}

/** Each tool's fate in each host, as predicted and as observed. A stand-in shows nothing of rules about a vendor's API. */
async function fates(context: TestContext, list: string) {
  const { json: rules } = await workbench(["lint", "--list-rules", "--json"]);
  const about = (effect: string): string[] =>
    rules.rules
      .filter((rule) => rule.effect === effect)
      .filter((rule) => rule.source?.basis === "observation" || ALSO_IN_CLAUDE_CODE.includes(rule.id))
      .map((rule) => rule.id);
  const [dropping, renaming] = [about("refused"), about("changed").filter((id) => id.includes("name"))];
  const server = ["--server-name", "s", "--", ...SERVER, list];
  const predicted: Report = (await workbench(["lint", "--json", ...server])).json;
  const observed = await live(context, server);
  const table = ({ hostMatrix }: Report, fate: (verdict) => string) =>
    hostMatrix?.rows
      .slice(0, -1)
      .flatMap(({ tool, verdicts }) => HOSTS.map((id) => `${tool} ${id} ${fate(verdicts[id])}`));
  return {
    report: observed,
    predicted: table(predicted, ({ rules = [], notes = [] }) => {
      const has = (ids: string[]) => [...rules, ...notes].some((id) => ids.includes(id));
      return has(dropping) ? "dropped" : has(renaming) ? "renamed" : "kept";
    }),
    observed: table(observed, ({ observed }) => observed.outcome.replace("changed", "kept")),
  };
}

test("each host keeps, drops and renames what lint says it does", async (context) => {
  const { report, predicted, observed } = await fates(context, "varied");
  expect(VARIED.length).toBeGreaterThanOrEqual(60);
  expect(observed).toHaveLength(HOSTS.length * VARIED.length);
  expect(observed).toEqual(predicted);
  expect(Object.fromEntries(report.hostMatrix?.hosts.map(({ id, observed }) => [id, observed?.version]) ?? [])).toEqual(
    VERSIONS,
  );
  // Each drop has its cause among the predicted findings.
  expect(report.findings.filter(({ rule }) => rule.startsWith("live/"))).toEqual([]);
  const differences = (name: string, host: string) =>
    report.hostMatrix?.rows.find(({ tool }) => tool === name)?.verdicts[host].observed?.differences;
  expect(HOSTS.map((host) => differences("plain", host))).toEqual(HOSTS.map(() => undefined));
  expect(differences("long_description", "claude")).toEqual(["/description has 4109 characters of 5431"]);
  expect(differences("bounds", "codex")).toEqual(["/inputSchema/properties/value loses minimum, maximum, default"]);
  expect(differences("nullable", "gemini")).toContain("/inputSchema/properties/value/nullable is added: true");
  expect(differences("own_wait", "gemini")?.[0]).toMatch(/wait_for_previous\/type becomes "boolean"/);
  expect(differences("open_root", "opencode")).toEqual(["/inputSchema/additionalProperties becomes false, from true"]);
});

// Each takes a start of every host.
const fatal = process.env.MCPWB_ALL_FAULTS
  ? FATAL.map(({ name }: { name: string }) => name)
  : ["true_parameter", "text_hint"];
test.for<string>(fatal)("%s costs the tools that lint says it does", async (name, context) => {
  const { predicted, observed } = await fates(context, name);
  expect(observed).toEqual(predicted);
});

test("an allowed tool is called through each host, over HTTP with a token", async (context) => {
  const allowed = ["short", "long", "failing", "picture", "summary", "mismatch"].map((name) => `get-${name}`);
  const server = ["--url", "http://127.0.0.1:4100/mcp", "--header", `Authorization: Bearer ${TOKEN}`];
  const report = await live(context, ["--allow-tools", allowed.join(), ...server, "--", ...SERVER, "results", "4100"]);
  const outcomes = report.hostMatrix?.rows.slice(0, -1).map(({ tool, verdicts }) => {
    const seen = HOSTS.map((host) => verdicts[host].observed);
    return [tool, ...seen.map((each) => each?.call?.outcome ?? each?.outcome)].join(" ");
  });
  expect(outcomes).toEqual([
    "get-short whole whole whole whole",
    "get-long cut cut cut cut",
    "get-failing whole whole whole whole",
    "get-picture whole whole whole whole",
    "get-summary structured structured whole whole",
    "get-mismatch structured structured refused refused",
    "get-forbidden kept renamed dropped kept",
  ]);
  expect(report.findings.find(({ rule }) => rule === "live/unread-pages")?.hosts).toEqual(["gemini"]);
});
