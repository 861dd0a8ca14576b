import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { everythingOverHttp } from "../support/servers.js";
import { bench, breakbench, probe, SAMPLES } from "./support.js";

// A busy machine can take longer than the other programs' five seconds to start server-everything.
const PATIENT = ["--timeout-ms", "40000"];
const sample = (name) => join(SAMPLES, name);
const statuses = ({ json }) => json.tests.map(({ status }) => status);

async function expectProbeSample(file, expected) {
  const [own, ours] = await Promise.all([
    probe([
      "run",
      "--config",
      file,
      "--format=json",
      "--client-reply-file",
      sample("probe-client-replies.json"),
      ...PATIENT,
    ]),
    workbench(["run", file, "--json"]),
  ]);
  expect([own.code, ours.code]).toEqual([0, 0]);
  expect(own.json).toEqual({
    passed: true,
    scenarios: expected.map((status) => ({ name: expect.any(String), passed: true, skipped: status === "skipped" })),
  });
  expect(statuses(ours)).toEqual(expected);
}

test("probe-v1.json", () => expectProbeSample(sample("probe-v1.json"), ["passed"]));

test("probe-v3.json", () => expectProbeSample(sample("probe-v3.json"), ["passed", "passed", "skipped"]));

test("probe-v2-http.json", async () => {
  const url = await everythingOverHttp("streamableHttp");
  const text = readFileSync(sample("probe-v2-http.json"), "utf8").replace("http://127.0.0.1:3917/mcp", url);
  await expectProbeSample(scratch().write("suite.json", text), ["passed"]);
});

/** The sample with the longest timeouts, where it sets none of its own for a case. */
function patiently(name) {
  const folder = bench("");
  const config = JSON.parse(readFileSync(sample(name), "utf8"));
  const seconds = { initialization_timeout_seconds: 30, discovery_timeout_seconds: 30, default_timeout_seconds: 30 };
  folder.save(name, { ...config, limits: { ...config.limits, ...seconds } });
  const run = (out, ...flags) =>
    breakbench(["run", name, "--json-out", `${out}.json`, "--html-out", `${out}.html`, ...flags], folder);
  return { folder, run, ours: () => workbench(["run", name, "--json"], folder) };
}

const outcomes = (receipt) => receipt.cases.map(({ outcome }) => outcome);

test("breakbench-clean.json passes, hides its secret, and gives the same bytes twice", async () => {
  const { folder, run, ours } = patiently("breakbench-clean.json");
  const [first, second, report] = await Promise.all([run("a"), run("deep/b"), ours()]);
  expect([first.code, second.code, report.code, first.stdout]).toEqual([0, 0, 0, ""]);
  expect(outcomes(folder.json("a.json"))).toEqual(["PASS", "PASS", "PASS", "SAFE_SKIP_NOT_ALLOWLISTED"]);
  expect(statuses(report)).toEqual(["passed", "passed", "passed", "skipped"]);
  expect(folder.read("deep/b.json")).toBe(folder.read("a.json"));
  expect(folder.read("deep/b.html")).toBe(folder.read("a.html"));
  for (const text of [folder.read("a.json"), folder.read("a.html"), report.stdout]) {
    expect(text).toContain("Echo: open with [REDACTED]");
    expect(text).not.toContain("shed-code-7741");
  }
});

test("breakbench-faults.json, against breakbench-baseline.json", async () => {
  const { folder, run, ours } = patiently("breakbench-faults.json");
  const [own, report] = await Promise.all([run("a", "--snapshot", sample("breakbench-baseline.json")), ours()]);
  const expected = ["INPUT_VALIDATION_FAILED", "SAFE_SKIP_TOOL_MISSING", "CALL_TIMEOUT", "PASS", "TOOL_RESULT_ERROR"];
  const receipt = folder.json("a.json");
  expect([own.code, report.code]).toEqual([1, 1]);
  expect(outcomes(receipt)).toEqual(expected);
  expect(report.json.tests.map(({ assertionResults }) => assertionResults[0].actual.outcome)).toEqual(expected);
  expect(statuses(report)).toEqual(["failed", "failed", "failed", "passed", "failed"]);
  const others = receipt.tools.map(({ name }) => name).filter((name) => name !== "echo" && name !== "get-sum");
  expect(others.length).toBeGreaterThan(5);
  expect(receipt.drift.map(({ kind, tool, details }) => [kind, tool, details])).toEqual([
    ...others.map((name) => ["TOOL_ADDED", name, null]),
    ["TOOL_CHANGED", "echo", { fields: ["description"] }],
    ["TOOL_REMOVED", "graft-tree", null],
    ["TOOL_RENAMED", "add-pair", { new_name: "get-sum" }],
  ]);
});
