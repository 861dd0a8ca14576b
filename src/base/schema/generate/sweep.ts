import { stringifyJson } from "../../json/codec.js";
import { formatSteps } from "../../json/steps.js";
import type { Json, Steps } from "../../json/value.js";
import type { ValueGenerator } from "./generator.js";
import { isSuggestion } from "./suggestions.js";

const MOST_OF_EACH = 1000;

export interface ValidValue {
  value: Json;
  /** What is special about it, such as `$.limit: at the maximum`. */
  why: string;
}

export interface InvalidValue extends ValidValue {
  /** The place at fault. For a missing property, where it should have been. */
  steps: Steps;
  /** The one constraint that it breaks. */
  keyword: string;
}

export interface Sweep {
  valid: ValidValue[];
  invalid: InvalidValue[];
}

/** Keeps the candidates that the validator confirms as valid, or as invalid in the intended way. */
export function sweep(generator: ValueGenerator): Sweep {
  const { root } = generator;
  const plain = generator.plain(root);
  const valid: ValidValue[] = [];
  const given: ValidValue[] = [];
  const invalid: InvalidValue[] = [];
  const seen = new Set([stringifyJson(plain)]);
  for (const proposal of generator.variants(root, 0)) {
    const { value, steps, why, keyword } = proposal;
    if (generator.isSpent) break;
    if ((keyword ? invalid : valid).length >= MOST_OF_EACH) continue;
    if (generator.check(root, value)?.length !== (keyword ? 1 : 0)) continue;
    if (seen.size === seen.add(stringifyJson(value)).size) continue;
    const labelled = { value, why: steps.length === 0 ? why : `${formatSteps(steps)}: ${why}` };
    if (keyword) invalid.push({ ...labelled, steps, keyword });
    else (isSuggestion(proposal) ? given : valid).push(labelled);
  }
  const plainest = plain === undefined ? [] : [{ value: plain, why: "the plainest value" }];
  return { valid: [...given, ...plainest, ...valid], invalid };
}
