import { MASK } from "../secrets/redact.js";
import type { Finding } from "./finding.js";

type Identity = Pick<Finding, "rule" | "tool" | "pointer"> & { message?: string };

// What a message is about, whatever its words: names in quotes, methods, error codes and HTTP statuses.
const QUOTED = /"(?:[^"\\]|\\.)*"/g;
const FIXED = [
  /\b(?:tools|prompts|resources|notifications|completion|logging|tasks|server|subscriptions)\/[\w/]+/g,
  /-32\d{3}\b/g,
  /\bHTTP \d{3}\b/g,
];

/**
 * Whether two findings, of other runs, parts or releases, are one. A side with no pointer fits any. Without a tool, only
 * what the messages name tells one prompt or method from another, and a new wording may name more or less.
 */
export function isSameFinding(a: Identity, b: Identity): boolean {
  if (a.rule !== b.rule || a.tool !== b.tool) return false;
  if (a.pointer && b.pointer && placeOf(a.pointer) !== placeOf(b.pointer)) return false;
  if (a.tool !== undefined) return true;
  const others = subjectsOf(b);
  return subjectsOf(a).every((one, kind) => isWithin(one, others[kind]) || isWithin(others[kind], one));
}

function subjectsOf({ rule, message = "" }: Identity): string[][] {
  const names = (message.match(QUOTED) ?? []).filter((name) => !name.includes("…") && !name.includes(MASK));
  // Ids, ports and times in traffic shift from run to run. The names in a contract do not.
  const steady = rule.startsWith("diff/") ? names : names.map((name) => name.replace(/\d+/g, "0"));
  return [steady, ...FIXED.map((subject) => message.match(subject) ?? [])];
}

function isWithin(some: string[] = [], all: string[] = []): boolean {
  return some.every((name) => all.includes(name));
}

/** A pointer may start at the tool or at the list that holds it, and an item's index shifts. */
export function placeOf(pointer: string): string {
  return pointer.replace(/^\/tools\/\d+/, "").replace(/\/\d+(?=\/|$)/g, "/0");
}
