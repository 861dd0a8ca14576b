import { stringifyJson } from "../../json/codec.js";
import type { Json } from "../../json/value.js";
import type { Finding } from "../../report/finding.js";
import { DIFF_RULES, type RuleName } from "./rules.js";

/** One difference, before it is a finding. */
export interface Change {
  rule: RuleName;
  message: string;
  /** Into the tool, prompt or resource; or into the contract. */
  pointer?: string;
  witness?: Json;
  /** A word diff. */
  wording?: string;
}

export function findingOf({ rule, message, pointer, witness, wording }: Change, tool?: string): Finding {
  const { id, level, help } = DIFF_RULES[rule];
  const evidence =
    witness !== undefined
      ? [{ label: "witness", text: stringifyJson(witness) }]
      : wording === undefined
        ? undefined
        : [{ label: "wording", text: wording }];
  return { rule: id, level, message, help, tool, pointer, witness, evidence, count: 1 };
}

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
