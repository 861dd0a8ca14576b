import type { Rule } from "../../../base/report/finding.js";
import type { RuleId } from "./index.js";

/** A fault that any server built on an official SDK shows, and that the SDK has no setting for. */
interface Symptom {
  rule: RuleId;
  /** Distinguishes it from other ways to break the rule. */
  message: RegExp;
  sdks: string[];
}

// A server's SDK cannot be told from outside, so the symptom decides. Nothing that exposes data belongs here.
const SYMPTOMS: Symptom[] = [
  {
    rule: "logging/capability",
    message: /does not declare "logging"/,
    sdks: ["Python mcp 1", "Python mcp 2", "Python fastmcp"],
  },
];

/** The rule as it applies to one finding. Hosts tolerate an inherited fault, so it is not an error. */
export function withInheritance(rule: Rule, message: string): Rule {
  const symptom = SYMPTOMS.find((each) => each.rule === rule.id && each.message.test(message));
  return symptom ? { ...rule, level: rule.level === "error" ? "warning" : rule.level, inherited: symptom.sdks } : rule;
}
