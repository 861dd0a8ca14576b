import {
  ALLOW_TOOLS,
  COMMON_OPTIONS,
  type OptionTable,
  PLAIN_HOST,
  RULE_OPTIONS,
} from "../../services/config/options.js";

export const FUZZ_OPTIONS = {
  /** Names or globs. No other tool is called. */
  allowTools: { ...ALLOW_TOOLS, agent: "Names or globs of the tools to call. Name only those that are safe to call." },
  /** Fixed arguments, as `key=value` for every tool that has the parameter, or `tool:key=value`. */
  fixedPairs: { flag: "--arg <key=value>", kind: "texts", help: "fixedArgument" },
  /** A suite whose `setup` runs each time the server starts, and whose `teardown` runs before it stops. */
  setup: { flag: "--setup <suite>", kind: "text", help: "fuzzSetup" },
  seed: { flag: "--seed <seed>", kind: "text", help: "seed", agent: "Repeats the calls of an earlier run." },
  /** For each tool. By default its whole sweep and 200 random ones. */
  calls: { flag: "--calls <n>", kind: "count", help: "fuzzCalls", agent: "Generated calls for each tool." },
  timeBudgetMs: {
    flag: "--time-budget <ms>",
    kind: "count",
    help: "timeBudget",
    agent: "For each tool. By default 600000.",
  },
  /** Write a suite to this file, with a test for each fault. */
  save: { flag: "--save <file>", kind: "text", help: "save" },
  overwrite: { flag: "--overwrite", kind: "switch", help: "overwrite" },
  ...RULE_OPTIONS,
  /** Do not declare the MCP Apps extension. */
  plainHost: PLAIN_HOST,
  ...COMMON_OPTIONS,
  timeoutMs: {
    ...COMMON_OPTIONS.timeoutMs,
    help: "fuzzTimeout",
    agent: "How long a call may be silent before it is investigated. By default 1000.",
  },
  /** A silence this long is a hang. By default ten times `timeoutMs`. */
  maxTimeMs: { ...COMMON_OPTIONS.maxTimeMs, help: "fuzzMaxTime" },
  startupTimeoutMs: { ...COMMON_OPTIONS.startupTimeoutMs, help: "fuzzStartupTimeout" },
} as const satisfies OptionTable;
