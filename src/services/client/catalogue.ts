import { isObject, type Json, type JsonObject, textAt } from "../../base/json/value.js";
import { isProblem, type ProblemData } from "../../base/report/problem.js";
import { headerMarkFault } from "../../wire/protocol/headers.js";
import { ERROR_CODES } from "../../wire/protocol/messages.js";
import { LIST_CHANGES, LISTS, type ListName, missingCapability } from "../../wire/protocol/methods.js";
import { httpStatusOf, rpcErrorOf } from "./answers.js";
import { pagesOf } from "./pages.js";
import type { Session } from "./session.js";

/** The usable entries of a list. With a `problem` the list is incomplete, however many entries it has. */
export interface Listing {
  items: JsonObject[];
  /** How many of them came on the first page, if not all did. */
  firstPage?: number;
  problem?: ProblemData;
  /** The HTTP status of the answer that failed. */
  status?: number;
}

/** A server's four lists, with all their pages, cached until the server announces a change. */
export class Catalogue {
  readonly #listings = new Map<ListName, Promise<Listing>>();

  constructor(private readonly session: Session) {
    session.notifications.add(({ method }) => {
      for (const name of LIST_CHANGES.get(method) ?? []) this.#listings.delete(name);
    });
    session.restorers.add(async () => this.#listings.clear());
  }

  list(name: ListName): Promise<Listing> {
    return this.#listings.get(name) ?? this.refresh(name);
  }

  refresh(name: ListName): Promise<Listing> {
    const listing: Promise<Listing> = this.#fetch(name).then((fetched) => {
      // A failure may be temporary, so it is not cached.
      if (fetched.problem && this.#listings.get(name) === listing) this.#listings.delete(name);
      return fetched;
    });
    this.#listings.set(name, listing);
    return listing;
  }

  /** Lists again before giving up, since not every server announces a new tool. */
  async findTool(name: string): Promise<JsonObject | undefined> {
    const find = ({ items }: Listing): JsonObject | undefined => items.find((tool) => tool.name === name);
    const kept = this.#listings.get("tools");
    return (kept && find(await kept)) ?? find(await this.refresh("tools"));
  }

  async #fetch(name: ListName): Promise<Listing> {
    const { session } = this;
    const { method } = LISTS[name];
    const { serverCapabilities, protocolVersion } = session.agreement;
    const items: JsonObject[] = [];
    if (missingCapability(method, serverCapabilities, protocolVersion)) return { items };
    try {
      let firstPage: number | undefined;
      for await (const page of pagesOf(name, (params) => session.ask(method, params), session.log)) {
        for (const entry of page) if (this.#isUsable(name, entry)) items.push(entry);
        firstPage ??= items.length;
      }
      return firstPage === items.length ? { items } : { items, firstPage };
    } catch (error) {
      if (!isProblem(error)) throw error;
      // Declaring resources does not imply templates.
      const hasNone = name === "resourceTemplates" && rpcErrorOf(error)?.code === ERROR_CODES.methodNotFound;
      if (hasNone) return { items };
      const status = httpStatusOf(error);
      return { items, problem: error.data, ...(status && { status }) };
    }
  }

  /** The wire rules report what is wrong with an entry. It stays in the list if it can still be addressed. */
  #isUsable(name: ListName, entry: Json): entry is JsonObject {
    if (!isObject(entry) || textAt(entry, LISTS[name].key) === undefined) return false;
    const { isStateless, channel } = this.session;
    const mirrorsArguments = name === "tools" && isStateless && channel.transport.name !== "stdio";
    return !mirrorsArguments || headerMarkFault(entry.inputSchema) === undefined;
  }
}
