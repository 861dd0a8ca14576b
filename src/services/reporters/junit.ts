import type { Finding } from "../../base/report/finding.js";
import {
  type Attempt,
  type Counts,
  countTests,
  isFailure,
  partsOf,
  type Report,
  type TestResult,
} from "../../base/report/report.js";
import { groupBy } from "../../base/util/group-by.js";
import { asFile } from "./common/alerts.js";
import {
  type Explanation,
  evidenceText,
  explainFailure,
  explainFinding,
  explanationText,
  testTitle,
} from "./common/explain.js";
import { clip, escapeMarkup } from "./common/printable.js";
import {
  explainRun,
  explainUnfinished,
  PRODUCT,
  type SuiteTests,
  sortedFindings,
  testsBySuite,
} from "./common/summary.js";

type Attributes = Record<string, string | number | undefined>;

const LONGEST_MESSAGE = 1000;

export function renderJunit(report: Report): string {
  const parts = partsOf(report);
  const suites = parts.flatMap((part) => {
    const groups = testsBySuite(part);
    const homeOf = ({ location }: Finding): string =>
      (groups.find(({ suite }) => suite.file === location?.file) ?? groups[0])?.suite.name ?? "";
    const byHome = groupBy(sortedFindings(part), homeOf);
    return groups.flatMap((group) =>
      testSuite(group, byHome.get(group.suite.name) ?? [], parts.length > 1 ? `${part.kind}: ` : ""),
    );
  });
  const gates = explainRun(report);
  // Errors come first among the run-level failures. As with a test, an error means that there was nothing to check.
  const errors = explainUnfinished(report).length;
  const ofRun = { total: gates.length, failed: gates.length - errors, errors, passed: 0, skipped: 0 };
  const homeless = parts.filter((part) => testsBySuite(part).length === 0).flatMap(sortedFindings);
  const counts = countTests(report.tests);
  const totals = {
    ...counts,
    total: counts.total + ofRun.total,
    failed: counts.failed + ofRun.failed,
    errors: counts.errors + ofRun.errors,
  };
  const root = element("testsuites", { name: PRODUCT, ...countAttributes(totals, report.durationMs) }, [
    ...suites,
    ...(gates.length + homeless.length > 0 ? runSuite(gates, ofRun, homeless) : []),
  ]);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root.join("\n")}\n`;
}

function testSuite({ suite, tests }: SuiteTests, findings: Finding[], prefix: string): string[] {
  const file = asFile(suite.file);
  return element(
    "testsuite",
    { name: prefix + suite.name, ...countAttributes(countTests(tests), suite.durationMs), file },
    [...tests.flatMap((test) => testCase(test, file)), ...findingsOutput(findings)],
  );
}

/** JUnit has no overall verdict, so anything else that fails the run becomes a case in an extra suite. */
function runSuite(gates: Explanation[], counts: Counts, findings: Finding[]): string[] {
  const cases = gates.flatMap((gate, index) => {
    const { name, message, location } = gate;
    const title = `${name}: ${clip(message, LONGEST_MESSAGE)}`;
    const attributes = {
      name: title,
      classname: PRODUCT,
      time: seconds(0),
      file: location?.file,
      line: location?.line,
    };
    return element("testcase", attributes, outcome(index < counts.errors ? "error" : "failure", [gate]));
  });
  return element("testsuite", { name: PRODUCT, ...countAttributes(counts, 0) }, [
    ...cases,
    ...findingsOutput(findings),
  ]);
}

function testCase(test: TestResult, suiteFile: string | undefined): string[] {
  const { suite, durationMs, location, earlierAttempts = [], evidence = [], warning } = test;
  const place = { file: location?.file ?? suiteFile, line: location?.line };
  return element("testcase", { name: testTitle(test), classname: suite, time: seconds(durationMs), ...place }, [
    ...verdict(test),
    ...earlierAttempts.filter(isFailure).flatMap((attempt) => earlierAttempt(attempt, test)),
    ...(warning ? element("system-out", {}, `warning: ${clip(warning, LONGEST_MESSAGE)}`) : []),
    ...(evidence.length > 0 ? element("system-err", {}, evidenceText(evidence)) : []),
  ]);
}

function verdict(test: TestResult): string[] {
  if (test.status === "skipped") return element("skipped", { message: test.skipReason }, []);
  // One element holds every reason, since Jenkins reads only the first.
  return isFailure(test) ? outcome(test.status === "error" ? "error" : "failure", explainFailure(test)) : [];
}

function outcome(tag: "failure" | "error", explanations: Explanation[]): string[] {
  return element(tag, headline(explanations), bodyText(explanations));
}

/** The elements that Maven Surefire introduced for retries. */
function earlierAttempt(attempt: Attempt, test: TestResult): string[] {
  const tag = `${isFailure(test) ? "rerun" : "flaky"}${attempt.status === "error" ? "Error" : "Failure"}`;
  const explanations = explainFailure(attempt);
  return element(tag, headline(explanations), element("stackTrace", {}, bodyText(explanations)));
}

function headline([first]: Explanation[]): Attributes {
  return first ? { message: clip(first.message, LONGEST_MESSAGE), type: first.name } : {};
}

function bodyText(explanations: Explanation[]): string {
  return explanations.map((explanation) => explanationText(explanation)).join("\n\n");
}

function findingsOutput(findings: Finding[]): string[] {
  const texts = findings.map(
    (finding) => `${finding.level} ${finding.rule}: ${explanationText(explainFinding(finding))}`,
  );
  return texts.length > 0 ? element("system-out", {}, texts.join("\n\n")) : [];
}

function countAttributes({ total, failed, errors, skipped }: Counts, durationMs: number): Attributes {
  return { tests: total, failures: failed, errors, skipped, time: seconds(durationMs) };
}

function seconds(milliseconds: number): string {
  return (milliseconds / 1000).toFixed(3);
}

/** The lines of an element that holds either text or the lines of its children. */
export function element(tag: string, attributes: Attributes, content: string | string[]): string[] {
  const pairs = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${escapeAttribute(String(value))}"`);
  const open = `<${tag}${pairs.join("")}`;
  if (content.length === 0) return [`${open}/>`];
  if (typeof content === "string") return [`${open}>${escapeMarkup(content)}</${tag}>`];
  return [`${open}>`, ...content.map((line) => `  ${line}`), `</${tag}>`];
}

function escapeAttribute(text: string): string {
  // A parser would turn these into spaces.
  return escapeMarkup(text).replaceAll("\n", "&#10;").replaceAll("\t", "&#9;");
}
