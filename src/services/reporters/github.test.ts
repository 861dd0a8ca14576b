import { basename, resolve } from "node:path";
import { expect, test } from "vitest";
import {
  failedTest,
  greenReport,
  hostileReport,
  mixedReport,
  NOTES,
  sampleCoverage,
  sampleFinding,
  sampleReport,
  sampleTest,
  UNPRINTABLE,
  WEATHER,
} from "../../../test/support/sample-report.js";
import type { Report } from "../../base/report/report.js";
import { renderAnnotations } from "./github.js";

/** Splits as a runner does: at every kind of line end, then at the first `::` after the name. */
function commands(report: Report, root = ".") {
  const lines = renderAnnotations(report, root)
    .split(/\r\n?|\n/)
    .slice(0, -1);
  return lines.map((line) => {
    const [, name, properties = "", message = ""] = /^::(\S+) (.*?)::(.*)$/.exec(line) ?? [];
    const pairs = properties.split(",").map((pair) => pair.split(/=(.*)/, 2).map(decodeURIComponent));
    return { name, ...Object.fromEntries(pairs), message: decodeURIComponent(message) };
  });
}

test("a green run prints nothing", () => {
  expect(renderAnnotations(greenReport())).toBe("");
});

test("failures, errors and findings point at their line, else the test's, else the suite file", () => {
  const found = commands(mixedReport());
  expect(found.map(({ name, file, line, col }) => [name, file, line, col])).toEqual([
    ["error", WEATHER, "21", "9"],
    ["error", WEATHER, "14", "9"],
    ["error", NOTES, undefined, undefined],
    ["error", WEATHER, undefined, undefined],
    ["warning", WEATHER, undefined, undefined],
  ]);
  expect(found[0].title).toBe("weather-in-paris: Reports in metric units");
  expect(found[2].message).toMatch(/exited with code 1.*\nhelp: Run the command/);
});

test("paths start at the checkout when the run is in a folder of it", () => {
  expect(commands(sampleReport([failedTest()]), "..")[0].file).toBe(`${basename(resolve())}/${WEATHER}`);
});

test("what fails the run is an error, with or without a file", () => {
  const findings = [sampleFinding(), sampleFinding({ rule: "a/note", level: "note" })];
  const found = commands(
    sampleReport([sampleTest("a")], {
      suites: [],
      findings,
      strict: true,
      coverage: [sampleCoverage()],
      minCoverage: 80,
    }),
  );
  expect(found.map(({ name, title, file }) => [name, title, file])).toEqual([
    ["error", "coverage/minimum", undefined],
    ["error", "stdio/stray-output", undefined],
    ["notice", "a/note", undefined],
  ]);
});

test("hostile text adds no command and no property", () => {
  const output = renderAnnotations(hostileReport());
  expect(output).not.toMatch(UNPRINTABLE);
  expect(output).not.toContain("##[");
  const found = commands(hostileReport());
  expect(found.map(({ name }) => name)).toEqual(Array(4).fill("error"));
  expect(found[1].message).toContain("\n::set-output name=a::b\\u000d::stop-commands::x %0A");
  expect(commands(hostileReport("a,line=9::b"))[1]).toMatchObject({ file: "a,line=9::b", line: "3" });
});
