// `lint --live` with an imitation of a host. PATH is a folder of the test's own, so no real host can start.
import { chmodSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { renderReport } from "../../src/faces/library/index.js";
import { ROOT, startWorkbench } from "../support/cli.js";
import { isRunning } from "../support/processes.js";
import { scratch } from "../support/scratch.js";

const TOKEN = "tok_51f0c2a97be34d6688aa";
const fixture = (name: string) => JSON.stringify(pathToFileURL(join(ROOT, "test/fixtures", name)));
const SERVER = `
import { serve, text } from ${fixture("kit.mjs")};
const tool = (description, run = () => process.exit(9)) => ({ description, run });
serve({
  tools: {
    echo: { ...tool("Echoes.", ({ word }) => text(word + " " + process.env.API_TOKEN)), inputSchema: { type: "object", required: ["word"], properties: { word: { const: "<b>hi" } } } },
    "long.one": tool("Says much. ".repeat(40), () => text("word ".repeat(99))),
    picture: tool("Draws.", () => ({ content: [{ type: "image", data: "AAAA", mimeType: "image/png" }] })),
    unloved: tool("Is dropped."),
    twin_a: tool("Alike."),
    "twin.a": tool("Alike."),
    forbidden: tool("Must not be called."),
    crash: tool("Ends the server."),
    late: tool("Comes after that."),
  },
  handlers: { initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "s", version: String(process.pid) } }) },
});`;

function start(args: string[]) {
  const folder = scratch({ "server.mjs": SERVER });
  const script = `import(${fixture("hosts/imitation.mjs")}).then(({ imitate }) => imitate(${JSON.stringify(folder.path("notes"))}));`;
  chmodSync(folder.write("bin/opencode", `#!${process.execPath}\n${script}`), 0o755);
  mkdirSync(folder.path("tmp"));
  const env = { PATH: folder.path("bin"), TMPDIR: folder.path("tmp"), API_TOKEN: TOKEN };
  const run = startWorkbench([...args, "--", process.execPath, "server.mjs"], { cwd: folder.dir, env });
  const notes = () => JSON.parse(folder.read("notes"));
  const leftovers = () => [
    ...readdirSync(folder.path("tmp")),
    ...(existsSync(folder.path("notes")) ? notes().pids.filter(isRunning) : []),
  ];
  return { ...run, notes, leftovers };
}

describe.runIf(process.platform === "linux")("lint --live", () => {
  test("shows what the host did, calls only what is allowed, and keeps secrets from the host", async () => {
    const { done, notes, leftovers } = start([
      "lint",
      "--json",
      "--live",
      "opencode",
      "--allow-tools",
      "echo,long.one,picture,twin_a,crash,late",
    ]);
    const { code, json: report, stdout } = await done;
    const { hosts, rows } = report.hostMatrix;
    expect(code).toBe(1);
    expect(hosts).toContainEqual({
      id: "opencode",
      title: "opencode",
      observed: { version: "9.8.7", connected: true },
    });
    expect(rows.map(({ verdicts: { opencode } }) => [opencode.verdict, opencode.observed])).toMatchObject([
      ["fine", { outcome: "kept", call: { outcome: "whole", arguments: { word: "<b>hi" }, text: "<b>hi [REDACTED]" } }],
      [
        "changed",
        { name: "long_one", differences: ["/description has 300 characters of 440"], call: { outcome: "cut" } },
      ],
      ["refused", { call: { outcome: "emptied" } }],
      ["refused", { outcome: "dropped" }],
      ["fine", { call: { outcome: "skipped" } }],
      ["changed", { outcome: "renamed" }],
      ["fine", expect.not.objectContaining({ call: expect.anything() })],
      ["refused", { call: { outcome: "unanswered" } }],
      ["fine", { call: { outcome: "skipped", text: "The server had ended." } }],
      ["fine", undefined],
    ]);
    const found = report.findings.map(({ rule, tool }) => `${rule} ${tool}`);
    expect(found.filter((line: string) => line.startsWith("live/"))).toEqual([
      "live/result-cut long.one",
      "live/result-emptied picture",
      "live/tool-dropped unloved",
      "live/call-unchecked twin_a",
      "live/call-unanswered crash",
      "live/call-unchecked late",
    ]);
    // This host keeps both twins, whatever was predicted.
    expect(found).not.toContain("opencode/name-clash twin_a");
    expect(JSON.stringify(notes()) + stdout).not.toContain(TOKEN);
    expect(notes().files).toEqual([]);
    expect(leftovers()).toEqual([]);

    for (const format of ["markdown", "html"] as const) {
      const page = await renderReport(report, format);
      expect(page).toContain("Observed in opencode 9.8.7: 6 kept, 2 renamed, 1 dropped");
      expect(page).toContain("/description has 300 characters of 440");
      if (format === "html") expect(page).not.toContain("<b>hi");
    }
  });

  test("on check, a host that gives up on the server fails it", async () => {
    const { done, leftovers } = start([
      "check",
      "--only",
      "lint",
      "--live",
      "opencode",
      "--server-name",
      "leaving",
      "-v",
    ]);
    const { code, stdout } = await done;
    expect(code).toBe(1);
    expect(stdout).toContain("Observed in opencode 9.8.7: it did not connect.");
    expect(stdout).toContain("live/not-connected");
    expect(leftovers()).toEqual([]);
  });

  test("a host that cannot start, or hangs, is an error and no verdict on the server", async () => {
    const broken = start(["lint", "--live", "opencode", "--server-name", "broken"]);
    const hanging = start([
      "lint",
      "--live",
      "opencode",
      "--server-name",
      "hanging",
      "--timeout",
      "3000",
      "--startup-timeout",
      "3000",
    ]);
    expect((await broken.done).stdout).toMatch(/opencode ended before it reached the server.*no such setting/s);
    expect((await hanging.done).stdout).toMatch(/--startup-timeout/);
    expect([(await broken.done).code, (await hanging.done).code]).not.toContain(0);
    expect([...broken.leftovers(), ...hanging.leftovers()]).toEqual([]);
  });

  test("Ctrl-C leaves no process and no file", async () => {
    const { child, done, notes, leftovers } = start(["lint", "--live", "opencode", "--server-name", "hanging"]);
    await vi.waitFor(notes, { timeout: 50_000 });
    child.kill("SIGINT");
    expect((await done).code).toBe(130);
    expect(leftovers()).toEqual([]);
  });

  test.each(["lint", "check"])("%s refuses a missing host at once, and says how to install it", async (command) => {
    const { code, stdout, stderr } = await start([command, "--live", "codex,opencode,gemini"]).done;
    expect([code, stdout]).toEqual([1, ""]);
    expect(stderr).toContain("npm install --global @openai/codex @google/gemini-cli");
  });

  test("check does not pass without the hosts that it was asked to run", async () => {
    const { stderr } = await start(["check", "--live", "opencode", "--only", "conformance"]).done;
    expect(stderr).toContain("--live is part of lint");
  });
});
