// What the names of tools, parameters and fields suggest. They only order the guesses: the server's answer decides.
import type { JsonObject } from "../../../base/json/value.js";
import { wordsOf } from "../../../base/text/words.js";
import { claimsReadOnly } from "../../../wire/protocol/annotations.js";

/** In the order in which a scenario uses them. */
export const ROLES = ["create", "read", "update", "delete"] as const;
export type Role = (typeof ROLES)[number];

const set = (words: string): Set<string> => new Set(wordsOf(words));
const VERBS: Record<Role, Set<string>> = {
  create: set(`create add new insert register open start begin make post save store put upload submit place book
    schedule log record write reserve enroll borrow lend import init upsert`),
  read: set("get list read search find fetch lookup describe show view count query export"),
  update: set("update set edit change rename move assign close mark modify patch"),
  delete: set("delete remove destroy drop purge clear wipe erase reset cancel archive revoke"),
};
const PREPOSITIONS = set("to from for in on of by with into");
const ID_WORDS = set("id uuid guid key slug number no num code ref reference handle identifier sku isbn index token");
const NAME_WORDS = set("name title email username login");
// These say what a thing is for in one call, and not what it is.
const QUALIFIERS = set("to from source target src dst dest destination parent child new old other first second a b");

/** The words of a name, each in the singular. */
export function termsOf(name: string): string[] {
  return wordsOf(name).map((word) => word.replace(/ies$/, "y").replace(/(?<=ss|x|ch|sh)es$|(?<=[^su])s$/, ""));
}

export const isIdWord = (word = ""): boolean => ID_WORDS.has(word);
export const isNameWord = (word = ""): boolean => NAME_WORDS.has(word);

/** `toColumnId` is the `id` of a `column`. Either part may be missing. */
export function splitName(name: string): { noun?: string; field?: string } {
  const terms = termsOf(name).filter((term) => !QUALIFIERS.has(term));
  const field = isIdWord(terms.at(-1)) || isNameWord(terms.at(-1)) ? terms.pop() : undefined;
  return { noun: terms.at(-1), field };
}

/** `noun` is what the tool acts on: a comment, for both `create_issue_comment` and `add_comment_to_issue`. */
export function readToolName(name: string, definition: JsonObject): { role: Role; noun?: string; nouns: string[] } {
  const terms = termsOf(name);
  const roleOf = (term: string): Role | undefined => ROLES.find((role) => VERBS[role].has(term));
  const verb = terms.find(roleOf);
  const rest = terms.filter((_, index) => index !== terms.indexOf(verb ?? ""));
  const end = rest.findIndex((term) => PREPOSITIONS.has(term));
  const role = claimsReadOnly(definition) ? "read" : (roleOf(verb ?? "") ?? "update");
  return { role, noun: (end < 0 ? rest : rest.slice(0, end)).at(-1), nouns: rest };
}
