// Where secrets are masked on their way out. Engines compare and return what they saw; see docs/architecture.md.

import { isObject, type Json, mapChildren, valueAt } from "../json/value.js";
import { replaceFields, replaceKeys } from "./fields.js";
import { replacePairs } from "./pairs.js";
import { MASK, type Redactor } from "./redact.js";
import { kindOfName } from "./secret-names.js";
import { looksIssued, withoutScheme } from "./secret-values.js";

/** Keys whose values are our own structures. Any other key holds a server's or a user's data. */
const OWN_PARTS = new Set(
  `report tests test rows suites suite findings problem others error evidence frames assertionResults assertion
  earlierAttempts observed hostMatrix hosts rules verdicts source comparison coverage items load location shard plan parts`.split(
    /\s+/,
  ),
);
/** Parts whose keys are ids. */
const OWN_TABLES = new Set(["rules", "verdicts"]);
/** Keys whose values programs act on. They stay unmasked even if a user lists a word such as `error` as a secret. */
const OWN_WORDS = new Set(
  "status level rule rules code type kind label from section transport verdict outcome hosts id basis failOn".split(
    " ",
  ),
);
/** Keys that name a suite file. Reporters and editors use them to find the file. */
const SUITE_NAMES = new Set(["suite", "suites", "name", "file", "plan"]);
const WORD = /^[a-z]+(?:[A-Z][a-z]+)*(?:[-/. ][a-z\d]+)*$/;
/** Values generated from a schema, where a `password` is only "a" and a mask would spoil the example. */
const MADE_UP = new Set<unknown>(["witness", "reproduce"]);

/**
 * Masks a report, an event, a finding or a problem for display. Pass a server's data under a key, as in `{ result }`.
 * Returns `value` itself if it has no secret.
 */
export function masked<T>(value: T, redactor: Redactor): T {
  return withOwnWords(value as Json, redactor.json(value as Json), "", redactor) as T;
}

/**
 * Masks a value for storage. A contract is compared later, and `password` there is only a parameter's name, so only
 * real credentials are masked.
 */
export function stored<T>(value: T, redactor: Redactor, kind: "traffic" | "contract" = "traffic"): T {
  if (kind === "traffic" || !redactor.masks) return redactor.json(value as Json) as T;
  const ifIssued = (text: string): string => (looksIssued(withoutScheme(text)) ? MASK : text);
  return replaceFields(value as Json, [], {
    kindOf: kindOfName,
    key: redactor.key,
    leaf(field, name, isSecret) {
      if (typeof field !== "string") return field;
      return replacePairs(redactor.credentials(isSecret && name !== "enum" ? ifIssued(field) : field), ifIssued);
    },
  }) as T;
}

function withoutCredentials(value: Json, redactor: Redactor): Json {
  if (typeof value === "string") return redactor.credentials(value);
  return replaceKeys(
    mapChildren(value, (child) => withoutCredentials(child, redactor)),
    redactor.key,
  );
}

/** Restores our own fields from `raw` into `shown`, its fully masked copy. */
function withOwnWords(raw: Json, shown: Json, key: string, redactor: Redactor): Json {
  if (raw === shown) return raw;
  if (typeof raw === "string") {
    const isOwn = (OWN_WORDS.has(key) && WORD.test(raw)) || (SUITE_NAMES.has(key) && redactor.findScope(raw));
    return isOwn ? raw : shown;
  }
  // A test's id was written by the user, so it is masked only with its own suite's secrets.
  const scope = isObject(raw) && raw.testId !== undefined && redactor.findScope(String(raw.suite));
  const isWritten = scope || valueAt(raw, "line") !== undefined;
  return mapChildren(scope ? scope.json(raw) : shown, (child, step) => {
    const original = valueAt(raw, step) ?? null;
    if (original === child || (isWritten && step === "testId")) return original;
    // Its secrets were covered when it was taken, and a mask would break the image.
    if (step === "screenshot" && valueAt(raw, "testId") !== undefined) return original;
    if (typeof step === "number") return withOwnWords(original, child, key, redactor);
    if (OWN_TABLES.has(key)) return withOwnWords(original, child, "", redactor);
    if (step === "witness" || (step === "text" && MADE_UP.has(valueAt(raw, "label")))) {
      return withoutCredentials(original, redactor);
    }
    return typeof original === "string" || OWN_PARTS.has(step) ? withOwnWords(original, child, step, redactor) : child;
  });
}
