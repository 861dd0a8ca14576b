import { stringifyJson } from "../../base/json/codec.js";
import { compareText, sortObject } from "../../base/json/sort.js";
import { entriesOf, type JsonObject, objectAt } from "../../base/json/value.js";
import { LISTS, type ListName } from "../../wire/protocol/methods.js";

export const CONTRACT_VERSION = 1;

/**
 * What a server promises its clients. An absent part is unknown, and must not be compared. A part that the server
 * does not have is `null` or an empty list.
 */
export interface Contract {
  contractVersion: typeof CONTRACT_VERSION;
  /** Set if it was read from a file that is no snapshot. compat/ says what a `breakbench` baseline lacks. */
  origin?: "inspect" | "breakbench";
  serverName?: string | null;
  /** The revision in which the rest was read. A server may declare other capabilities in another. */
  protocolVersion?: string;
  /** Every revision that the server speaks, newest first. */
  revisions?: string[];
  /** The client declared MCP Apps. A server may hide tools from one that does not. */
  apps?: true;
  capabilities?: JsonObject;
  instructions?: string | null;
  /** The lists that the server failed to give. They are absent, except that `tools` is empty. */
  unknown?: ListName[];
  /** Entries are as on the wire. Each has its identifying key (`LISTS[list].key`), which a faulty server may repeat. */
  tools: JsonObject[];
  /** How many of the tools came on the first page. A snapshot is sorted, and does not say. @internal */
  firstPage?: number;
  prompts?: JsonObject[];
  resources?: JsonObject[];
  resourceTemplates?: JsonObject[];
  /** The views that the tools name, each with its `uri`. See views.ts. */
  views?: JsonObject[];
  /** The tools of a server with apps as it lists them for a client without the extension, if that differs. */
  plainTools?: JsonObject[];
}

// What a reviewer wants to see first in an entry. All other keys follow by name.
const LEADING_KEYS = ["name", "uri", "uriTemplate", "title", "description"];

/** The canonical form of a contract: entries and keys sorted, and volatile fields removed. */
export function normalizeContract(contract: Contract): Contract {
  const { origin, serverName, protocolVersion, revisions, capabilities, instructions } = contract;
  const { unknown, tools, prompts, resources, resourceTemplates, apps, views, plainTools } = contract;
  return {
    contractVersion: CONTRACT_VERSION,
    origin,
    serverName,
    protocolVersion,
    revisions: revisions && [...new Set(revisions)].sort().reverse(),
    apps,
    capabilities: capabilities && sortObject(capabilities),
    instructions,
    unknown,
    tools: sortEntries("tools", tools),
    prompts: prompts && sortEntries("prompts", prompts),
    resources: resources && sortEntries("resources", resources.map(withoutContentFacts)),
    resourceTemplates:
      resourceTemplates && sortEntries("resourceTemplates", resourceTemplates.map(withoutContentFacts)),
    views: views && sortEntries("resources", views),
    plainTools: plainTools && sortEntries("tools", plainTools),
  };
}

/** A resource's size and date describe today's content, and promise nothing. */
function withoutContentFacts(resource: JsonObject): JsonObject {
  const annotations = objectAt(resource, "annotations");
  if (annotations?.lastModified === undefined) return { ...resource, size: undefined };
  const rest = { ...annotations, lastModified: undefined };
  return { ...resource, size: undefined, annotations: entriesOf(rest).length > 0 ? rest : undefined };
}

function sortEntries(list: ListName, entries: JsonObject[]): JsonObject[] {
  const { key } = LISTS[list];
  return entries
    .map((entry) => sortObject(entry, LEADING_KEYS))
    .sort((a, b) => compareText(String(a[key]), String(b[key])) || compareText(stringifyJson(a), stringifyJson(b)));
}
