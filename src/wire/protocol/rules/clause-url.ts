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
  ["2025-06-18", /#communication-security$/, "#security-considerations"],
  ["2025-03-26", /^basic#messages$/, "basic/messages"],
  ["2025-03-26", /^basic#/, "basic/messages#"],
];

const TASKS_PAGE = "basic/utilities/tasks#";
const TASKS_EXTENSION_URL = "https://modelcontextprotocol.io/seps/2663-tasks-extension";
/** The sections that have another heading in the extension. */
const TASK_SECTIONS = new Map([
  ["data-types", "tasks"],
  ["task-id-requirements", "task-creation"],
  ["task-isolation-and-access-control", "security-implications"],
]);
const SKILLS_URL = "https://github.com/modelcontextprotocol/ext-skills/blob/main/specification/stable/skills.mdx";
const APPS_URL = "https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx";

export function clauseUrl(page: string, revision: Revision): string {
  const [, anchor = ""] = page.split("#");
  if (page.startsWith("skills#")) return `${SKILLS_URL}#${anchor}`;
  if (page.startsWith("apps#")) return `${APPS_URL}#${anchor}`;
  // Later revisions refer to the first for this transport.
  if (page.startsWith("sse#")) return specUrl("2024-11-05", `basic/transports#${anchor}`);
  if (page.startsWith(TASKS_PAGE) && revision === STATELESS) {
    return `${TASKS_EXTENSION_URL}#${TASK_SECTIONS.get(anchor) ?? anchor}`;
  }
  const published = revision === EARLIEST ? "2024-11-05" : revision;
  // The schema has had a page of its own only since 2025-06-18.
  if (page.startsWith("schema#") && published < "2025-06-18") {
    return `https://github.com/modelcontextprotocol/modelcontextprotocol/blob/main/schema/${published}/schema.ts`;
  }
  let place = page;
  for (const [movedIn, now, before] of MOVES) if (published < movedIn) place = place.replace(now, before);
  return specUrl(published, place);
}
