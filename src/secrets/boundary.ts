// Where secrets are masked on their way out. Engines compare and return what they saw; see docs/architecture.md.

import { isObject, type Json, mapChildren, valueAt } from "../json/value.js";
import type { Redactor } from "./redact.js";

/** The keys under which reports, events and problems nest. Under any other is data of a server's or a user's. */
const OWN_PARTS = new Set(
  `report tests test rows suites suite findings problem others error evidence frames assertionResults assertion
  earlierAttempts hostMatrix hosts rules verdicts source comparison coverage items load`.split(/\s+/),
);
/** Parts whose keys are ids. */
const OWN_TABLES = new Set(["rules", "verdicts"]);
/** The keys of the words that programs act on. A user may list `error` as a secret, and a report must still read. */
const OWN_WORDS = new Set(
  "status level rule rules code type kind label from section transport verdict hosts id basis failOn".split(" "),
);
const WORD = /^[a-z]+(?:[A-Z][a-z]+)*(?:[-/. ][a-z\d]+)*$/;
/** Evidence that we made up from a schema, where a `password` is only "a" and a mask would spoil the example. */
const MADE_UP = new Set<unknown>(["witness", "reproduce"]);

/**
 * What a reader may see of a report, an event, a finding or a problem. A server's data goes in under a key, as in
 * `{ result }`. Returns `value` itself if it holds no secret.
 */
export function masked<T>(value: T, redactor: Redactor): T {
  return withOwnWords(value as Json, redactor.json(value as Json), "", redactor) as T;
}

/**
 * What a file may keep of a value. A contract is compared later, and has a `password` only as the name of a parameter,
 * so it loses nothing but true credentials.
 */
export function stored<T>(value: T, redactor: Redactor, kind: "traffic" | "contract" = "traffic"): T {
  return (kind === "contract" ? withoutCredentials(value as Json, redactor) : redactor.json(value as Json)) as T;
}

function withoutCredentials(value: Json, redactor: Redactor): Json {
  if (typeof value === "string") return redactor.credentials(value);
  return mapChildren(value, (child) => withoutCredentials(child, redactor));
}

function withOwnWords(raw: Json, shown: Json, key: string, redactor: Redactor): Json {
  if (raw === shown) return raw;
  if (typeof raw === "string") return OWN_WORDS.has(key) && WORD.test(raw) ? raw : shown;
  return mapChildren(shown, (child, step) => {
    const original = valueAt(raw, step) ?? null;
    if (typeof step === "number" || OWN_TABLES.has(key)) {
      return withOwnWords(original, child, typeof step === "number" ? key : "", redactor);
    }
    const isMadeUp = step === "witness" || (step === "text" && isObject(raw) && MADE_UP.has(raw.label));
    if (isMadeUp && original !== child) return withoutCredentials(original, redactor);
    const isOwn = typeof original === "string" || OWN_PARTS.has(step);
    return isOwn ? withOwnWords(original, child, step, redactor) : child;
  });
}
