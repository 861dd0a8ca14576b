export const explore = {
  unnamed: "(unnamed server)",
  protocol: "Protocol",
  instructions: "Instructions",
  capabilities: "Capabilities",
  lists: { tools: "Tools", resources: "Resources", resourceTemplates: "Resource templates", prompts: "Prompts" },
  readOnly: "read-only",
  destructive: "destructive",
  incomplete: "incomplete",
  empty: "(the result is empty)",
  emptyText: "(empty text)",
  toolError: "The tool reported an error.",
  masked: "Secrets in the result are masked. --show-secrets shows them.",
  waiting: "Waiting for the server's first answer…",
  omitted: (count: number): string => `(${count} more remarks were left out)`,
  progress: "progress",
  binary: (kind: string, type: string, bytes: number): string =>
    `[${kind}: ${type}, ${bytes} bytes; --json has the data]`,
};
