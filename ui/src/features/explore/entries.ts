import { type JsonObject, textAt } from "../../../../src/base/json/value.js";
import type { Listing } from "../../../../src/services/client/catalogue.js";
import { LISTS, type ListName } from "../../../../src/wire/protocol/methods.js";

export interface ListEntry {
  /** Its name, URI or URI template, as the route has it. */
  item: string;
  /** How many entries before it have the same `item`. */
  twin: number;
  hasTwin: boolean;
  isTemplate: boolean;
  /** It comes from a link or a subscription, and not from the server's list. */
  isUnlisted?: boolean;
  title?: string;
  description?: string;
  definition: JsonObject;
}

export function entriesIn(listing: Listing | undefined, list: ListName): ListEntry[] {
  const counts = new Map<string, number>();
  const entries = (listing?.items ?? []).map((definition) => {
    const item = textAt(definition, LISTS[list].key) ?? "";
    const twin = counts.get(item) ?? 0;
    counts.set(item, twin + 1);
    const title =
      textAt(definition, "title") ?? textAt(definition, "annotations", "title") ?? textAt(definition, "name");
    const description = textAt(definition, "description");
    return {
      item,
      twin,
      isTemplate: list === "resourceTemplates",
      title: title === item ? undefined : title,
      description,
      definition,
    };
  });
  return entries.map((entry) => ({ ...entry, hasTwin: counts.get(entry.item) !== 1 }));
}
