import { describe, expect, onTestFinished, test } from "vitest";
import { STEPS } from "../../src/engines/conformance/steps.js";
import { checkConformance, isSuccess } from "../../src/faces/library/index.js";
import { RULE_IDS, RULES } from "../../src/wire/protocol/rules/index.js";
import { DEMO, startDemoHttp } from "../support/demo.js";
import { brokenRules, modelOnHttp, modelOnSse, modelOnStdio } from "../support/model-server.js";
import { PROBE_FAULTS } from "./probe-faults.js";

const REVISIONS = ["2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
// The model server breaks these MUSTs just as an official SDK does.
const INHERITED = ["jsonrpc/batch-received", "headers/version-invalid-400"];
const PROBE_RULES = RULE_IDS.filter((id) => RULES[id].by === "probe");

test.each(PROBE_FAULTS)("$rule is tripped by $fault over $transport, and nothing else is", async (row) => {
  const { rule, fault, transport, revisions, token, also = [], options } = row;
  const server = { revisions, token, faults: [fault] };
  const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
  const target = transport === "stdio" ? modelOnStdio(server) : { url: (await modelOnHttp(server)).url, headers };
  // A process for each revision that the server lacks would only cost time.
  const protocolVersion = transport === "stdio" ? (revisions[0] as "auto") : "auto";
  const report = await checkConformance(target, { protocolVersion, ...options });

  const level = INHERITED.includes(rule) ? "warning" : RULES[rule].level;
  if (level === "note") {
    expect(report.findings).toMatchObject([{ rule, level }]);
    return expect(isSuccess({ ...report, strict: true })).toBe(true);
  }
  expect(brokenRules(report)).toEqual([rule, ...also].sort());
  expect(report.findings.find((finding) => finding.rule === rule)).toMatchObject({
    level,
    help: RULES[rule].help,
    url: expect.stringMatching(/^https:/),
    evidence: expect.arrayContaining([{ label: expect.any(String), text: expect.stringMatching(/\S/) }]),
  });
  const own = report.tests.find(({ testId }) => testId === rule);
  expect(own).toMatchObject(level === "error" ? { status: "failed" } : { warning: expect.any(String) });
  expect(isSuccess(report)).toBe(level !== "error");
});

test("every probe rule has one probe", () => {
  expect(STEPS.flatMap(({ rule }) => rule ?? []).sort()).toEqual(
    PROBE_RULES.filter((id) => !RULES[id].unchecked).sort(),
  );
});

describe("a correct server gets no error and no warning", () => {
  const expectClean = (report: Awaited<ReturnType<typeof checkConformance>>, revisions: string[]) => {
    expect(report.findings).toEqual([]);
    expect(report.suites.map(({ name }) => name)).toEqual(revisions);
    expect(isSuccess(report)).toBe(true);
    for (const { status, skipReason } of report.tests) expect(status === "skipped").toBe(Boolean(skipReason));
  };

  test("the model server, which passes every probe on one transport or another", async () => {
    const options = { allowTools: ["*"], strict: true };
    const token = "model-token";
    const headers = { Authorization: `Bearer ${token}` };
    const reports = await Promise.all([
      checkConformance(modelOnStdio(), options),
      checkConformance({ url: (await modelOnHttp({ token })).url, headers }, options),
      checkConformance(modelOnStdio({ revisions: ["2026-07-28"] }), options),
      checkConformance(
        { url: (await modelOnHttp({ revisions: ["2026-07-28"], extensions: true, apps: true })).url },
        options,
      ),
      checkConformance(
        { url: (await modelOnHttp({ revisions: ["2025-11-25"], extensions: true, apps: true })).url },
        options,
      ),
      checkConformance({ url: await modelOnSse({ revisions: ["2024-11-05"] }), transport: "sse" }, options),
    ]);
    const spoken = [REVISIONS, REVISIONS, ["2026-07-28"], ["2026-07-28"], ["2025-11-25"], ["2024-11-05"]];
    for (const [index, report] of reports.entries()) expectClean(report, spoken[index]);
    const passed = reports.flatMap(({ tests }) =>
      tests.flatMap(({ testId, status }) => (status === "passed" ? testId : [])),
    );
    expect(PROBE_RULES.filter((id) => !passed.includes(id))).toEqual([]);
  });

  const demoOptions = {
    allowTools: ["*"],
    toolArguments: { count_down: { intervalMs: 60 }, count_words: { text: "a", delayMs: 0 } },
  };

  test("the demo server over stdio", async () => {
    expectClean(await checkConformance({ command: process.execPath, args: [DEMO] }, demoOptions), REVISIONS);
  }, 180_000);

  test("the demo server over HTTP", async () => {
    const { url, stop } = await startDemoHttp();
    onTestFinished(stop);
    expectClean(await checkConformance({ url }, demoOptions), REVISIONS);
  }, 180_000);
});
