import { expect, test } from "vitest";
import { isSameFinding } from "../../src/base/report/same-finding.js";
import { check, isSuccess } from "../../src/faces/library/index.js";
import { suite } from "../scenarios/project.js";
import { modelOnStdio } from "../support/model-server.js";
import { scratch } from "../support/scratch.js";
import { found, weather } from "./support.js";

const SUITE = suite({ server: "weather", tests: [{ id: "alive", act: { method: "ping" } }] });

test("one baseline serves every command, whatever its wording, until a fault is new or gone", async () => {
  const config = { baseline: "accepted.json", contract: "contract.json", suites: "suite.yaml" };
  const { cli, breaks, read, write } = weather(config, {
    "suite.yaml": SUITE,
    "accepted.json": '{"schemaVersion":1,"accepted":[]}',
  });
  await cli(["snapshot"]);
  breaks("print", "required", "name", "crash");
  const check = (...flags: string[]) => cli(["check", "--allow-tools", "get_weather", ...flags]);
  expect((await check("--update-baseline")).stdout).toMatch(/✓ diff .*1 accepted by the baseline.*PASS/s);
  const entries = () => JSON.parse(read("accepted.json")).accepted;
  const reworded = entries().map((entry) => ({ ...entry, message: "In other words.", reason: `Why ${entry.rule}` }));
  write("accepted.json", JSON.stringify({ schemaVersion: 1, accepted: reworded }));

  const commands = [
    "conformance --protocol-version 2025-11-25",
    "lint",
    "diff",
    "run",
    "inspect",
    "fuzz --allow-tools get_weather --seed 2",
  ];
  const runs = await Promise.all(commands.map((line) => cli([...line.split(" "), "--strict", "--json"])));
  expect(runs.map(({ code, json }) => [code, found(json)])).toEqual(commands.map(() => [0, []]));

  breaks("print", "name", "name2", "crash");
  const { code, json } = await check("--json", "--ignore", "fuzz");
  const stale = json.findings.filter(({ rule }) => rule === "baseline/stale");
  expect([code, stale]).toMatchObject([
    1,
    [{ level: "error", message: expect.stringContaining("diff/input-narrowed in get_weather") }],
  ]);
  expect(found(json)).toContain("claude/tool-name get.rain");
  expect(found(json)).not.toContain("claude/tool-name get.wind");

  await check("--update-baseline", "--ignore", "fuzz");
  const kept = reworded.filter(({ rule }) => rule !== "diff/input-narrowed");
  expect(entries().filter(({ reason }) => reason)).toEqual(kept);
});

test("run, diff, fuzz and call take --only and --ignore, and the config's list must name rules", async () => {
  const { cli, breaks } = weather({ contract: "contract.json" }, { "suite.yaml": SUITE });
  await cli(["snapshot"]);
  breaks("print", "required", "crash");
  const lines = [
    "run suite.yaml --ignore stdio",
    "diff --only diff/removed",
    "fuzz --allow-tools * --seed 1 --ignore fuzz/crash,stdio",
    "call get_weather city=a --strict --ignore stdio",
  ];
  const runs = await Promise.all(
    lines.flatMap((line) => [line, line.replace(/ --(?:ignore|only) .*/, "")]).map((line) => cli(line.split(" "))),
  );
  expect(runs.map(({ code }) => code)).toEqual(lines.flatMap(() => [0, 1]));
  expect((await weather({ ignore: "claude/tool-nmae" }).cli(["lint"])).stderr).toContain(
    'Did you mean "claude/tool-name"?',
  );
});

test.for([
  ['prompts/get "a" gave no messages.', 'The prompt "a" has no "messages".', true],
  ['prompts/get "a" gave no messages.', 'prompts/get "b" gave no messages.', false],
  ["tools/list took 12 ms.", "prompts/list took 12 ms.", false],
  ["It was error -32603. Expected -32602.", "It was error -32600. Expected -32602.", false],
  ['The id "17" came twice.', 'Two answers have the id "23".', true],
] as const)("without a tool, %s and %s are one finding: %s", ([one, other, isSame]) => {
  expect(isSameFinding({ rule: "a/b", message: one }, { rule: "a/b", message: other })).toBe(isSame);
});

test("a baseline of 0.6.0 holds, though its two findings are now one in other words", async () => {
  const rule = "jsonrpc/notification-unanswered";
  const accepted = ["initialized", "mcp-workbench/no-such-notification"].map((name) => ({
    rule,
    message: `notifications/${name} was answered with error -32601. Expected silence.`,
  }));
  const baseline = scratch().write("old.json", JSON.stringify({ schemaVersion: 1, accepted }));
  const server = modelOnStdio({ revisions: ["2025-11-25"], faults: [rule] });
  const report = await check(server, { only: [rule], baseline, strict: true, protocolVersion: "legacy" });
  expect([isSuccess(report), report.accepted]).toEqual([true, 1]);
});
