import { valueAt } from "../../base/json/value.js";
import type { Finding, Rule } from "../../base/report/finding.js";
import { type Evidence, isProblem, type Problem } from "../../base/report/problem.js";
import { formatDuration, oneLine } from "../../base/text/escape.js";
import { distinctBy } from "../../base/util/distinct.js";
import { rpcErrorOf } from "../../services/client/answers.js";
import { endingOf } from "../../services/client/ending.js";
import { SQL_ERROR } from "../../services/client/exceptions/runtime-messages.js";
import { exceptionsIn } from "../../services/client/exceptions/stack-traces.js";
import { describeThrown } from "../../services/client/exceptions/thrown.js";
import { ERROR_CODES, URL_ELICITATION_REQUIRED } from "../../wire/protocol/messages.js";
import { type RuleId, ruleFor } from "../../wire/protocol/rules/index.js";
import type { Case } from "./cases.js";
import type { ChosenTool } from "./choose-tools.js";
import type { Observation } from "./fuzzed-server.js";
import { type FuzzRuleId, fuzzRule } from "./rules.js";

/** One thing that is wrong with what was observed. */
export interface Fault {
  /** The same for repeats of a fault. Shrinking must preserve it. */
  identity: string;
  /** The same for one exception, whether the arguments were valid or not. */
  cause?: string;
  rule: Rule;
  /** A sentence on what happened. */
  what: string;
  pointer?: string;
  evidence?: Evidence[];
  isWireRule?: boolean;
  seen: Observation;
}

// These errors ask something of the client, and say nothing about the arguments.
const ABOUT_THE_CLIENT: unknown[] = [ERROR_CODES.missingClientCapability, URL_ELICITATION_REQUIRED];
// The Java SDK and the low-level servers of others send even the tool's own `throw` as -32603, with only its message.
const REFUSAL =
  /\b(?:not found|no such|(?:does not|doesn't|already) exists?|unknown (?!error)|invalid|must|required|not allowed)/i;
// One statement raises these in many words, depending on the text that it was given.
const WORDED_BY_INPUT: unknown[] = [SQL_ERROR, "KeyError", "SyntaxError", "JSONDecodeError", "PatternError"];

export function faultsOf(seen: Observation, tool: ChosenTool): Fault[] {
  const wire = seen.findings.map((finding) => wireFault(finding, seen));
  const own = ownFault(seen, tool);
  // If the answer broke a wire rule, that already explains why it was unusable.
  const isExplained =
    isProblem(seen.failure, "bad-response", "timeout") && wire.some(({ rule }) => rule.level === "error");
  const all = own && !isExplained ? [own, ...wire] : wire;
  return all.length < 2 ? all : distinctBy(all, ({ identity }) => identity);
}

export function isCrash({ rule }: Fault): boolean {
  return rule.id === "fuzz/crash";
}

export function isHang({ rule }: Fault): boolean {
  return rule.id === "fuzz/hang";
}

export function needsHost(failure: Problem | undefined): boolean {
  return failure?.code === "input-required" || ABOUT_THE_CLIENT.includes(rpcErrorOf(failure)?.code);
}

/** A note needs no fix, and the author cannot fix what the SDK does, so neither is shrunk or saved. */
export function isToFix({ rule }: Fault): boolean {
  return rule.level !== "note" && !rule.inherited;
}

function wireFault(finding: Finding, seen: Observation): Fault {
  const { rule: id, level, help, url, message, pointer, evidence, inherited } = finding;
  const identity = `${id} ${pointer?.replace(/\d+/g, "") ?? ""}`;
  return {
    identity,
    rule: { id, level, help: help ?? "", url, inherited },
    what: message,
    pointer,
    evidence,
    isWireRule: true,
    seen,
  };
}

function ownFault(seen: Observation, tool: ChosenTool): Fault | undefined {
  const { call, failure, connection } = seen;
  const fault = (rule: Rule, what: string, mark = ""): Fault => ({ identity: `${rule.id} ${mark}`, rule, what, seen });
  const found = (id: FuzzRuleId, what: string, mark?: string): Fault => fault(fuzzRule(id), what, mark);
  const broke = (id: RuleId, what: string): Fault => fault(ruleFor(id, connection.info.protocolVersion), what);
  const ending = endingOf(seen);
  const isOtherwiseTold = ending === "internal-error" || isProblem(failure, "closed", "network");
  const escaped = isOtherwiseTold ? undefined : exceptionFault(seen);
  if (escaped) return escaped;
  if (ending === "success" && call.violation) {
    const what = "The tool accepted them.";
    return isLeniency(call, tool) ? found("fuzz/lenient", what) : broke("tools/input-validated", what);
  }
  if (!failure) return undefined;
  const error = rpcErrorOf(failure);
  if (ending === "internal-error") {
    if (!seen.uncaught && REFUSAL.test(String(error?.message))) return broke("tools/errors-in-result", failure.message);
    const gist = gistOf(String(error?.message));
    const evidence = [...(failure.data.evidence ?? []), ...exceptionEvidence(seen)];
    return { ...found("fuzz/internal-error", failure.message, gist), evidence };
  }
  if (ending === "rejection") {
    const isFair = call.violation || !error || needsHost(failure);
    return isFair ? undefined : broke("tools/errors-in-result", failure.message);
  }
  if (failure.code === "closed" || failure.code === "network")
    return { ...found("fuzz/crash", failure.message, crashSite(seen)), evidence: exceptionEvidence(seen) };
  if (failure.code === "timeout") {
    return found("fuzz/hang", `No answer came in ${formatDuration(Math.round(seen.durationMs / 100) * 100)}.`);
  }
  if (failure.code !== "bad-response") return undefined;
  return { ...found("fuzz/malformed-answer", failure.message), evidence: failure.data.evidence };
}

function exceptionFault(seen: Observation): Fault | undefined {
  const { uncaught, call, connection, failure } = seen;
  if (!uncaught || (uncaught.isHidden && call.violation)) return undefined;
  const { type, message, place, isHidden } = uncaught;
  // Rust's SDK never answers a call that panics. After any other trace, a silence may be a slow machine's.
  if (failure?.code === "timeout" && type !== "panic") return undefined;
  const rule = fuzzRule("fuzz/escaped-exception");
  // A caller who sends invalid arguments, or a number too large for a database, is refused either way.
  const isDoubtful = isHidden || type === "OverflowError" || (call.violation && !failure);
  const text = connection.log.excerpt(oneLine(describeThrown(uncaught)), 400);
  const unanswered = failure?.code === "timeout" ? "No answer came after an uncaught" : "Uncaught";
  const what = isHidden
    ? `The SDK caught an exception, and gave no reason: ${text}`
    : `${unanswered} exception: ${text}`;
  const property = /\((?:reading|setting) '[A-Za-z_]\w*'\)/.exec(message)?.[0] ?? "";
  const mark = place ?? (WORDED_BY_INPUT.includes(type) ? "" : gistOf(message) + property);
  const cause = `${type} ${mark}`;
  return {
    identity: `${rule.id} ${Boolean(isDoubtful)} ${cause}`,
    cause,
    rule: isDoubtful ? { ...rule, level: "warning" } : rule,
    what,
    seen,
  };
}

function exceptionEvidence({ uncaught, connection }: Observation): Evidence[] {
  return uncaught?.place ? [{ label: "exception", text: connection.log.excerpt(describeThrown(uncaught)) }] : [];
}

/** What common validators let through by design: zod drops unknown keys, and pydantic converts 1 and true. */
function isLeniency({ args, violation, keyword }: Case, { inputSchema }: ChosenTool): boolean {
  const { steps = [], message = "" } = violation ?? {};
  if (keyword === "additionalProperties" || keyword === "unevaluatedProperties") return true;
  const value = valueAt(args, ...steps);
  if (keyword === "required") {
    const toSchema = steps.flatMap((step) => (typeof step === "number" ? ["items"] : ["properties", step]));
    return valueAt(inputSchema, ...toSchema, "default") !== undefined;
  }
  if (keyword !== "type") return false;
  const [expected = ""] = message.split(", got");
  if (typeof value === "boolean") return /integer|number/.test(expected);
  return (value === 0 || value === 1) && expected.includes("boolean");
}

/** The first words of a message, without the parts that are likely to quote the arguments. */
function gistOf(message: string): string {
  const unquoted = message.slice(0, 500).replace(/"[^"]*"|'[^']*'/g, "");
  const [statement = ""] = unquoted.replace(/^\w*Error: /, "").split(": ");
  return (
    statement
      .match(/[A-Za-z]{2,}/g)
      ?.slice(0, 3)
      .join(" ") ?? ""
  );
}

/** The line that threw, where the runtime names it, so that two crashes of one tool are told apart. */
function crashSite({ connection, mark, failure, uncaught }: Observation): string {
  const stderr = connection.log.stderrSince(mark)[0]?.text ?? "";
  const site = uncaught?.place ?? exceptionsIn(stderr).at(-1)?.place;
  return site ?? (connection.info.transport === "stdio" ? (failure?.message ?? "") : "");
}
