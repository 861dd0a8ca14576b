import { stringifyJson } from "../../base/json/codec.js";
import { sortKeys } from "../../base/json/sort.js";
import type { JsonObject } from "../../base/json/value.js";
import { groupBy } from "../../base/util/group-by.js";

/** One entry of a list, in the versions that have it. */
export interface Pair {
  before?: JsonObject;
  after?: JsonObject;
  isRenamed?: boolean;
}

/**
 * Pairs entries by `key`, normalised by `identify`. An entry counts as renamed only if it is otherwise identical, and
 * neither version has another such entry.
 */
export function pairEntries(
  olds: JsonObject[],
  news: JsonObject[],
  key: string,
  identify = (name: string): string => name,
): Pair[] {
  const pairs: Pair[] = olds.map((before) => ({ before }));
  const unpaired = new Set(news);
  const match = (identityOf: (entry: JsonObject) => string, isRenamed: boolean): void => {
    const open = groupBy(
      pairs.filter(({ after }) => !after),
      ({ before = {} }) => identityOf(before),
    );
    if (open.size === 0) return;
    for (const [identity, entries] of groupBy([...unpaired], identityOf)) {
      const waiting = open.get(identity) ?? [];
      if (isRenamed && (entries.length > 1 || waiting.length > 1)) continue;
      for (const [index, after] of entries.slice(0, waiting.length).entries()) {
        Object.assign(waiting[index] ?? {}, { after, isRenamed });
        unpaired.delete(after);
      }
    }
  };
  match((entry) => String(entry[key]), false);
  match((entry) => identify(String(entry[key])), false);
  match((entry) => stringifyJson(sortKeys({ ...entry, [key]: undefined })), true);
  return [...pairs, ...[...unpaired].map((after) => ({ after }))];
}
