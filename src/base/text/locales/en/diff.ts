import { plural } from "../../escape.js";

export const diff = {
  headings: { error: "Breaking changes", warning: "Needs review", note: "Safe changes" },
  witness: "witness",
  wording: "wording",
  also: "also",
  noChanges: "no changes",
  counts: (breaking: number, warnings: number, safe: number): string =>
    `${plural(breaking, "breaking change")}, ${plural(warnings, "warning")}, ${plural(safe, "safe change")}`,
  compared: (count: number): string => `${count} compared`,
  notCompared: "Masked, and so not compared",
  more: (count: number): string => `… and ${count} more; --verbose shows all`,
};
