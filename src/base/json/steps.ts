import type { Steps } from "./value.js";

/** Steps as a JSONPath that can be pasted into a suite: `$.content[0].text`. */
export function formatSteps(steps: Steps): string {
  const segments = steps.map((step) => {
    if (typeof step === "number") return `[${step}]`;
    return /^[A-Za-z_][\w]*$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
  });
  return `$${segments.join("")}`;
}

/** Steps as an RFC 6901 JSON pointer. */
export function toPointer(steps: Steps): string {
  return steps.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** The nearest key above a value, past any indexes, or "" if there is none. */
export function lastKeyOf(steps: Steps): string {
  return steps.findLast((step) => typeof step === "string") ?? "";
}
