import type { Finding } from "../../base/report/finding.js";
import { INVALID_JSON } from "../../wire/protocol/near-answer.js";
import { isRuleId, RULES, type RuleId } from "../../wire/protocol/rules/index.js";
import { BODY_MISMATCH } from "../../wire/trace/events.js";
import { NO_OUTCOME, NO_RESULT_OBJECT } from "./link/answer.js";

type Explains = (symptom: Finding, cause: Finding) => boolean;

const EARLY_ENDS = ["http/stream-has-response", "http/retry-before-close"];

/** For each rule that can be a cause, how to tell its symptoms. Earlier ones are deeper causes. */
const CAUSES: { [Id in RuleId]?: Explains } = {
  "http/session-affinity": ({ rule }) => rule === "http/get-stream-or-405",
  "http/body-matches-headers": (symptom) => mentions(symptom, BODY_MISMATCH) || EARLY_ENDS.includes(symptom.rule),
  "jsonrpc/valid-json": (symptom) => mentions(symptom, INVALID_JSON) || EARLY_ENDS.includes(symptom.rule),
  "jsonrpc/notification-unanswered": (symptom, cause) =>
    symptom.rule === "jsonrpc/response-id" && quoteSame(symptom, cause, ["arrived", "stdout", "received"]),
  "jsonrpc/result-object": ({ message }) => message.includes(NO_RESULT_OBJECT),
  "jsonrpc/result-xor-error": ({ message }) => message.includes(NO_OUTCOME),
  "jsonrpc/request-answered": (symptom, cause) =>
    (isProbed(symptom) || EARLY_ENDS.includes(symptom.rule)) && quoteSame(symptom, cause, ["sent"]),
  "lifecycle/declared-lists": isUnserved,
  "tools/list-answered": isUnserved,
  "resources/list-answered": isUnserved,
  "prompts/list-answered": isUnserved,
  "apps/resource-exists": (symptom, cause) =>
    symptom.rule === "resources/listed-readable" && symptom.message.split('" ')[0] === cause.message.split('" ')[0],
  "apps/content-present": (symptom, cause) =>
    symptom.rule === "resources/read-shape" &&
    mentions(symptom, /"ui:[^"]*"/.exec(cause.message)?.[0] ?? cause.message),
  // Both are input that the server's decoder refuses.
  "jsonrpc/parse-error": (symptom, cause) =>
    symptom.rule === "jsonrpc/invalid-request" &&
    [symptom, cause].every(({ message }) => message.includes("ended the server")),
};

const MOST_SYMPTOMS_SHOWN = 3;

export interface Folded {
  findings: Finding[];
  /** For each rule that was broken as a symptom, the rule of the cause. */
  explained: Map<string, string>;
}

/** Makes each symptom of a known cause part of that finding's evidence. */
export function foldSymptoms(all: readonly Finding[]): Folded {
  let findings = all.map((finding) => ({ ...finding }));
  const explained = new Map<string, string>();
  for (const [id, explains] of Object.entries(CAUSES)) {
    for (const cause of findings.filter(({ rule }) => rule === id)) {
      const symptoms = findings.filter((finding) => finding.rule !== id && explains(finding, cause));
      findings = findings.filter((finding) => !symptoms.includes(finding));
      for (const { rule } of symptoms) explained.set(rule, id);
      const shown = symptoms.slice(0, MOST_SYMPTOMS_SHOWN).map(({ rule, message }) => `[${rule}] ${message}`);
      if (shown.length > 0) cause.evidence = [...(cause.evidence ?? []), { label: "symptoms", text: shown.join("\n") }];
    }
  }
  return { findings, explained };
}

/** A feature that is declared and has no handlers fails each of its rules. */
function isUnserved(symptom: Finding, cause: Finding): boolean {
  const featureOf = ({ message }: Finding): string | undefined => /^(\w+)\/.* error -32601\./.exec(message)?.[1];
  return featureOf(cause) !== undefined && featureOf(symptom) === featureOf(cause);
}

function isProbed({ rule }: Finding): boolean {
  return isRuleId(rule) && RULES[rule].by === "probe";
}

function mentions({ evidence = [] }: Finding, words: string): boolean {
  return evidence.some(({ text }) => text.includes(words));
}

function quoteSame(a: Finding, b: Finding, labels: string[]): boolean {
  const quotes = ({ evidence = [] }: Finding): string[] =>
    evidence.flatMap(({ label, text }) => (labels.includes(label) ? text : []));
  return quotes(a).some((quote) => quotes(b).includes(quote));
}
