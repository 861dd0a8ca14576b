import { CHECKS } from "../../engines/check/registry.js";
import { configKeyFor } from "../../services/config/config-keys.js";
import { type Option, settingOf } from "../../services/config/options.js";

const OTHERS: Record<string, string> = {
  url: "url",
  env: "env",
  cwd: "cwd",
  header: "headers",
  force: "force: true",
  elicit: "elicit",
};

/** What advice calls an option: a tool's argument, or else a key of the config. */
export function agentOptionName(key: string): string | undefined {
  const rows = Object.values(CHECKS).flatMap(({ options }) => Object.entries<Option>(options));
  return OTHERS[key] ?? rows.find(([, row]) => row.agent && settingOf(row) === key)?.[0] ?? configKeyFor(key);
}
