import { isObject, type JsonObject, listAt, textAt } from "../../../base/json/value.js";
import { raiseHint } from "../../../base/report/advice.js";
import { ERROR_CODES } from "../../../wire/protocol/messages.js";
import { LIST_NAMES, LISTS, type ListName } from "../../../wire/protocol/methods.js";
import { CONTRACT_VERSION, type Contract } from "../../contract/contract.js";
import type { Answer } from "../link/answer.js";
import { shared } from "../probe.js";
import type { RevisionFinder } from "../revision-finder.js";
import type { ServerUnderTest } from "../server-under-test.js";

export interface Listing {
  items: JsonObject[];
  pages: { cursor?: string; answer: Answer }[];
  /** The last page leads back to an earlier one. */
  loops?: boolean;
}

export type Lists = Record<ListName, Listing>;

const listed = new WeakSet<RevisionFinder>();

/** The lists as they were first seen. */
export const lists = shared(async (server) => {
  const isFirst = !listed.has(server.finder);
  listed.add(server.finder);
  const all = await readLists(server);
  const contract = isFirst && contractOf(server, all);
  if (contract) server.settings.onContract?.(contract);
  return all;
});

export async function readLists(server: ServerUnderTest): Promise<Lists> {
  const all: Partial<Lists> = {};
  for (const name of LIST_NAMES) all[name] = await readList(server, name);
  return all as Lists;
}

export async function readList(server: ServerUnderTest, name: ListName): Promise<Listing> {
  const listing: Listing = { items: [], pages: [] };
  if (!server.declares(name === "resourceTemplates" ? "resources" : name)) return listing;
  const { pages, listItems } = server.settings.limits;
  for (let cursor: string | undefined; listing.pages.length < pages && listing.items.length < listItems; ) {
    const answer = await server.ask(LISTS[name].method, cursor === undefined ? undefined : { cursor });
    listing.pages.push({ cursor, answer });
    for (const item of listAt(answer.result, name)) if (isObject(item)) listing.items.push(item);
    const next = textAt(answer.result, "nextCursor");
    listing.loops = next !== undefined && listing.pages.some((page) => page.cursor === next);
    if (next === undefined || listing.loops) return listing;
    cursor = next;
  }
  const isOfPages = listing.pages.length >= pages;
  server.unreadList ??= {
    code: "limit",
    message: `${LISTS[name].method} has more than ${isOfPages ? `${pages} pages` : `${listItems} entries`}, and the rest was not checked.`,
    help: raiseHint(isOfPages ? "pages" : "listItems"),
  };
  return listing;
}

/** Undefined unless every list is whole. */
function contractOf(server: ServerUnderTest, all: Lists): Contract | undefined {
  const { result } = server.opening;
  const isWhole = (name: ListName): boolean =>
    !all[name].loops &&
    all[name].pages.every(
      ({ answer, cursor }) =>
        Array.isArray(answer.result?.[name]) ||
        // Declaring resources does not imply templates.
        (name === "resourceTemplates" && cursor === undefined && answer.code === ERROR_CODES.methodNotFound),
    );
  if (!isObject(result?.capabilities) || server.unreadList || !LIST_NAMES.every(isWhole)) return undefined;
  const entries = (name: ListName): JsonObject[] =>
    all[name].items.filter((item) => textAt(item, LISTS[name].key) !== undefined);
  return {
    contractVersion: CONTRACT_VERSION,
    serverName: textAt(server.serverInfo, "name") ?? null,
    protocolVersion: server.revision,
    apps: server.settings.plainHost ? undefined : true,
    capabilities: server.capabilities,
    instructions: textAt(result, "instructions") ?? null,
    tools: entries("tools"),
    firstPage: keysOf("tools", listAt(all.tools.pages[0]?.answer.result, "tools").filter(isObject)).length,
    prompts: entries("prompts"),
    resources: entries("resources"),
    resourceTemplates: entries("resourceTemplates"),
  };
}

/** What identifies each entry, in order. */
export function keysOf(name: ListName, items: readonly JsonObject[]): string[] {
  return items.flatMap((item) => textAt(item, LISTS[name].key) ?? []);
}

export function argumentNames(prompt: JsonObject, { required = false } = {}): string[] {
  return listAt(prompt, "arguments").flatMap((argument) =>
    isObject(argument) && (!required || argument.required === true) ? (textAt(argument, "name") ?? []) : [],
  );
}
