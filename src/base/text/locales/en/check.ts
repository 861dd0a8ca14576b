import { plural } from "../../escape.js";

export const check = {
  commands: { check: "check a server in every way that the project allows, with one verdict" },
  options: {
    contract: "compare the server with this snapshot (default: the config's contract)",
    acceptOnly: "do not show the findings in this file",
    checkOnly: "only these parts (conformance, lint, launch, diff, suite, fuzz), areas or rules, with commas",
    checkIgnore: "leave out these parts, areas or rules",
    checkCalls: "generated calls for each allowed tool (default: 100)",
    checkVerbose: "show every finding in full, notes and inherited ones too",
  },
  rules: (count: number, revisions: string): string => `${plural(count, "rule")} of ${revisions}`,
  tools: (tools: number, hosts: number): string => `${plural(tools, "tool")} for ${plural(hosts, "host")}`,
  launched: "starts as a host would start it",
  notLaunched: "does not start as a host would start it",
  compared: (file: string): string => `compared with ${file}`,
  fuzzed: (tools: number, seed: string): string => `${plural(tools, "tool")}, seed ${seed}`,
  coverage: (share: string): string => `${share} coverage`,
  shared: (count: number): string => `${plural(count, "finding")} in common with a part above`,
  unfinished: "could not finish",
  warnings: (count: number): string => plural(count, "warning"),
  accepted: (count: number): string => `${count} accepted by the baseline`,
  toFix: (count: number): string => (count === 0 ? "nothing that must be fixed" : `${count} to fix`),
  inherited: (count: number): string => `${plural(count, "finding")} inherited from an official SDK`,
  notes: (count: number): string => plural(count, "note"),
  verbose: "--verbose shows all in full",
  notChecked: "Not checked",
  gaps: {
    "read-only-calls": (count: number): string =>
      `Calls of ${plural(count, "tool")}, starting with these that claim to be read-only`,
    calls: (count: number): string => `Calls of ${plural(count, "tool")} (name those that can do no harm)`,
    project: (): string => "Your own tests, and breaking changes",
    suite: (): string => "Your own tests",
    contract: (): string => "Breaking changes",
    revisions: (): string => "Older revisions",
  },
};
