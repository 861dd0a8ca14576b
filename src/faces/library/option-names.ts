import { pathOf } from "../../wire/target/fields.js";

const SAME = `url protocolVersion strict only ignore allowTools hosts maxTokens serverName baseline updateBaseline calls
  save overwrite ids tags bail updateSnapshots`.split(/\s+/);

const RENAMED: Record<string, string> = {
  timeout: "timeoutMs",
  maxTime: "maxTimeMs",
  startupTimeout: "startupTimeoutMs",
  timeBudget: "timeBudgetMs",
  limit: "limits",
  allowOrigin: "allowOrigins",
  arg: "fixedPairs",
  root: "fixtures.roots",
  sampling: "fixtures.sampling",
  elicit: "fixtures.elicitation",
};

/** What advice calls an option: a property of a function's options, or of the target. */
export function libraryOptionName(key: string): string | undefined {
  return SAME.includes(key) ? key : (RENAMED[key] ?? pathOf(key));
}
