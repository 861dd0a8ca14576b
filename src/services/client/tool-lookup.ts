import type { Json } from "../../base/json/value.js";
import type { ProblemData } from "../../base/report/problem.js";
import { learnArguments, passwordFields } from "../../base/schema/arguments/password-fields.js";
import { LIST_CHANGES } from "../../wire/protocol/methods.js";
import type { Catalogue, Listing } from "./catalogue.js";
import type { Session } from "./session.js";

// A server may announce a change while it answers the list, which makes that answer stale.
const MOST_LISTINGS = 3;

/** Lists the tools before a call, as a host does. The wire rules learn each outputSchema from that list. */
export class ToolLookup {
  /** The names that were looked for since the list last changed. */
  #names = new Set<string>();
  /** The input schemas that mark a password, by tool. */
  readonly #marking = new Map<string, Json>();
  #timeout: ProblemData | undefined;

  constructor(
    private readonly session: Session,
    private readonly catalogue: Catalogue,
  ) {
    const forget = (): void => {
      this.#names = new Set();
    };
    session.notifications.add(({ method }) => LIST_CHANGES.get(method)?.includes("tools") && forget());
    session.restorers.add(async () => forget());
  }

  /** Returns a promise only if the tool has to be looked up. */
  ensure(name: string): Promise<void> | undefined {
    return this.session.settings.onlyAsked || this.#names.has(name) ? undefined : this.#lookUp(name);
  }

  /** Teaches the redactor the arguments that the schema of a tool that was looked up marks as passwords. */
  learnMarked(name: string, args: Json | undefined): void {
    const schema = this.#marking.get(name);
    if (schema) learnArguments(this.session.log.redactor, args, schema);
  }

  async #lookUp(name: string): Promise<void> {
    const { session } = this;
    for (let count = 0; count < MOST_LISTINGS && !this.#names.has(name); count++) {
      const names = this.#names;
      // After one timeout, do not wait for the list again.
      const problem = this.#timeout ?? (await this.#whyUnknown(name, names.size > 0));
      if (problem?.code === "cancelled" || session.channel.ended) return;
      names.add(name);
      if (!problem) continue;
      if (problem.code === "timeout") this.#timeout = problem;
      const message = `The results of the tool "${session.log.excerpt(name, 80)}" were not checked against an outputSchema. ${problem.message}`;
      await session.found("tools/output-unchecked", { message, tool: name });
    }
  }

  async #whyUnknown(name: string, hasCalled: boolean): Promise<ProblemData | undefined> {
    const isIn = ({ items }: Listing): boolean => items.some((tool) => tool.name === name);
    let listing = await this.catalogue.list("tools");
    // An earlier call may have added the tool unannounced.
    if (!isIn(listing) && !listing.problem && hasCalled) listing = await this.catalogue.refresh("tools");
    const schema = listing.items.find((tool) => tool.name === name)?.inputSchema ?? null;
    if (passwordFields(schema).length > 0) this.#marking.set(name, schema);
    return isIn(listing) ? undefined : listing.problem;
  }
}
