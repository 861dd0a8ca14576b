import type { Rule } from "../../base/report/finding.js";
import { CRASH } from "../../services/client/crash.js";

const OF_FILES = [
  "unknown-capability",
  "no-steps",
  "nothing-to-run",
  "unused-expect",
  "unknown-keyword",
  "cannot-fail",
  "near-allowlist",
] as const;
export type SuiteRuleName = (typeof OF_FILES)[number];

/** What a run finds besides breaches of the protocol: a crash, and mistakes in a suite of another tool's format. */
export const SUITE_RULES: Rule[] = [
  CRASH,
  ...OF_FILES.map(
    (name): Rule => ({
      id: `suite/${name}`,
      level: name === "cannot-fail" ? "error" : "warning",
      help: "Correct the suite.",
    }),
  ),
];
