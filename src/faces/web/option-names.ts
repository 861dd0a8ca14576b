import { configKeyFor } from "../../services/config/config-keys.js";
import { FIELDS } from "../../wire/target/fields.js";

/** The labels of the fields that are not a server's. */
export const LABELS: Record<string, string> = {
  url: "URL",
  protocolVersion: "Protocol",
  root: "Roots",
  sampling: "Sampling",
  elicit: "Elicitation",
  serverName: "Name in hosts",
  maxTokens: "Token budget",
};

const OTHERS: Record<string, string> = {
  oauth: "OAuth under Authentication",
  oauthRedirectUri: "MCP_EXPLORER_REDIRECT_URI",
  blockPrivate: "MCP_EXPLORER_BLOCK_PRIVATE and the --block-private of mcp-workbench ui",
  allowTools: '"Tools that may be called"',
  strict: '"Warnings fail"',
  bail: '"Stop at the first failure"',
  updateSnapshots: '"Update snapshots"',
};

/** What advice calls an option: a control of the app, or else a key of the config. */
export function webOptionName(key: string): string | undefined {
  const label = LABELS[key] ?? FIELDS.find(({ option }) => option === key)?.label;
  return label ? `the ${label} field` : (OTHERS[key] ?? configKeyFor(key));
}
