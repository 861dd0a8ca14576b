import type { Report } from "../../base/report/report.js";
import type { CheckContext } from "./context.js";
import { CHECK_OPTIONS } from "./option-table.js";
import { type Check, SINGLE_CHECKS } from "./single-checks.js";

/** Every check. */
export const CHECKS = {
  ...SINGLE_CHECKS,
  /** Runs the others as its parts. */
  check: {
    command: "check",
    options: CHECK_OPTIONS,
    rules: async () => [(await import("./whole/launch.js")).LAUNCH_RULE],
    load: () => import("./run/check.js"),
  },
} as const satisfies Record<string, Check>;

export type CheckName = keyof typeof CHECKS;

/** What a check takes: the options of its table, and what no flag could give, such as a server or a callback. */
export type InputOf<Name extends CheckName> =
  Awaited<ReturnType<(typeof CHECKS)[Name]["load"]>> extends {
    run(context: CheckContext<infer Input>): Promise<Report>;
  }
    ? Input
    : never;
