import { expect, test } from "vitest";
import { sampleCoverage, sampleFinding, sampleReport, sampleTest } from "../../../test/support/sample-report.js";
import { mergeFindings } from "./finding.js";
import { ACCEPTED, isSuccess } from "./report.js";

test.each([
  ["passed", true],
  ["skipped", true],
  ["failed", false],
  ["error", false],
] as const)("with a test that is %s, success is %s", (status, success) => {
  expect(isSuccess(sampleReport([sampleTest("a"), sampleTest("b", { status })]))).toBe(success);
});

test.each([
  ["error", false, false],
  ["warning", false, true],
  ["error", true, false],
  ["warning", true, false],
  ["note", true, true],
] as const)("with a finding of level %s and strict %s, success is %s", (level, strict, success) => {
  expect(isSuccess(sampleReport([sampleTest("a")], { findings: [sampleFinding({ level })], strict }))).toBe(success);
});

test.each([
  [undefined, true],
  [75, true],
  [75.1, false],
])("with servers covered to 100 and 75 and a minimum of %s, success is %s", (minCoverage, success) => {
  const coverage = [sampleCoverage({ percent: 100 }), sampleCoverage({ percent: 75 })];
  expect(isSuccess(sampleReport([sampleTest("a")], { coverage, minCoverage }))).toBe(success);
});

test("a run that checked nothing fails, unless it is a shard or the baseline accepts what it found", () => {
  const skipped = sampleTest("a", { status: "skipped", skipReason: "not allowed" });
  expect(isSuccess(sampleReport([]))).toBe(false);
  expect(isSuccess(sampleReport([skipped]))).toBe(false);
  expect(isSuccess(sampleReport([skipped], { shard: { index: 1, total: 2, plan: [] } }))).toBe(true);
  expect(isSuccess(sampleReport([{ ...skipped, skipReason: ACCEPTED }]))).toBe(true);
});

test("a comparison fails by its tests alone", () => {
  const comparison = { before: "a", after: "b", failOn: "never" } as const;
  const findings = [sampleFinding({ level: "error" })];
  expect(isSuccess(sampleReport([sampleTest("a")], { findings, comparison }))).toBe(true);
});

test("an error fails the run after a flood of warnings of its rule", () => {
  const flood = Array.from({ length: 60 }, (_, index) => sampleFinding({ level: "warning", tool: `t${index}` }));
  const findings = mergeFindings([...flood, sampleFinding({ level: "error" })]);
  expect([findings.length, isSuccess(sampleReport([sampleTest("a")], { findings }))]).toEqual([51, false]);
});
