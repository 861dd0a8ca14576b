import type { Rule } from "../../base/report/finding.js";
import type { Report } from "../../base/report/report.js";
import type { OptionTable } from "../../services/config/options.js";
import { APP_OPTIONS } from "../apps/option-table.js";
import { CONFORMANCE_OPTIONS } from "../conformance/option-table.js";
import { DIFF_OPTIONS } from "../diff/option-table.js";
import { FUZZ_OPTIONS } from "../fuzz/option-table.js";
import { LINT_OPTIONS } from "../lint/option-table.js";
import { LOAD_OPTIONS } from "../load/option-table.js";
import { SUITE_OPTIONS } from "../suite/option-table.js";
import type { CheckContext } from "./context.js";

export interface Check {
  command: string;
  options: OptionTable;
  /** Any check that connects to a server may also find what the wire rules do. */
  rules(): Promise<readonly Rule[]>;
  load(): Promise<{ run(context: CheckContext<never>): Promise<Report> }>;
}

const suiteRules = async (): Promise<Rule[]> => (await import("../suite/rules.js")).SUITE_RULES;

/** The checks that do one job each. All but their options is loaded when it is used. */
export const SINGLE_CHECKS = {
  suite: { command: "run", options: SUITE_OPTIONS, rules: suiteRules, load: () => import("./run/suite.js") },
  conformance: {
    command: "conformance",
    options: CONFORMANCE_OPTIONS,
    rules: async () => Object.values((await import("../../wire/protocol/rules/index.js")).RULES),
    load: () => import("./run/conformance.js"),
  },
  lint: {
    command: "lint",
    options: LINT_OPTIONS,
    rules: async () => (await import("../lint/catalogue.js")).LINT_RULES,
    load: () => import("./run/lint.js"),
  },
  diff: {
    command: "diff",
    options: DIFF_OPTIONS,
    rules: async () => Object.values((await import("../diff/rules.js")).DIFF_RULES),
    load: () => import("./run/diff.js"),
  },
  fuzz: {
    command: "fuzz",
    options: FUZZ_OPTIONS,
    rules: async () => (await import("../fuzz/rules.js")).fuzzRules(),
    load: () => import("./run/fuzz.js"),
  },
  app: {
    command: "app",
    options: APP_OPTIONS,
    rules: async () => (await import("../apps/view/rules.js")).VIEW_RULES,
    load: () => import("./run/app.js"),
  },
  load: {
    command: "bench",
    options: LOAD_OPTIONS,
    rules: async () => [...(await import("../load/caveats.js")).LOAD_RULES, ...(await suiteRules())],
    load: () => import("./run/load.js"),
  },
} as const satisfies Record<string, Check>;
