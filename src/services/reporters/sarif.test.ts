import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { expect, test, vi } from "vitest";
import {
  BIG_ID,
  failedTest,
  greenReport,
  hostileReport,
  mixedReport,
  NOTES,
  sampleCoverage,
  sampleFinding,
  sampleReport,
  sampleSuite,
  sampleTest,
  WEATHER,
} from "../../../test/support/sample-report.js";
import type { Report } from "../../base/report/report.js";
import { renderSarif } from "./sarif.js";

vi.stubEnv("GITHUB_WORKFLOW_REF", undefined);

const schemaFile = createRequire(import.meta.url).resolve("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
// One of the schema's patterns is not valid with the `u` flag.
const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
const validate = ajv.compile(JSON.parse(readFileSync(schemaFile, "utf8")));

function validRun(report: Report) {
  const log = JSON.parse(renderSarif(report));
  validate(log);
  expect(validate.errors).toBeNull();
  const [run] = log.runs;
  // What GitHub requires beyond the schema.
  for (const { shortDescription, fullDescription, help } of run.tool.driver.rules) {
    for (const { text } of [shortDescription, fullDescription]) expect(text).toMatch(/^.{1,1024}$/s);
    expect(help.text).not.toBe("");
  }
  for (const result of run.results) {
    expect(place(result).region.startLine).toBeGreaterThan(0);
    expect(result.partialFingerprints.primaryLocationLineHash).toMatch(/^[\da-f]+:\d+$/);
  }
  return run;
}

const place = (result) => result.locations[0].physicalLocation;
const fingerprints = (report: Report) =>
  validRun(report).results.map((result) => result.partialFingerprints["mcpWorkbench/v1"]);

test("a green run has no results", () => {
  expect(validRun(greenReport())).toMatchObject({ results: [], properties: { success: true } });
});

test("each failed assertion, error and finding is a result with a listed rule and a place", () => {
  const { results, tool } = validRun(mixedReport());
  expect(results.map((result) => [result.ruleId, result.level, place(result).artifactLocation.uri])).toEqual([
    ["assertion/equals", "error", WEATHER],
    ["assertion/contains", "error", WEATHER],
    ["test/closed", "error", NOTES],
    ["tools/output-schema", "error", WEATHER],
    ["stdio/stray-output", "warning", WEATHER],
  ]);
  for (const { ruleId, ruleIndex } of results) expect(tool.driver.rules[ruleIndex].id).toBe(ruleId);
  expect(tool.driver.rules[3].helpUri).toContain("#output-schema");
  expect(place(results[0]).region).toEqual({ startLine: 21, startColumn: 9, endColumn: 21 });
  expect(results[0].message.text).toContain(BIG_ID);
});

test("files are relative under the working directory, and file URLs outside it", () => {
  const outside = resolve("../else where/[a].yaml");
  const findings = [resolve("my tests/a#1.yaml"), outside].map((file) =>
    sampleFinding({ location: { file, line: 1, column: 1 } }),
  );
  const uris = validRun(sampleReport([sampleTest("a")], { findings })).results.map(
    (result) => place(result).artifactLocation.uri,
  );
  expect(uris[0]).toBe("my%20tests/a%231.yaml");
  expect(fileURLToPath(uris[1])).toBe(outside);
});

test.each([[[]], [[sampleSuite("http://127.0.0.1/mcp")]]])(
  "a run without a file is placed in the project",
  (suites) => {
    const { results } = validRun(sampleReport([], { suites, findings: [sampleFinding()] }));
    expect(results.map((result) => place(result).artifactLocation.uri)).toEqual(["package.json", "package.json"]);
  },
);

test("fingerprints are distinct, and outlast moved lines, other answers and other failures", () => {
  const before = fingerprints(sampleReport([failedTest()]));
  const location = { file: resolve(WEATHER), line: 99, column: 1 };
  const assertionResults = failedTest().assertionResults.map((result) => ({
    ...result,
    location,
    message: "other",
    actual: 1,
  }));
  const after = fingerprints(
    sampleReport([failedTest({ testId: "new" }), failedTest({ assertionResults }), failedTest()]),
  );
  expect(after.slice(2, 4)).toEqual(before);
  expect(new Set(after).size).toBe(6);
});

test("what fails the run is an error", () => {
  const findings = [sampleFinding(), sampleFinding({ rule: "a/note", level: "note" })];
  const run = validRun({ ...greenReport(), findings, strict: true, coverage: [sampleCoverage()], minCoverage: 80 });
  expect(run.properties.success).toBe(false);
  expect(run.results.map(({ ruleId, level }) => `${level} ${ruleId}`)).toEqual([
    "error coverage/minimum",
    "error stdio/stray-output",
    "note a/note",
  ]);
});

test("hostile text makes no link and no placeholder", () => {
  const { results } = validRun(hostileReport());
  expect(results).toHaveLength(4);
  for (const { message } of results) {
    expect(message.text).toContain("[link]\\(https://evil.invalid)");
    expect(message.text).not.toContain("](");
    expect(message.text.replace(/\{\{|\}\}/g, "")).not.toMatch(/[{}]/);
  }
});
