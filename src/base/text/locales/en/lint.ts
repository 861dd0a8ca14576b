import { plural } from "../../escape.js";

export const lint = {
  tool: "Tool",
  tokens: "Tokens",
  server: "server-wide",
  cells: { fine: "fine", changed: "silently changed", unconfirmed: "reportedly refused", refused: "refused" },
  tools: (count: number): string => plural(count, "tool"),
  moreTools: (count: number): string => `… and ${plural(count, "more tool")}, none worse (--verbose shows all)`,
  knownAs: (name: string): string => `Assuming that hosts know the server as "${name}" (--server-name).`,
  observed: {
    connected: (host: string): string => `Observed in ${host}:`,
    notConnected: (host: string): string => `Observed in ${host}: it did not connect.`,
    outcomes: {
      kept: "kept",
      renamed: "renamed",
      changed: "changed",
      dropped: "dropped",
      hidden: "only for an app",
      unlisted: "not listed to this host",
    },
    renamedTo: (name: string): string => `renamed to ${name}`,
    cutTo: (count: number): string => `called, and the result was truncated to ${plural(count, "character")}`,
    calls: {
      whole: "called, and the model got the whole result",
      structured: "called, and the model got only structuredContent",
      emptied: "called, and the result was emptied",
      refused: "the call or its result was refused",
      unanswered: "called, but the server did not answer",
      unjudged: "called, but the server gave no final result",
      skipped: "not called",
    },
    more: (count: number): string => `… and ${count} more`,
  },
  noTools: "The server lists no tools.",
  notesHint: "--verbose shows where, and what the model receives.",
  unchecked: "Not checked, since no tool's definition shows them:",
};
