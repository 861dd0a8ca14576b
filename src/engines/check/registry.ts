import type { Report } from "../../base/report/report.js";
import { CONFORMANCE_OPTIONS } from "../conformance/option-table.js";
import { DIFF_OPTIONS } from "../diff/option-table.js";
import { FUZZ_OPTIONS } from "../fuzz/option-table.js";
import { LINT_OPTIONS } from "../lint/option-table.js";
import { LOAD_OPTIONS } from "../load/option-table.js";
import { SUITE_OPTIONS } from "../suite/option-table.js";
import type { CheckContext } from "./context.js";

/** Every check: its command, its options, and how to load its `run` and its `rules`. */
export const CHECKS = {
  suite: { command: "run", options: SUITE_OPTIONS, load: () => import("./run/suite.js") },
  conformance: { command: "conformance", options: CONFORMANCE_OPTIONS, load: () => import("./run/conformance.js") },
  lint: { command: "lint", options: LINT_OPTIONS, load: () => import("./run/lint.js") },
  diff: { command: "diff", options: DIFF_OPTIONS, load: () => import("./run/diff.js") },
  fuzz: { command: "fuzz", options: FUZZ_OPTIONS, load: () => import("./run/fuzz.js") },
  load: { command: "bench", options: LOAD_OPTIONS, load: () => import("./run/load.js") },
} as const;

export type CheckName = keyof typeof CHECKS;

/** What a check takes: the options of its table, and what no flag could give, such as a server or a callback. */
export type InputOf<Name extends CheckName> =
  Awaited<ReturnType<(typeof CHECKS)[Name]["load"]>> extends {
    run(context: CheckContext<infer Input>): Promise<Report>;
  }
    ? Input
    : never;
