import {
  AGENT_TIMEOUT,
  ALLOW_TOOLS,
  COMMON_OPTIONS,
  type OptionTable,
  PLAIN_HOST,
  RULE_OPTIONS,
} from "../../services/config/options.js";

export const CONFORMANCE_OPTIONS = {
  /** A trace to check in place of a server. */
  from: { flag: "--from <trace>", kind: "text", help: "checkFrom" },
  ...RULE_OPTIONS,
  /** Names or globs. No other tool is called. */
  allowTools: { ...ALLOW_TOOLS, agent: "Names or globs of tools that may be called. By default none is.", web: true },
  /** Origins besides the server's own from which authorization metadata may be fetched. */
  allowOrigins: { flag: "--allow-origin <origin>", kind: "texts", help: "allowOrigin" },
  /** Do not declare the MCP Apps extension. */
  plainHost: PLAIN_HOST,
  ...COMMON_OPTIONS,
  /** `auto`, the default, checks every revision that the server speaks, and `legacy` those with a handshake. */
  protocolVersion: { ...COMMON_OPTIONS.protocolVersion, agent: "Only this revision.", web: true },
  timeoutMs: AGENT_TIMEOUT,
} as const satisfies OptionTable;
