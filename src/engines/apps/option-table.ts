import {
  AGENT_TIMEOUT,
  ALLOW_TOOLS,
  COMMON_OPTIONS,
  type OptionTable,
  RULE_OPTIONS,
} from "../../services/config/options.js";

export const APP_OPTIONS = {
  /** Names or globs of the tools that the view may call. By default none. */
  allowTools: { ...ALLOW_TOOLS, help: "viewTools", agent: "Names or globs of tools that the view may call." },
  /** Write a PNG of the view with its result to this file. */
  screenshot: { flag: "--screenshot <file>", kind: "text", help: "screenshot" },
  theme: {
    flag: "--theme <theme>",
    kind: "text",
    choices: ["light", "dark"],
    help: "theme",
    agent: "By default light.",
  },
  /** In pixels. By default 720. */
  width: { flag: "--width <pixels>", kind: "count", help: "width", agent: "In pixels. By default 720." },
  ...RULE_OPTIONS,
  ...COMMON_OPTIONS,
  timeoutMs: AGENT_TIMEOUT,
} as const satisfies OptionTable;
