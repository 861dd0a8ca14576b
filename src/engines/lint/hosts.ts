import { usageProblem } from "../../base/report/problem.js";
import { didYouMean } from "../../base/text/suggest.js";

const USUAL = {
  claude: "Claude",
  openai: "OpenAI",
  codex: "Codex",
  gemini: "Gemini",
  opencode: "opencode",
  vscode: "VS Code",
  cursor: "Cursor",
  bedrock: "Bedrock",
} as const;

/** Stricter ways of using a host, which most servers never meet. Each has the rules of its base too. */
const MODES = {
  "claude-strict": { title: "Claude strict", base: "claude" },
  "openai-strict": { title: "OpenAI strict", base: "openai" },
  "gemini-openapi": { title: "Gemini OpenAPI", base: "gemini" },
  "vscode-gpt4": { title: "VS Code GPT-4", base: "vscode" },
  "bedrock-agents": { title: "Bedrock agents", base: "bedrock" },
} as const;

export type HostId = keyof typeof USUAL | keyof typeof MODES;

export interface Host {
  id: HostId;
  title: string;
  base?: HostId;
}

const HOSTS = [
  ...Object.entries(USUAL).map(([id, title]) => ({ id, title })),
  ...Object.entries(MODES).map(([id, mode]) => ({ id, ...mode })),
] as Host[];

/** Besides the ids, `default` stands for all hosts but the modes, and `all` for those too. */
export function selectHosts(names: readonly string[] = ["default"]): Host[] {
  const known = ["default", "all", ...HOSTS.map(({ id }) => id)];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw usageProblem(`There is no host "${unknown}".`, didYouMean(unknown, known, "The hosts are"));
  }
  if (names.length === 0) throw usageProblem("No host was named.");
  return HOSTS.filter(
    ({ id, base }) => names.includes(id) || names.includes("all") || (names.includes("default") && !base),
  );
}

export function isAmong({ id, base }: Host, ids: readonly HostId[] = []): boolean {
  return ids.includes(id) || (base !== undefined && ids.includes(base));
}
