import { type Json, type JsonObject, listAt, textAt } from "../../../../base/json/value.js";
import { declares, LIST_CHANGES, LIST_NAMES, LISTS, type ListName } from "../../methods.js";
import { STATELESS } from "../../revisions.js";
import type { Answer, Check } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";
import { finalResultOf } from "./results.js";

/** One pass through the pages of a list. */
interface Listing {
  /** The log position where its first page was requested. */
  seq: number;
  keys: Set<string>;
  cursors: Set<Json | undefined>;
  nextCursor?: Json;
  cacheScope?: Json;
}

type NotifiedList = Exclude<ListName, "resourceTemplates">;

const LIST_OF_METHOD = new Map<string, ListName>(LIST_NAMES.map((name) => [LISTS[name].method, name]));

/** What has to hold across the pages of a list, and from one listing to the next. */
export function listRules(judge: Judge, conversation: Conversation): Check {
  const underWay = new Map<ListName, Listing>();
  const complete = new Map<ListName, Listing>();
  const announcedAt = new Map<ListName, number>();
  const unannounced = new Map<NotifiedList, { answer: Answer; change: string }>();

  function addPage(name: ListName, page: JsonObject, answer: Answer): void {
    const { params, frame, method } = answer.request;
    const { cacheScope, nextCursor } = page;
    if (params.cursor === undefined)
      underWay.set(name, { seq: frame.seq, keys: new Set(), cursors: new Set(), cacheScope });
    const listing = underWay.get(name);
    // A page that is requested out of order, or twice, belongs to no pass.
    if (!listing || listing.nextCursor !== params.cursor || listing.cursors.has(params.cursor)) return;
    listing.cursors.add(params.cursor);
    listing.nextCursor = nextCursor;
    if (params.cursor !== undefined && cacheScope !== undefined && listing.cacheScope !== undefined) {
      const fault = `The cacheScope of ${method} goes from ${judge.show(listing.cacheScope)} to ${judge.show(cacheScope)}.`;
      judge.rule("caching/scope-same-across-pages", answer, cacheScope !== listing.cacheScope && fault);
    }
    for (const [index, entry] of listAt(page, name).entries()) {
      const key = textAt(entry, LISTS[name].key);
      if (key === undefined) continue;
      if (name === "tools") {
        const fault = listing.keys.has(key) && `More than one tool is named ${judge.show(key)}.`;
        judge.rule("tools/name-unique", answer, fault, { root: page, steps: [name, index, "name"], tool: key });
      }
      listing.keys.add(key);
    }
    const { listItems, pages } = judge.log.limits;
    const isLast = typeof nextCursor !== "string";
    if (isLast || listing.keys.size > listItems || listing.cursors.size > pages) underWay.delete(name);
    if (isLast && name !== "resourceTemplates") compare(name, listing, answer);
  }

  function compare(name: NotifiedList, listing: Listing, answer: Answer): void {
    const before = complete.get(name);
    complete.set(name, listing);
    if (!before || !declares(conversation.capabilities(answer.revision) ?? {}, name, "listChanged")) return;
    const added = [...listing.keys].find((key) => !before.keys.has(key));
    const removed = [...before.keys].find((key) => !listing.keys.has(key));
    if (added === undefined && removed === undefined) return;
    if ((announcedAt.get(name) ?? 0) > before.seq) return void judge.rule(`${name}/list-changed`, answer);
    if (!wasListening(name, before.seq, answer)) return;
    const change = `${judge.show(added ?? removed)} ${added === undefined ? "left" : "joined"}`;
    unannounced.set(name, { answer, change });
  }

  /** Whether the server has had a way to announce a change ever since that log position. */
  function wasListening(name: NotifiedList, seq: number, { revision }: Answer): boolean {
    if (revision === STATELESS) {
      return conversation.subscriptions
        .values()
        .some(
          ({ agreed, agreedAt = seq, request }) =>
            agreed?.[`${name}ListChanged`] === true && agreedAt < seq && !request.isCancelled,
        );
    }
    return conversation.transport !== "streamable-http" || (conversation.listening?.seq ?? seq) < seq;
  }

  return {
    answer(answer) {
      const name = LIST_OF_METHOD.get(answer.request.method);
      const page = name && finalResultOf(answer);
      if (!page || !answer.revision) return;
      const { method, key, shapeRule } = LISTS[name];
      for (const [index, entry] of listAt(page, name).entries()) {
        if (textAt(entry, key) !== undefined) continue;
        const fault = `Entry ${index + 1} of ${method} has no "${key}" string, so no client can use it.`;
        judge.rule(shapeRule, answer, fault, { root: page, steps: [name, index] });
      }
      addPage(name, page, answer);
    },

    notification({ method, frame }) {
      const [name] = LIST_CHANGES.get(method) ?? [];
      if (!name || name === "resourceTemplates") return;
      announcedAt.set(name, frame.seq);
      // What changed between two pages may repeat an entry.
      underWay.delete(name);
      const late = unannounced.get(name);
      if (late) judge.rule(`${name}/list-changed`, late.answer);
      unannounced.delete(name);
    },

    // An announcement may lag behind the change, so it is missing only once a later request has been answered.
    finish() {
      for (const [name, { answer, change }] of unannounced) {
        if (!conversation.hasCaughtUpWith(answer.frame.seq)) continue;
        const fault = `${change} the list of ${name}, and no notifications/${name}/list_changed came.`;
        judge.rule(`${name}/list-changed`, answer, fault);
        unannounced.delete(name);
      }
    },
  };
}
