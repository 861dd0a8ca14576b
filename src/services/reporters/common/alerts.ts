import { stringifyJson } from "../../../base/json/codec.js";
import { type Finding, identityOf, type Level } from "../../../base/report/finding.js";
import { failsRun, type PartReport, partsOf, type Report } from "../../../base/report/report.js";
import { type Explanation, explainFinding, explainWithStderr, testTitle } from "./explain.js";
import { explainLowCoverage, explainUnfinished, sortedFindings, testsBySuite } from "./summary.js";

/** One entry for the formats that are a flat list of problems and their locations. */
export interface Alert {
  rule: string;
  level: Level;
  /** The title of the test, if it is about one. */
  test?: string;
  explanation: Explanation;
  /** The explanation's file, else the suite's. Absent if the run had no file. */
  file?: string;
  /** What identifies the alert across runs: no line numbers, times or answers. */
  identity: (string | undefined)[];
}

/** Run-level alerts come first: GitHub shows only the first few annotations, and they appear nowhere else. */
export function listAlerts(report: Report): Alert[] {
  const parts = partsOf(report);
  const ofRun = [...explainUnfinished(report), ...explainLowCoverage(report)].map(
    (explanation: Explanation & { server?: string }): Alert => ({
      rule: explanation.name,
      level: "error",
      explanation,
      file: firstFile(report),
      identity: [explanation.server],
    }),
  );
  const files = parts.map(firstFile);
  const findings = sortedFindings(report).map(
    (finding): Alert => ({
      rule: finding.rule,
      // The level is the only verdict that these formats have.
      level: failsRun(finding, report) ? "error" : finding.level,
      explanation: explainFinding(finding),
      file: finding.location?.file ?? files[finding.part ?? 0] ?? firstFile(report),
      identity: fingerprintOf(finding),
    }),
  );
  return [...ofRun, ...parts.flatMap(testAlerts), ...findings];
}

/** It leaves out error codes too. Code scanning would reopen every dismissed alert whose fingerprint changed. */
function fingerprintOf(finding: Finding): Alert["identity"] {
  const { tool, pointer, message } = identityOf(finding);
  return [tool, pointer, message?.replace(/\d+/g, "0")];
}

function firstFile({ suites }: Report): string | undefined {
  return suites.find(({ file }) => asFile(file))?.file;
}

function testAlerts(part: PartReport): Alert[] {
  return testsBySuite(part).flatMap(({ suite, tests }) => {
    // What tells apart the runs of one file in several revisions.
    const variant = suite.name.replace(suite.file, "").trim();
    // A rule, or a test of lint or diff, fails by its findings, which have alerts of their own.
    return tests
      .filter(
        ({ section, status }) => status !== "failed" || !(section || part.kind === "lint" || part.kind === "diff"),
      )
      .flatMap((test) =>
        explainWithStderr(test).map((explanation): Alert => {
          const { assertion, name, location } = explanation;
          return {
            rule: assertion ? `assertion/${assertion.kind}` : `test/${name}`,
            level: "error",
            test: `${testTitle(test)} ${variant}`.trim(),
            explanation,
            file: location?.file ?? asFile(suite.file),
            identity: [variant, test.testId, assertion && stringifyJson(assertion)],
          };
        }),
      );
  });
}

/** A command that reads no file may have a URL or nothing as its suite's file. */
export function asFile(file: string): string | undefined {
  return file === "" || /^[a-z][\w+.-]+:\/\//i.test(file) ? undefined : file;
}
