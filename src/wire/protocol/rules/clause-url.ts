import { EARLIEST, type Revision, STATELESS, specUrl } from "../revisions.js";

/** Where a clause was before the specification was rearranged: the revision that moved it, and how to go back. */
const MOVES: [movedIn: Revision, now: RegExp, before: string][] = [
  [STATELESS, /^basic\/transports\/stdio.*/, "basic/transports#stdio"],
  [STATELESS, /^basic\/transports\/streamable-http#security.*/, "basic/transports#security-warning"],
  [STATELESS, /^basic\/transports\/streamable-http#.*-messages$/, "basic/transports#sending-messages-to-the-server"],
  [STATELESS, /^basic\/transports\/streamable-http(?=#protocol-version-header)/, "basic/transports"],
  [STATELESS, /^basic\/authorization\/[\w-]+/, "basic/authorization"],
  [STATELESS, /^basic\/patterns/, "basic/utilities"],
  [STATELESS, /^basic\/transports#messages$/, "basic/transports"],
  [STATELESS, /^basic#error-codes$/, "basic#error-responses"],
  ["2025-11-25", /^basic#\w+-responses$/, "basic#responses"],
  ["2025-11-25", /#authorization-server-metadata-discovery$/, "#server-metadata-discovery"],
  ["2025-03-26", /^basic#messages$/, "basic/messages"],
  ["2025-03-26", /^basic#/, "basic/messages#"],
];

export function clauseUrl(page: string, revision: Revision): string {
  const published = revision === EARLIEST ? "2024-11-05" : revision;
  // The schema has had a page of its own only since 2025-06-18.
  if (page.startsWith("schema#") && published < "2025-06-18") {
    return `https://github.com/modelcontextprotocol/modelcontextprotocol/blob/main/schema/${published}/schema.ts`;
  }
  let place = page;
  for (const [movedIn, now, before] of MOVES) if (published < movedIn) place = place.replace(now, before);
  return specUrl(published, place);
}
