import { stringifyJson } from "../../base/json/codec.js";
import { formatSteps } from "../../base/json/steps.js";
import type { JsonObject } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import type { Finding } from "../../base/report/finding.js";
import type { Evidence } from "../../base/report/problem.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { plural, truncate } from "../../base/text/escape.js";
import { exceptionsIn } from "../../services/client/exceptions/stack-traces.js";
import type { Target } from "../../wire/target/target.js";
import type { Player } from "../suite/chains/player.js";
import { type Line, scriptOf } from "../suite/chains/script.js";
import type { Given } from "../suite/chains/survey.js";
import { callLine } from "./call-line.js";
import type { Case } from "./cases.js";
import { isToFix } from "./faults.js";
import { type Reproduction, stepsOf } from "./investigate.js";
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
  given: Given[];
  player: Player;
}

// Reporters cut longer evidence, and half a command is worse than none.
const LONGEST_LINE = 2900;
const MOST_CALLS_SHOWN = 10;

export function describeFailure(failure: Failure, origin: Origin): Finding {
  const { fault, repro, count, stderr } = failure;
  const { id: rule, level, help, url, inherited } = fault.rule;
  const { isLate } = fault.seen;
  const { redactor, secrets } = origin;
  const call = repro.calls.at(-1) as Case;
  const show = (args: JsonObject): string => truncate(stringifyJson(redactor.json(args)), 200);
  const lines = linesOf(repro, (index) => `call${index + 1}`, origin.given);
  for (const { args } of lines) secrets.addGenerated(args);
  const written = lines.map(({ args, withPlaceholders }) => withPlaceholders(args));
  const args = written.at(-1) ?? call.args;
  const { violation } = call;
  const validity = violation
    ? `invalid arguments (${formatSteps(violation.steps)}: ${violation.message})`
    : "valid arguments";
  const message = `${isLate ? "After answering a call" : "In a call"} of "${call.tool}" with ${validity}: ${fault.what}`;
  const earlier = lines
    .slice(0, -1)
    .map(({ step, storeAs }, index) => `${storeAs ? `${storeAs} = ` : ""}${step.tool} ${show(written[index] ?? {})}`);
  // Of an exception, only a trace tells more, and a place says what the trace would.
  const isTelling = ({ text }: Evidence): boolean =>
    rule !== "fuzz/escaped-exception" || (!fault.seen.uncaught?.place && exceptionsIn(text).length > 0);
  const evidence: Evidence[] = [
    ...(earlier.length > 0 ? [{ label: "earlier calls", text: earlier.slice(-MOST_CALLS_SHOWN).join("\n") }] : []),
    { label: "arguments", text: show(args) },
    ...(fault.evidence ?? []).filter(({ label }) => label !== "sent"),
    ...(level === "error" ? stderr.filter(isTelling) : []),
    { label: "reproduce", text: reproductionText(failure, origin) },
  ];
  const whole = [message, isToFix(fault) && caveat(repro)].filter(Boolean).join("\n");
  const details = { message: whole, tool: call.tool, pointer: fault.pointer, arguments: args, evidence };
  return { rule, level, ...details, help, url, count, ...(inherited && { inherited }) };
}

/** The calls of a reproduction as a suite has them. */
export function linesOf(repro: Reproduction, idOf: (index: number) => string, given: Given[], player?: Player): Line[] {
  let count = 0;
  return repro.calls.flatMap((call) => {
    const steps = [...call.before, call].map((step) => ({ id: idOf(count++), step }));
    return scriptOf(steps, given, player && ((step) => player.named(step)));
  });
}

function caveat(repro: Reproduction): string | false {
  if (repro.kind === "untried") return "The call could not be tried again, so the arguments were not shrunk.";
  if (repro.kind === "flaky") {
    return `It is flaky: it came back in ${repro.hits} of ${repro.tries} further tries, so the arguments were not shrunk.`;
  }
  if (repro.kind === "call") return !repro.isMinimal && "Shrinking stopped early, so simpler arguments may do.";
  const earlier = plural(stepsOf(repro).length - 1, "earlier call");
  return `It depends on state: it came after ${earlier}, and not on a fresh server. The arguments were not shrunk.`;
}

function reproductionText({ fault, repro }: Failure, { target, options, secrets, hangTimeoutMs }: Origin): string {
  const bySuite = advice`For a suite that shows it, run fuzz with {save FILE}.`;
  const [call] = repro.calls;
  if (!call || stepsOf(repro).length > 1 || call.links.length > 0) return `One call is not enough. ${bySuite}`;
  if (options.prepared) return `The call command does not run the setup. ${bySuite}`;
  if (fault.seen.isLate) return `The call command exits before this happens. ${bySuite}`;
  const timeout = fault.seen.failure?.code === "timeout" ? ["--timeout", String(hangTimeoutMs)] : [];
  const line = callLine(call, [...timeout, ...(fault.isWireRule ? ["--strict"] : [])], target, options, secrets);
  return line.length <= LONGEST_LINE ? line : `The arguments are too long for one line. ${bySuite}`;
}
