import { SaxesParser } from "saxes";
import { expect, test } from "vitest";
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
  UNPRINTABLE,
  WEATHER,
} from "../../../test/support/sample-report.js";
import type { Report } from "../../base/report/report.js";
import { renderJunit } from "./junit.js";

type Node = { tag: string; attributes: Record<string, string>; text: string; parent?: Node };

/** A strict parser, which throws on anything that is not well-formed XML 1.0. */
function parse(report: Report) {
  const nodes: Node[] = [];
  let open: Node | undefined;
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => {
    open = { tag: name, attributes: { ...attributes }, text: "", parent: open };
    nodes.push(open);
  });
  parser.on("text", (text) => {
    if (open) open.text += text;
  });
  parser.on("closetag", () => {
    open = open?.parent;
  });
  parser.write(renderJunit(report)).close();
  return (tag: string) => nodes.filter((node) => node.tag === tag);
}

test("suites and cases have the documented names, counts and times", () => {
  const all = parse(mixedReport());
  const totals = { tests: "9", failures: "2", errors: "1", skipped: "1", time: "2.500" };
  expect(all("testsuites")[0].attributes).toEqual({ name: "MCP Workbench", ...totals });
  expect(all("testsuite").map(({ attributes }) => attributes)).toMatchObject([
    { name: WEATHER, tests: "7", failures: "1", errors: "0", time: "1.234" },
    { name: NOTES, tests: "1", failures: "0", errors: "1" },
    { tests: "1", failures: "1" },
  ]);
  expect(all("testcase")[4].attributes).toEqual({
    name: "weather-in-paris: Reports in metric units",
    classname: WEATHER,
    time: "0.087",
    file: WEATHER,
    line: "14",
  });
  expect(all("skipped")[0].attributes.message).toBe("Needs an API key");
});

test("a test has one failure, with the values and diff of each failed assertion", () => {
  const all = parse(mixedReport());
  expect(all("failure").map(({ attributes }) => attributes.type)).toEqual(["equals", "tools/output-schema"]);
  for (const { message } of failedTest().assertionResults.filter(({ passed }) => !passed))
    expect(all("failure")[0].text).toContain(message);
  expect(all("failure")[0].text).toMatch(/expected:\n[\s\S]*celsius[\s\S]*actual:\n[\s\S]*fahrenheit[\s\S]*diff:/);
  expect(all("failure")[0].text).toContain(`"stationId": ${BIG_ID}\n`);
  expect(all("system-err")[0].text).toContain("no units given");
});

test("an error carries its help and evidence", () => {
  const [error] = parse(mixedReport())("error");
  expect(error.attributes.message).toContain("exited with code 1");
  expect(error.text).toMatch(/help: Run the command[\s\S]*Cannot find module/);
});

test("earlier attempts are flaky if the test then passed, and reruns if not", () => {
  const earlierAttempts = [failedTest(), sampleTest("", { status: "error", error: "timed out" })];
  const all = parse(
    sampleReport([
      sampleTest("good", { earlierAttempts }),
      failedTest({ testId: "bad", description: "", earlierAttempts }),
    ]),
  );
  const owners = (tag: string) => all(tag).map(({ parent }) => parent?.attributes.name);
  expect(["flakyFailure", "flakyError", "rerunFailure", "rerunError"].map(owners)).toEqual([
    ["good"],
    ["good"],
    ["bad"],
    ["bad"],
  ]);
  expect(all("testsuites")[0].attributes.failures).toBe("1");
});

test("findings go to the suite of their file, and fail nothing by themselves", () => {
  const findings = [sampleFinding({ location: { file: NOTES, line: 1, column: 1 } })];
  const all = parse({ ...greenReport(), suites: [sampleSuite(WEATHER), sampleSuite(NOTES)], findings });
  expect(all("system-out").map(({ parent }) => parent?.attributes.name)).toEqual([NOTES]);
  expect(all("failure")).toEqual([]);
});

test.each([
  ["stdio/stray-output", { strict: true, findings: [sampleFinding(), sampleFinding({ level: "note" })] }],
  ["coverage/minimum", { minCoverage: 80, coverage: [sampleCoverage()] }],
])("a run that fails only on %s has a failing case", (type, overrides) => {
  const all = parse({ ...greenReport(), ...overrides });
  expect(all("failure").map(({ attributes }) => attributes.type)).toEqual([type]);
  expect(all("testsuites")[0].attributes).toMatchObject({ tests: "5", failures: "1" });
});

test("nothing is lost when the report lists no suites", () => {
  expect(parse(sampleReport([failedTest()], { suites: [] }))("failure")).toHaveLength(1);
  expect(parse(sampleReport([], { findings: [sampleFinding()] }))("system-out")[0].text).toContain("stray-output");
});

test("hostile text stays text", () => {
  expect(renderJunit(hostileReport())).not.toMatch(UNPRINTABLE);
  const all = parse(hostileReport());
  expect(all("testcase")).toHaveLength(5);
  expect([...all("img"), ...all("script")]).toEqual([]);
  for (const text of [all("failure")[0].text, all("failure")[0].attributes.message]) {
    expect(text).toContain("\\u001b[31mred");
    expect(text).toContain("\\ud800 \\udfff \\ufffe\\uffff 😀\n]]> </failure> &amp;");
  }
});
