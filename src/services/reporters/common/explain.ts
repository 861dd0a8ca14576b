import { stringifyJson } from "../../../base/json/codec.js";
import type { Json } from "../../../base/json/value.js";
import type { Finding } from "../../../base/report/finding.js";
import { type Evidence, formatLocation, type Location, type ProblemData } from "../../../base/report/problem.js";
import {
  type AssertionResult,
  type Attempt,
  assertionName,
  isFailure,
  type TestResult,
} from "../../../base/report/report.js";
import { indent } from "../../../base/text/escape.js";
import { clip } from "./printable.js";
import { sourceExcerpt } from "./source-excerpt.js";

/** One failure, in the words that every format shares. None of its text is escaped yet. */
export interface Explanation {
  /** The assertion's label or kind, the problem's code, or the finding's rule. */
  name: string;
  message: string;
  /** Set when it is about an assertion. */
  assertion?: AssertionResult["assertion"];
  location?: Location;
  expected?: string;
  actual?: string;
  diff?: string;
  help?: string;
  url?: string;
  evidence: Evidence[];
}

type Explainable = Attempt & Pick<TestResult, "problem" | "location">;

const LONGEST_ONE_LINE_VALUE = 60;
const LONGEST_PART = 8000;
// A report may have been read from a file, so its links are limited to characters that no format needs to escape.
const PLAIN_WEB_ADDRESS = /^https?:\/\/[\w.-]+(?::\d+)?(?:[/?#](?:[\w.~:/?=&+-]|%[\da-f]{2})*)?(?:#[\w.~:/%&-]*)?$/i;

export function testTitle({ testId, description }: TestResult): string {
  return description ? `${testId}: ${description}` : testId;
}

/** Why a test or one of its attempts did not pass: never empty for a failure, always empty otherwise. */
export function explainFailure(attempt: Explainable): Explanation[] {
  if (!isFailure(attempt)) return [];
  const assertions = attempt.assertionResults.filter(({ passed }) => !passed).map(explainAssertion);
  const explanations =
    attempt.status === "failed" && assertions.length > 0
      ? assertions.map((explanation, index) => (index === 0 ? withThrown(explanation, attempt) : explanation))
      : [...explainThrown(attempt), ...assertions];
  return explanations.map((explanation) => ({ ...explanation, location: explanation.location ?? attempt.location }));
}

/** `explainFailure` for formats that have no place of their own for the test's stderr. */
export function explainWithStderr(test: TestResult): Explanation[] {
  return explainFailure(test).map((explanation, index) =>
    index === 0 ? { ...explanation, evidence: mergeEvidence(explanation.evidence, test.evidence) } : explanation,
  );
}

export function explainFinding(finding: Finding): Explanation {
  const { rule, message, server, tool, pointer, count, location, help, url, evidence = [] } = finding;
  const facts = [tool && `tool ${tool}`, pointer && `at ${pointer}`, count > 1 && `seen ${count} times`].filter(
    Boolean,
  );
  return {
    name: rule,
    message: `${server === undefined ? "" : `${server}: `}${message}${facts.length > 0 ? ` (${facts.join(", ")})` : ""}`,
    location,
    help,
    url: url !== undefined && url.length <= 500 && PLAIN_WEB_ADDRESS.test(url) ? url : undefined,
    evidence,
  };
}

export function explanationText(explanation: Explanation, longestPart: number = LONGEST_PART): string {
  const { message, location, expected, actual, diff, help, url, evidence } = explanation;
  const part = (label: string, text: string | undefined): string | undefined => {
    if (text === undefined) return undefined;
    const shown = clip(text, longestPart);
    return shown.includes("\n") ? `${label.trimEnd()}\n${indent(shown, "  ")}` : `${label} ${shown}`;
  };
  return [
    clip(message, longestPart),
    location && locationText(location),
    part("expected:", expected),
    part("actual:  ", actual),
    diff && `diff:\n${clip(diff, longestPart)}`,
    part("help:", help || undefined),
    part("see:", url),
    evidence.length > 0 && evidenceText(evidence, longestPart),
  ]
    .filter(Boolean)
    .join("\n");
}

export function evidenceText(evidence: readonly Evidence[], longestPart: number = LONGEST_PART): string {
  return evidence
    .map(({ label, text }) => `${clip(label, 200)}:\n${indent(clip(text.trimEnd(), longestPart), "  ")}`)
    .join("\n");
}

/** Both get the same layout, so that they can be read side by side. */
function formatValues(values: (Json | undefined)[]): (string | undefined)[] {
  const isLong = values.some((value) => stringifyJson(value ?? null).length > LONGEST_ONE_LINE_VALUE);
  return values.map((value) => (value === undefined ? undefined : stringifyJson(value, isLong ? 2 : undefined)));
}

function locationText(location: Location): string {
  const place = `at ${clip(formatLocation(location), 500)}`;
  const excerpt = sourceExcerpt(location);
  if (!excerpt) return place;
  const { before, marked, after, carets } = excerpt;
  return `${place}\n  ${before}${marked}${after}\n  ${before.replace(/[^\t]/gu, " ")}${carets}`;
}

function explainAssertion(result: AssertionResult): Explanation {
  const { assertion, message, location, diff, help } = result;
  const [expected, actual] = formatValues([result.expected, result.actual]);
  const name = assertionName(result);
  return {
    name,
    message: message ?? `The assertion ${name} did not hold.`,
    assertion,
    location,
    expected,
    actual,
    diff,
    help,
    evidence: [],
  };
}

function explainThrown({ problem, error, status }: Explainable): Explanation[] {
  if (problem) return explainProblem(problem);
  return [{ name: status, message: error ?? "The test did not pass, and no reason was recorded.", evidence: [] }];
}

export function explainProblem(problem: ProblemData | undefined): Explanation[] {
  if (!problem) return [];
  const { code, message, location, help, evidence = [], others = [] } = problem;
  return [{ name: code, message, location, help, evidence }, ...others.flatMap(explainProblem)];
}

/** A failed test may have expected the error that it got, so that is shown as evidence, not as another failure. */
function withThrown(explanation: Explanation, { problem, error }: Explainable): Explanation {
  const text = problem?.message ?? error;
  if (text === undefined) return explanation;
  const thrown = explanation.message.includes(text) ? [] : [{ label: "error", text }];
  return {
    ...explanation,
    help: explanation.help ?? problem?.help,
    evidence: mergeEvidence(thrown, problem?.evidence),
  };
}

function mergeEvidence(known: Evidence[], more: Evidence[] = []): Evidence[] {
  return [...known, ...more.filter(({ text }) => !known.some((other) => other.text === text))];
}
