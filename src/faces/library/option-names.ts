import { CHECKS } from "../../engines/check/registry.js";
import { settingOf } from "../../services/config/options.js";
import { pathOf } from "../../wire/target/fields.js";

const OTHERS: Record<string, string> = {
  url: "url",
  protocolVersion: "protocolVersion",
  root: "fixtures.roots",
  sampling: "fixtures.sampling",
  elicit: "fixtures.elicitation",
};

/** What advice calls an option: a property of a function's options, or of the target. */
export function libraryOptionName(key: string): string | undefined {
  const rows = Object.values(CHECKS).flatMap(({ options }) => Object.entries(options));
  return OTHERS[key] ?? pathOf(key) ?? rows.find(([, row]) => settingOf(row) === key)?.[0];
}
