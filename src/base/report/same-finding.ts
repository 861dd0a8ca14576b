import type { Finding } from "./finding.js";

type Identity = Pick<Finding, "rule" | "tool" | "pointer"> & { message?: string };

// What a message is about, whatever its words: names in quotes, methods, error codes and HTTP statuses.
const SUBJECTS = [
  /"[^"\s…]+"/g,
  /\b(?:tools|prompts|resources|notifications|completion|logging|tasks|server|subscriptions)\/[\w/]+/g,
  /-32\d{3}\b/g,
  /\bHTTP \d{3}\b/g,
];

/**
 * Whether two findings, of other runs, parts or releases, are one. A side with no pointer fits any. Without a tool, only
 * what the messages name tells one prompt or method from another, and a new wording may name more or less.
 */
export function isSameFinding(a: Identity, b: Identity): boolean {
  if (a.rule !== b.rule || a.tool !== b.tool || (a.pointer && b.pointer && a.pointer !== b.pointer)) return false;
  return (
    a.tool !== undefined ||
    SUBJECTS.every((subject) => {
      const [one, other]: [string[], string[]] = [a.message?.match(subject) ?? [], b.message?.match(subject) ?? []];
      return one.every((name) => other.includes(name)) || other.every((name) => one.includes(name));
    })
  );
}
