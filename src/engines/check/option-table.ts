import {
  AGENT_TIMEOUT,
  ALLOW_TOOLS,
  COMMON_OPTIONS,
  type OptionTable,
  PLAIN_HOST,
  RULE_OPTIONS,
} from "../../services/config/options.js";
import { CONFORMANCE_OPTIONS } from "../conformance/option-table.js";
import { FUZZ_OPTIONS } from "../fuzz/option-table.js";
import { LINT_OPTIONS } from "../lint/option-table.js";
import { SUITE_OPTIONS } from "../suite/option-table.js";

const { hosts, live, serverName, maxTokens } = LINT_OPTIONS;

/** Each part gets those of these that its own table has. */
export const CHECK_OPTIONS = {
  /** Names or globs of the tools that conformance may call and fuzz tries. No other is called, except by a suite. */
  allowTools: { ...ALLOW_TOOLS, agent: "Names or globs of tools that may be called and fuzzed. By default none is." },
  /** A snapshot to compare the server with. By default the config's `contract`. */
  contract: { flag: "--contract <file>", kind: "text", help: "contract" },
  ...RULE_OPTIONS,
  /** Parts, rule ids, areas such as `tools`, or globs. */
  only: { ...RULE_OPTIONS.only, help: "checkOnly", agent: "Only these parts, rule ids, areas or globs." },
  ignore: { ...RULE_OPTIONS.ignore, help: "checkIgnore", agent: "Not these parts or rules." },
  ...{ hosts, live, serverName, maxTokens },
  allowOrigins: CONFORMANCE_OPTIONS.allowOrigins,
  varPairs: SUITE_OPTIONS.varPairs,
  /** For each fuzzed tool. By default 100. */
  calls: { flag: FUZZ_OPTIONS.calls.flag, kind: "count", help: "checkCalls" },
  /** Do not declare the MCP Apps extension. */
  plainHost: PLAIN_HOST,
  setup: FUZZ_OPTIONS.setup,
  ...COMMON_OPTIONS,
  timeoutMs: AGENT_TIMEOUT,
} as const satisfies OptionTable;
