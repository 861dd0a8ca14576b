import { stringifyJson } from "../../base/json/codec.js";
import { formatSteps } from "../../base/json/steps.js";
import { advice } from "../../base/report/advice.js";
import type { Finding } from "../../base/report/finding.js";
import type { Evidence } from "../../base/report/problem.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { plural, truncate } from "../../base/text/escape.js";
import type { Target } from "../../wire/target/target.js";
import { callLine } from "./call-line.js";
import type { Case } from "./cases.js";
import type { Reproduction } from "./investigate.js";
import type { FuzzOptions } from "./options.js";
import type { Secrets } from "./secrets.js";
import type { Failure } from "./tool-run.js";

/** How the run was set up, which is needed to repeat a part of it. */
export interface Origin {
  target: Target;
  options: FuzzOptions;
  redactor: Redactor;
  secrets: Secrets;
  hangTimeoutMs: number;
}

// Reporters cut longer evidence, and half a command is worse than none.
const LONGEST_LINE = 2900;
const MOST_CALLS_SHOWN = 10;

export function describeFailure(failure: Failure, origin: Origin): Finding {
  const { fault, repro, count, stderr } = failure;
  const { id: rule, level, help, url } = fault.rule;
  const { isLate } = fault.seen;
  const { redactor, secrets } = origin;
  const call = repro.calls.at(-1) as Case;
  const show = ({ args }: Case): string => truncate(stringifyJson(redactor.json(args)), 200);
  for (const { args } of repro.calls) secrets.addGenerated(args);
  const { violation } = call;
  const validity = violation
    ? `invalid arguments (${formatSteps(violation.steps)}: ${violation.message})`
    : "valid arguments";
  const message = `${isLate ? "After answering a call" : "In a call"} of "${call.tool}" with ${validity}: ${fault.what}`;
  const earlier = repro.calls.slice(0, -1).map((each) => `${each.tool} ${show(each)}`);
  const evidence: Evidence[] = [
    ...(earlier.length > 0 ? [{ label: "earlier calls", text: earlier.slice(-MOST_CALLS_SHOWN).join("\n") }] : []),
    { label: "arguments", text: show(call) },
    ...(fault.evidence ?? []).filter(({ label }) => label !== "sent"),
    // A place says what the trace would.
    ...(level === "error" && !(rule === "fuzz/escaped-exception" && fault.seen.uncaught?.place) ? stderr : []),
    { label: "reproduce", text: reproductionText(failure, origin) },
  ];
  const whole = [message, level !== "note" && caveat(repro)].filter(Boolean).join("\n");
  const details = { message: whole, tool: call.tool, pointer: fault.pointer, arguments: call.args, evidence };
  return { rule, level, ...details, help, url, count };
}

function caveat(repro: Reproduction): string | false {
  if (repro.kind === "untried") return "The call could not be tried again, so the arguments were not shrunk.";
  if (repro.kind === "flaky") {
    return `It is flaky: it came back in ${repro.hits} of ${repro.tries} further tries, so the arguments were not shrunk.`;
  }
  if (repro.kind === "call") return !repro.isMinimal && "Shrinking stopped early, so simpler arguments may do.";
  const earlier = plural(repro.calls.length - 1, "earlier call");
  return `It depends on state: it came after ${earlier}, and not on a fresh server. The arguments were not shrunk.`;
}

function reproductionText({ fault, repro }: Failure, { target, options, secrets, hangTimeoutMs }: Origin): string {
  const bySuite = advice`Add {save FILE} for a suite that shows it.`;
  const [call] = repro.calls;
  if (repro.kind === "sequence" || !call) return `One call is not enough. ${bySuite}`;
  if (fault.seen.isLate) return `The call command leaves before this happens. ${bySuite}`;
  const timeout = fault.seen.failure?.code === "timeout" ? ["--timeout", String(hangTimeoutMs)] : [];
  const line = callLine(call, [...timeout, ...(fault.isWireRule ? ["--strict"] : [])], target, options, secrets);
  return line.length <= LONGEST_LINE ? line : `The arguments are too long for one line. ${bySuite}`;
}
