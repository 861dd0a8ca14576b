import { expect, test } from "vitest";
import { REDNESS } from "../../../test/support/redness.js";
import { sampleCoverage, sampleFinding, sampleReport, sampleTest } from "../../../test/support/sample-report.js";
import type { Report } from "../../base/report/report.js";
import { FORMATS, type FormatName } from "./formats.js";

const NAMES = Object.keys(FORMATS) as FormatName[];
const passing = (more: Partial<Report> = {}) => sampleReport([sampleTest("a")], more);
const changed = { comparison: { before: "a", after: "b", failOn: "warning" }, findings: [sampleFinding()] } as const;

test.each<[string, Report, RegExp]>([
  ["an interruption", passing({ interrupted: true }), /interrupted/],
  ["an error-level finding", passing({ findings: [sampleFinding({ level: "error" })] }), /stray-output/],
  ["a warning under --strict", passing({ findings: [sampleFinding()], strict: true }), /stray-output/],
  ["low coverage", passing({ coverage: [sampleCoverage()], minCoverage: 80 }), /minimum/],
  ["skips alone", sampleReport([sampleTest("a", { status: "skipped" })]), /nothing.(was )?checked/i],
  ["--fail-on warning", sampleReport([sampleTest("a", { status: "failed" })], changed), /stray-output/],
])("a run that fails by %s is red in every format, with the reason", async (_, report, reason) => {
  for (const name of NAMES) {
    const text = await FORMATS[name].render(report);
    expect(text, name).toMatch(REDNESS[name]);
    expect(text, name).toMatch(reason);
  }
});

test("a pass is red in no format, and one with a warning is no plain pass", async () => {
  const warned = sampleReport([sampleTest("a", { warning: "It is slow." })], { findings: [sampleFinding()] });
  const marks: Record<FormatName, RegExp> = {
    json: /"warning": "It is slow."/,
    junit: /<testcase [^>]*>\s*<system-out>warning: It is slow./,
    sarif: /"level": "warning"/,
    markdown: /^## ⚠️ .*Passed with warnings\s+\*\*1 with a warning\*\*/,
    html: /<h1 class="warning">.*data-status="warning"/s,
    receipt: /"warning": true/,
    github: /^::warning /,
  };
  for (const name of NAMES) {
    const [plain, text] = [await FORMATS[name].render(passing()), await FORMATS[name].render(warned)];
    for (const each of [plain, text]) expect(each, name).not.toMatch(REDNESS[name]);
    expect(plain, name).not.toMatch(marks[name]);
    expect(text, name).toMatch(marks[name]);
  }
});
