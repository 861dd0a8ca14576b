import { LEVELS } from "../../base/report/finding.js";
import { COMMON_OPTIONS, type OptionTable, RULE_OPTIONS } from "../../services/config/options.js";

export const DIFF_OPTIONS = {
  /** A git revision at which to read the old snapshot. */
  base: { flag: "--base <revision>", kind: "text", help: "base", agent: "A git revision at which to read that file." },
  /** The lowest level of finding that fails the report. By default `error`, or `warning` with `strict`. */
  failOn: { flag: "--fail-on <level>", kind: "text", choices: [...LEVELS, "never"], help: "failOn" },
  ...RULE_OPTIONS,
  ...COMMON_OPTIONS,
} as const satisfies OptionTable;
