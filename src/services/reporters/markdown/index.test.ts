import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { expect, test } from "vitest";
import {
  BIG_ID,
  greenReport,
  HOSTILE,
  hostileReport,
  largeReport,
  mixedReport,
  sampleCoverage,
  sampleFinding,
  sampleReport,
  sampleTest,
  UNPRINTABLE,
} from "../../../../test/support/sample-report.js";
import type { Report } from "../../../base/report/report.js";
import { renderMarkdown } from "./index.js";

function toHtml(report: Report) {
  return micromark(renderMarkdown(report), {
    allowDangerousHtml: true,
    extensions: [gfm()],
    htmlExtensions: [gfmHtml()],
  });
}

const outsideCode = (report: Report) => toHtml(report).replace(/(<code[^>]*>)[^<]*/g, "$1");

test.each([
  ["✅ MCP Workbench: Passed", greenReport()],
  ["❌ MCP Workbench: Failed", mixedReport()],
  ["❌ MCP Workbench: Failed", sampleReport([sampleTest("a", { status: "skipped" })])],
  [
    "➖ MCP Workbench: All skipped",
    sampleReport([sampleTest("a", { status: "skipped" })], { shard: { index: 1, total: 2, plan: [] } }),
  ],
])("the heading is %s", (heading, report) => {
  expect(renderMarkdown(report).split("\n")[0]).toBe(`## ${heading}`);
});

test("a run that fails without a failed test says why", () => {
  const coverage = [sampleCoverage({ percent: 79.99 })];
  expect(renderMarkdown({ ...greenReport(), strict: true, findings: [sampleFinding()] })).toMatch(
    /Failed[\s\S]*1 finding failed the run/,
  );
  expect(renderMarkdown({ ...greenReport(), coverage, minCoverage: 80 })).toMatch(
    /Failed[\s\S]*79\.9%.*below the minimum of 80%/,
  );
});

test("failures come first, with a diff that GitHub colours", () => {
  const page = toHtml(mixedReport());
  const headings = [...page.matchAll(/<h3>(.*)<\/h3>/g)].map(([, title]) => title);
  expect(headings).toEqual(["Failures", "Findings", "Coverage", "Passed on a retry"]);
  expect(page).toMatch(/class="language-diff">~ \$\.units\n- +expected: .*\n\+ +actual: /);
  for (const text of [BIG_ID, "Cannot find module", "Needs an API key", "<td>tool <code>set_alert</code></td>"]) {
    expect(page).toContain(text);
  }
});

test.each([HOSTILE, ...HOSTILE.split("\n"), "`", "a`", "\\\\|x", "|", "a\n\n<b>x</b>"])(
  "%j changes nothing outside code",
  (text) => {
    expect(outsideCode(hostileReport(text))).toBe(outsideCode(hostileReport("harmless")));
    expect(renderMarkdown(hostileReport(text))).not.toMatch(UNPRINTABLE);
  },
);

test("every one of many failures is shown, named or counted", () => {
  const text = renderMarkdown(largeReport(10_000, 2));
  const [shown, named] = [/^#### /gm, /^- `case/gm].map((pattern) => text.match(pattern)?.length ?? 0);
  expect(Math.min(shown, named)).toBeGreaterThan(10);
  expect(text).toContain(`_${5000 - shown - named} more failures left out`);
});

test.each(["`", "\x00", "|", "x\n"])("a flood of %j in every section fits a comment, and keeps a failure", (unit) => {
  const one = hostileReport(unit.repeat(5000));
  const many = (items) => Array(60).fill(items).flat();
  const suites = many(one.suites).map((suite, index) => ({ ...suite, name: suite.name + index }));
  const text = renderMarkdown({
    ...one,
    suites,
    tests: many(one.tests),
    findings: many(one.findings),
    coverage: many(one.coverage),
  });
  expect(text.length).toBeLessThan(55_000);
  expect(text).toMatch(/^#### Failed.*\n\n`{3,}text\n/m);
  expect(text).toMatch(/^\*\*warning\*\*/m);
  expect(text).toContain("more findings left out");
});
