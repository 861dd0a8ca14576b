import { configKeyFor } from "../../services/config/config-keys.js";

const SAME = "url env cwd protocolVersion only ignore allowTools hosts maxTokens calls base".split(" ");

const RENAMED: Record<string, string> = {
  timeout: "timeoutMs",
  timeBudget: "timeBudgetMs",
  header: "headers",
  force: "force: true",
};

/** What advice calls an option: a tool's argument, or else a key of the config. */
export function agentOptionName(key: string): string | undefined {
  return SAME.includes(key) ? key : (RENAMED[key] ?? configKeyFor(key));
}
