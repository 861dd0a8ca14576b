import { stringifyJson } from "../../../base/json/codec.js";
import {
  type AssertionResult,
  type Attempt,
  assertionName,
  type FrameExcerpt,
  isFailure,
  type Report,
  type Status,
  type TestResult,
} from "../../../base/report/report.js";
import { formatDuration, plural, truncate } from "../../../base/text/escape.js";
import { explainFailure, explainWithStderr } from "../common/explain.js";
import { connectionText, countsText, isFlaky, type SuiteTests, testsBySuite } from "../common/summary.js";
import { explanationBlock } from "./explanation.js";
import { type Content, html, type Markup } from "./markup.js";
import { bounded, folded, preciseDuration, statusMark, textBlock } from "./parts.js";

const LONGEST_ASSERTION = 200;
// A run may have thousands of passes, whose results matter less.
const LONGEST_PASSED_RESULT = 2000;

/** All that is known of one test, or undefined if its row says it all. */
function testDetails(test: TestResult): Markup | undefined {
  const { assertionResults, earlierAttempts = [], frames = [], error } = test;
  const held = assertionResults.filter(({ passed }) => passed);
  const heldList = held.length > 0 && html`<ul class="held">${held.map(heldAssertion)}</ul>`;
  const body = html`
    ${explainWithStderr(test).map(explanationBlock)}
    ${isFailure(test) ? heldList && folded(`${plural(held.length, "assertion")} held`, heldList) : heldList}
    ${test.status === "passed" && error !== undefined && textBlock("Expected error", error)}
    ${earlierAttempts.map(earlierAttempt)}
    ${frames.length > 0 && folded(plural(frames.length, "frame"), html`<ol class="frames">${frames.map(frame)}</ol>`)}
    ${result(test)}`;
  return body.source === "" ? undefined : html`<div class="body">${body}</div>`;
}

function heldAssertion(held: AssertionResult): Markup {
  const { kind, label, ...operands } = held.assertion;
  const written = Object.keys(operands).length > 0 && truncate(stringifyJson(operands), LONGEST_ASSERTION);
  return html`<li>${statusMark("passed")}<span>
    ${assertionName(held)} ${written && html`<code class="muted">${written}</code>`} ${held.message}
  </span></li>`;
}

function earlierAttempt(attempt: Attempt, index: number): Markup {
  const summary = `Attempt ${index + 1}: ${attempt.status} after ${preciseDuration(attempt.durationMs)}`;
  return folded(summary, explainFailure(attempt).map(explanationBlock));
}

function frame({ from, timeMs, text }: FrameExcerpt): Markup {
  return html`<li>
    <span class="time">${preciseDuration(timeMs)}</span>
    <span class="${from}">${from === "client" ? "→ sent" : "← received"}</span>
    <code>${bounded(text)}</code>
  </li>`;
}

function result(test: TestResult): Markup | undefined {
  if (test.rawResult === undefined) return undefined;
  const text = stringifyJson(test.rawResult, 2);
  return folded("Result", html`<pre>${isFailure(test) ? bounded(text) : truncate(text, LONGEST_PASSED_RESULT)}</pre>`);
}

/** The id of the element that holds each test's details. */
export type Anchors = ReadonlyMap<TestResult, string>;

// Beyond these, things start folded, which spares both the reader and the browser.
const MOST_OPEN_FAILURES = 50;
const MOST_OPEN_TESTS = 200;
const FILTERS = ["failed", "error", "warning", "passed", "skipped"] as const;

function shownStatus({ status, warning }: TestResult): Status | "warning" {
  return warning ? "warning" : status;
}

export function testAnchors(tests: readonly TestResult[]): Anchors {
  return new Map(tests.map((test, index) => [test, `test-${index + 1}`]));
}

export function failuresSection({ tests }: Report, anchors: Anchors): Markup | undefined {
  const cards = tests.filter(isFailure).map(
    (
      test,
      index,
    ) => html`<details class="card failure" id="${anchors.get(test)}"${index < MOST_OPEN_FAILURES && " open"}>
      <summary class="row">${rowCells(test, test.suite)}</summary>${testDetails(test)}
    </details>`,
  );
  return cards.length > 0 ? html`${cards}` : undefined;
}

export function testsSection(report: Report, anchors: Anchors): Markup | undefined {
  const groups = testsBySuite(report);
  if (report.tests.length === 0) return undefined;
  const isOpen = report.tests.length <= MOST_OPEN_TESTS;
  const suites = groups.map((group) => suiteRows(group, anchors, isOpen));
  return html`${filters(report.tests)}<div class="card">${suites}</div>`;
}

function filters(tests: readonly TestResult[]): Markup {
  const button = (value: string, label: string, count: number): Markup =>
    html`<button type="button" value="${value}" aria-pressed="${String(value === "")}">${label} <b>${count}</b></button>`;
  const buttons = FILTERS.map((status) => {
    const { length } = tests.filter((test) => shownStatus(test) === status);
    return length > 0 && button(status, status, length);
  });
  return html`<div id="filters" hidden>
    ${button("", "all", tests.length)}${buttons}
    <output class="muted"></output>
    <input type="search" placeholder="Search tests" aria-label="Search tests">
  </div>`;
}

function suiteRows({ suite, tests }: SuiteTests, anchors: Anchors, isOpen: boolean): Markup {
  const status = FILTERS.find((candidate) => tests.some((test) => shownStatus(test) === candidate)) ?? "skipped";
  return html`<details class="suite"${isOpen && " open"}>
    <summary class="row">
      ${statusMark(status)}
      <span class="title"><b>${suite.name}</b> <span class="muted">${connectionText(suite)}</span></span>
      <span class="aside">${countsText({ tests })}</span>
      <span class="time">${formatDuration(suite.durationMs)}</span>
    </summary>
    ${tests.map((test) => testRow(test, anchors.get(test)))}
  </details>`;
}

function testRow(test: TestResult, anchor: string | undefined): Markup {
  const status = shownStatus(test);
  const cells = rowCells(test, status === "skipped" ? test.skipReason : test.warning);
  if (isFailure(test)) return html`<a class="test row" data-status="${status}" href="#${anchor}">${cells}</a>`;
  const details = testDetails(test);
  if (!details) return html`<div class="test row" data-status="${status}" id="${anchor}">${cells}</div>`;
  return html`<details class="test" data-status="${status}" id="${anchor}">
    <summary class="row">${cells}</summary>${details}
  </details>`;
}

function rowCells(test: TestResult, aside: Content): Markup {
  const { status, testId, description, durationMs, earlierAttempts = [] } = test;
  const attempts = `${isFlaky(test) ? "flaky, " : ""}${plural(earlierAttempts.length + 1, "attempt")}`;
  return html`
    ${statusMark(shownStatus(test))}
    <span class="title">
      <b>${testId}</b> ${description && html`<span class="muted">${description}</span> `}
      ${earlierAttempts.length > 0 && html`<span class="pill warning">${attempts}</span>`}
    </span>
    ${aside && html`<span class="aside">${aside}</span>`}
    <span class="time">${status !== "skipped" && durationMs > 0 && preciseDuration(durationMs)}</span>`;
}
