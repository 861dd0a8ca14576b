import { plural } from "../../escape.js";

export const lint = {
  tool: "Tool",
  tokens: "Tokens",
  server: "server-wide",
  cells: { fine: "fine", changed: "silently changed", unconfirmed: "reportedly refused", refused: "refused" },
  tools: (count: number): string => plural(count, "tool"),
  moreTools: (count: number): string => `… and ${plural(count, "more tool")}, none worse (--verbose shows all)`,
  knownAs: (name: string): string => `Hosts are taken to know the server as "${name}" (--server-name).`,
  noTools: "The server lists no tools.",
  notesHint: "--verbose shows where, and what the model receives.",
  unchecked: "Not checked, since no tool's definition shows them:",
};
