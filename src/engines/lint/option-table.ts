import {
  ALLOW_TOOLS,
  COMMON_OPTIONS,
  type OptionTable,
  PLAIN_HOST,
  RULE_OPTIONS,
} from "../../services/config/options.js";

export const LINT_OPTIONS = {
  /** Ids of hosts and modes, `default` or `all`. */
  hosts: {
    flag: "--hosts <hosts>",
    kind: "list",
    help: "hosts",
    agent: "Such as claude, openai, codex, gemini, vscode, cursor, bedrock or all.",
    web: true,
  },
  /** Hosts to run, of claude, codex, gemini and opencode. Their columns then show what was observed. */
  live: { flag: "--live <hosts>", kind: "list", help: "live" },
  /** With `live`, names or globs of the tools to call once through each host. */
  allowTools: { ...ALLOW_TOOLS, help: "liveAllowTools" },
  /** The server's name in users' host configurations. By default it is made from the name that the server gives. */
  serverName: { flag: "--server-name <name>", kind: "text", help: "serverName", web: true },
  /** The most that the tools and instructions may cost. */
  maxTokens: {
    flag: "--max-tokens <n>",
    kind: "count",
    help: "maxTokens",
    agent: "Fail if the tools cost more.",
    web: true,
  },
  ...RULE_OPTIONS,
  /** With `ignore` it chooses the findings, and changes no host's verdict. */
  only: { ...RULE_OPTIONS.only, help: "lintOnly" },
  ignore: { ...RULE_OPTIONS.ignore, help: "lintIgnore" },
  /** Do not declare the MCP Apps extension. */
  plainHost: PLAIN_HOST,
  ...COMMON_OPTIONS,
} as const satisfies OptionTable;
