import { isNumber, type Json, mapChildren } from "../../../base/json/value.js";
import { MASK, type MaskProfile } from "../../../base/secrets/redact.js";
import { PREFIXED_KEY } from "../../../engines/contract/compat/unmask.js";

const SECRET_KEY = /authorization|api[_-]?key|token|password|secret/i;
const COUNT_KEY = /tokens|(?:max|min|num)[_-]?token|token[_-]?(?:count|limit|budget)/i;

const BEARER = /bearer\s+[A-Za-z\d._~+/=-]+/gi;
const URL_WITH_LOGIN = /https?:\/\/[^\s/:@]{1,256}:[^\s/@]{1,256}@/gi;
const PEM_BLOCK = /-----BEGIN [^-\n]{1,64}-----[\s\S]{0,65536}?-----END [^-\n]{1,64}-----/g;

const isScalar = (value: Json): boolean => value === null || typeof value !== "object" || isNumber(value);

/** The masks of mcp-breakbench, on top of ours. They spare `task_management` and `max_tokens: 100`. */
export const BREAKBENCH_MASKS: MaskProfile = {
  mask: MASK,
  isSecretKey: (key) => SECRET_KEY.test(key) && key !== "progressToken",
  hidesWhole: (key, value) => SECRET_KEY.test(key) && isScalar(value) && !(isNumber(value) && COUNT_KEY.test(key)),
  ignoresOurEnvironment: true,
  patterns: [BEARER, new RegExp(`(?<![a-z\\d])${PREFIXED_KEY.source}`, "gi"), URL_WITH_LOGIN, PEM_BLOCK],
};

/** Masks a value as mcp-breakbench 0.1 did. Used only to recognise its baselines, and never shown. */
export function asFirstMasked(value: Json, secrets: string[]): Json {
  if (typeof value === "string") {
    const longestFirst = secrets.toSorted((a, b) => b.length - a.length);
    const rules = [...longestFirst, BEARER, PREFIXED_KEY, URL_WITH_LOGIN, PEM_BLOCK];
    return rules.reduce<string>((text, rule) => text.replaceAll(rule, MASK), value);
  }
  return mapChildren(value, (child, step) =>
    typeof step === "string" && SECRET_KEY.test(step) && isScalar(child) ? MASK : asFirstMasked(child, secrets),
  );
}
