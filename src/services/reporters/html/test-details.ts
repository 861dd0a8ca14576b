import { stringifyJson } from "../../../base/json/codec.js";
import {
  type AssertionResult,
  type Attempt,
  assertionName,
  type FrameExcerpt,
  isFailure,
  type TestResult,
} from "../../../base/report/report.js";
import { plural, truncate } from "../../../base/text/escape.js";
import { explainFailure, explainWithStderr } from "../common/explain.js";
import { explanationBlock } from "./explanation.js";
import { html, type Markup } from "./markup.js";
import { bounded, folded, preciseDuration, statusMark, textBlock } from "./parts.js";

const LONGEST_ASSERTION = 200;
// A run may have thousands of passes, whose results matter less.
const LONGEST_PASSED_RESULT = 2000;

/** All that is known of one test, or undefined if its row says it all. */
export function testDetails(test: TestResult): Markup | undefined {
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
