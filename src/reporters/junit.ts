import type { Finding } from "../report/finding.js";
import {
  type Attempt,
  type Counts,
  countTests,
  isFailure,
  isNothingChecked,
  type Report,
  type TestResult,
  unreportedFindings,
} from "../report/report.js";
import { asFile } from "./alerts.js";
import {
  type Explanation,
  evidenceText,
  explainFailure,
  explainFinding,
  explanationText,
  testTitle,
} from "./explain.js";
import { clip, escapeMarkup } from "./printable.js";
import {
  explainLowCoverage,
  NOTHING_CHECKED,
  PRODUCT,
  type SuiteTests,
  sortedFindings,
  testsBySuite,
} from "./summary.js";

type Attributes = Record<string, string | number | undefined>;

const LONGEST_MESSAGE = 1000;

export function renderJunit(report: Report): string {
  const groups = testsBySuite(report);
  const findings = sortedFindings(report);
  const homes = findings.map(({ location }) => groups.find(({ suite }) => suite.file === location?.file) ?? groups[0]);
  const findingsOf = (group: SuiteTests | undefined): Finding[] => findings.filter((_, at) => homes[at] === group);
  const suites = groups.flatMap((group) => testSuite(group, findingsOf(group)));
  const gates = [...unreportedFindings(report).map(explainFinding), ...explainLowCoverage(report)];
  if (isNothingChecked(report)) gates.push({ name: "nothing checked", message: NOTHING_CHECKED, evidence: [] });
  const homeless = findingsOf(undefined);
  const counts = countTests(report.tests);
  const totals = { ...counts, total: counts.total + gates.length, failed: counts.failed + gates.length };
  const root = element("testsuites", { name: PRODUCT, ...countAttributes(totals, report.durationMs) }, [
    ...suites,
    ...(gates.length + homeless.length > 0 ? runSuite(gates, homeless) : []),
  ]);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root.join("\n")}\n`;
}

function testSuite({ suite, tests }: SuiteTests, findings: Finding[]): string[] {
  const file = asFile(suite.file);
  return element("testsuite", { name: suite.name, ...countAttributes(countTests(tests), suite.durationMs), file }, [
    ...tests.flatMap((test) => testCase(test, file)),
    ...findingsOutput(findings),
  ]);
}

/** JUnit has no verdict but its cases, so what else fails the run becomes a case in a suite of our own. */
function runSuite(gates: Explanation[], findings: Finding[]): string[] {
  const counts = { total: gates.length, failed: gates.length, passed: 0, errors: 0, skipped: 0 };
  const cases = gates.flatMap((gate) => {
    const { name, message, location } = gate;
    const title = `${name}: ${clip(message, LONGEST_MESSAGE)}`;
    const attributes = {
      name: title,
      classname: PRODUCT,
      time: seconds(0),
      file: location?.file,
      line: location?.line,
    };
    return element("testcase", attributes, outcome("failure", [gate]));
  });
  return element("testsuite", { name: PRODUCT, ...countAttributes(counts, 0) }, [
    ...cases,
    ...findingsOutput(findings),
  ]);
}

function testCase(test: TestResult, suiteFile: string | undefined): string[] {
  const { suite, durationMs, location, earlierAttempts = [], evidence = [] } = test;
  const place = { file: location?.file ?? suiteFile, line: location?.line };
  return element("testcase", { name: testTitle(test), classname: suite, time: seconds(durationMs), ...place }, [
    ...verdict(test),
    ...earlierAttempts.filter(isFailure).flatMap((attempt) => earlierAttempt(attempt, test)),
    ...(evidence.length > 0 ? element("system-err", {}, evidenceText(evidence)) : []),
  ]);
}

function verdict(test: TestResult): string[] {
  if (test.status === "skipped") return element("skipped", { message: test.skipReason }, []);
  const explanations = explainFailure(test);
  if (test.status === "error") return outcome("error", explanations);
  return explanations.flatMap((explanation) => outcome("failure", [explanation]));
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
