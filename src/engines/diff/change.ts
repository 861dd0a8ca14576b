import { stringifyJson } from "../../base/json/codec.js";
import type { Json } from "../../base/json/value.js";
import type { Finding } from "../../base/report/finding.js";
import { masked } from "../../base/secrets/boundary.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { DIFF_RULES, type RuleName } from "./rules.js";
import { wordDiff } from "./word-diff.js";

/** One difference, before it is a finding. */
export interface Change {
  rule: RuleName;
  message: string;
  /** Into the tool, prompt or resource; or into the contract. */
  pointer?: string;
  witness?: Json;
  /** The two texts of a word diff. */
  wording?: [before: string, after: string];
}

export function findingOf(
  { rule, message, pointer, witness, wording }: Change,
  tool?: string,
  redactor?: Redactor,
): Finding {
  const { id, level, help } = DIFF_RULES[rule];
  // Mask first, since a word diff separates a secret from the name that identifies it.
  const evidence =
    witness !== undefined
      ? [{ label: "witness", text: stringifyJson(witness) }]
      : wording === undefined
        ? undefined
        : [{ label: "wording", text: wordDiff(...(redactor ? masked(wording, redactor) : wording)) }];
  return { rule: id, level, message, help, tool, pointer, witness, evidence, count: 1 };
}

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
