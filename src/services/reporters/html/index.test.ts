import { expect, test } from "vitest";
import {
  BIG_ID,
  greenReport,
  hostileReport,
  largeReport,
  mixedReport,
  sampleCoverage,
  sampleFinding,
  sampleReport,
  sampleTest,
  UNPRINTABLE,
} from "../../../../test/support/sample-report.js";
import { renderHtml } from "./index.js";

const sections = (page: string) => [...page.matchAll(/<section id="(\w+)"/g)].map(([, id]) => id);

test("only sections with something to say appear, failures first", () => {
  expect(sections(renderHtml(mixedReport()))).toEqual(["failures", "findings", "tests", "latency", "coverage"]);
  expect(sections(renderHtml(greenReport()))).toEqual(["tests", "latency"]);
  expect(sections(renderHtml(sampleReport([], { findings: [sampleFinding()] })))).toEqual(["findings"]);
});

test.each([
  [{}, "Passed", "4 passed"],
  [{ strict: true, findings: [sampleFinding()] }, "Failed", "1 finding failed the run"],
  [{ minCoverage: 80, coverage: [sampleCoverage()] }, "Failed", "below the minimum of 80%"],
])("the verdict follows the whole report (%#)", (overrides, verdict, reason) => {
  const page = renderHtml({ ...greenReport(), ...overrides });
  expect(page).toContain(`${verdict}</h1>`);
  expect(page).toContain(reason);
});

test("numbers keep their digits", () => {
  expect(renderHtml(mixedReport())).toContain(`&quot;stationId&quot;: ${BIG_ID}\n`);
});

test("percentiles are measured times of the tests that reached a server", () => {
  const timed = Array.from({ length: 100 }, (_, index) => sampleTest("a", { durationMs: 100 - index }));
  const problem = { code: "spawn", message: "Not found.", unreachable: true } as const;
  const untimed = [
    sampleTest("b", { status: "skipped", durationMs: 0 }),
    sampleTest("c", { status: "error", durationMs: 900, problem }),
  ];
  expect(renderHtml(sampleReport([...timed, ...untimed]))).toContain("p50 50 ms, p95 95 ms, max 100 ms");
});

test.each([0, 10, 3_600_000])("a single test of %d ms gets a bar", (durationMs) => {
  const page = renderHtml(sampleReport([sampleTest("a", { durationMs })]));
  expect(page.match(/<rect class="bar"/g)).toHaveLength(1);
  expect(page).not.toMatch(/NaN|Infinity/);
});

test("a large run lists every test but opens only the first failures", () => {
  const page = renderHtml(largeReport(10_000, 100));
  expect(page.match(/ data-status=/g)).toHaveLength(10_000);
  expect(page.match(/ open>/g)).toHaveLength(50);
});

test("hostile text adds no element", () => {
  const tags = (page: string) => page.match(/<[^\s>]*/g)?.filter((tag) => !tag.endsWith("span"));
  expect(tags(renderHtml(hostileReport()))).toEqual(tags(renderHtml(hostileReport("harmless"))));
  expect(renderHtml(hostileReport())).not.toMatch(UNPRINTABLE);
});
