import { beforeEach, expect, test } from "vitest";
import { buildReport, isSuccess, joinReports, partsOf, type Report } from "../../src/base/report/report.js";
import { benchTool } from "../../src/engines/load/bench.js";
import { itemsOf } from "../../src/faces/agent/live/items.js";
import { diffSnapshots, lintSnapshot, renderReport, runSuite, takeSnapshot } from "../../src/faces/library/index.js";
import { groupsOf } from "../../ui/src/features/reports/entries.js";
import { sampleFinding, sampleReport, sampleTest } from "../support/sample-report.js";
import { failing, passing, project, SERVER, suite } from "./project.js";

const FORMATS = ["terminal", "markdown", "html", "junit", "sarif", "github", "receipt", "json"] as const;
let [lint, failed, diff, load, joined]: Report[] = [];

// Once for all tests. A scratch folder can be made only within one.
beforeEach(async () => {
  if (joined) return;
  const { dir, path, write } = project({ "s.yaml": suite({ tests: [passing("good"), failing("plum-stock")] }) });
  const target = { ...SERVER, cwd: dir };
  const before = await takeSnapshot(target);
  const after = { ...before, tools: [{ name: "odd name", inputSchema: { type: "object" } }] };
  write("after.json", JSON.stringify(after));
  lint = await lintSnapshot(path("after.json"));
  failed = await runSuite(path("s.yaml"), { target });
  diff = await diffSnapshots(before, after, { failOn: "never" });
  load = await benchTool(target, { name: "echo" }, { calls: 5, p99Ms: 0.0001 });
  joined = joinReports([lint, failed, diff, load]);
});

test.for(FORMATS)("%s shows every part of a joined report", async (format) => {
  const text = await renderReport(joined, format);
  for (const mark of ["tools/name-format", "plum-stock", "diff/removed", "p99"]) expect(text).toContain(mark);
});

test("each part keeps its own results, detail and verdict", async () => {
  const json = JSON.parse(await renderReport(joined, "json"));
  expect(json.parts.map(({ kind, success }) => `${kind} ${success}`)).toEqual([
    "lint false",
    "suite false",
    "diff true",
    "load false",
  ]);
  expect(json).toMatchObject({ success: false, comparison: { failOn: "never" }, load: { calls: 5 } });
  expect(partsOf(json)).toMatchObject(JSON.parse(JSON.stringify([lint, failed, diff, load])));
  expect(partsOf(json).map(({ hostMatrix }) => hostMatrix !== undefined)).toEqual([true, false, false, false]);
});

test("the agent and the web UI list every part", () => {
  const names = itemsOf({ report: joined }).map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["tools/name-format", "plum-stock", "diff/removed"]));
  const shown = partsOf(joined).map((part, at) => groupsOf(joined.tests, part, at).flatMap(({ entries }) => entries));
  expect(shown[0].map(({ matrix }) => matrix.tool)).toEqual(["odd name", undefined]);
  expect(shown[1].map(({ index }) => joined.tests[index].testId)).toEqual(["good", "plum-stock"]);
  expect(shown[2].map(({ finding }) => finding.rule)).toContain("diff/removed");
});

test("one part's terms neither excuse nor condemn another", () => {
  const finding = (level, strict) => sampleReport([sampleTest("a")], { findings: [sampleFinding({ level })], strict });
  expect(isSuccess(joinReports([diff, finding("error")]))).toBe(false);
  expect(isSuccess(joinReports([finding("note", true), finding("warning"), diff]))).toBe(true);
  expect(isSuccess(joinReports([diff, finding("warning", true)]))).toBe(false);
});

test.for(FORMATS)("%s says that one part checked nothing", async (format) => {
  const idle = buildReport({ kind: "fuzz", suites: [], tests: [], findings: [], durationMs: 0 });
  const report = joinReports([sampleReport([sampleTest("a")]), idle]);
  expect(isSuccess(report)).toBe(false);
  expect(await renderReport(report, format)).toMatch(/Nothing was checked|nothing-checked/);
  expect(itemsOf({ report })[0].explanations[0].message).toContain("by fuzz");
});

test.for(["terminal", "markdown", "html", "junit", "sarif"])("%s shows a report of 0.6.0 the same", async (format) => {
  for (const report of [lint, failed, diff, load])
    expect(await renderReport({ ...report, parts: undefined }, format)).toBe(await renderReport(report, format));
});

test("Markdown of several long parts fits a GitHub comment", async () => {
  const assertionResults = [{ assertion: { kind: "equals" }, passed: false, message: "x".repeat(500) }];
  const tests = Array.from({ length: 200 }, (_, n) => sampleTest(`t${n}`, { status: "failed", assertionResults }));
  const text = await renderReport(joinReports(Array(5).fill(sampleReport(tests))), "markdown");
  expect([text.length <= 65_536, text.match(/Failed: `t0`/g).length]).toEqual([true, 5]);
});

test("lint folds inherited findings into a line", async () => {
  const findings = [sampleFinding({ rule: "logging/capability", message: "No logging.", inherited: ["An SDK"] })];
  const text = await renderReport({ ...lint, findings });
  expect([text.includes("[logging/capability]"), text.includes("No logging.")]).toEqual([true, false]);
});
