import { type Difference, formatDiff } from "../../base/json/diff.js";
import type { Json, Steps } from "../../base/json/value.js";
import type { Redactor } from "../../base/secrets/redact.js";

/** Differences as text. Values are masked first, since the diff cuts them and separates them from their keys. */
export function maskedDiff(differences: Difference[], beforeName: "baseline" | "expected", redactor: Redactor): string {
  const mask = (value: Json | undefined, steps: Steps): Json | undefined =>
    value === undefined ? undefined : redactor.part(value, steps);
  const shown = differences.map(({ steps, before, after }) => ({
    steps,
    before: mask(before, steps),
    after: mask(after, steps),
  }));
  return formatDiff(shown, beforeName);
}
