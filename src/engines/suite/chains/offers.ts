import { type Leaf, leavesOf } from "../../../base/json/leaves.js";
import { formatSteps, lastKeyOf } from "../../../base/json/steps.js";
import { isNumber, type Json, type JsonObject, type Steps, someText } from "../../../base/json/value.js";
import { isAddressFor } from "../../../base/schema/generate/suggestions.js";
import { typesOf } from "../../../base/schema/model/resolve.js";
import { addIfNew } from "../../../base/util/distinct.js";
import { isBookkeeping } from "../../../wire/protocol/content.js";
import { isIdWord, isNameWord, type Role, splitName, termsOf } from "./names.js";
import type { Slot } from "./plausible.js";
import { type Link, picked } from "./step.js";
import type { Tool } from "./tools.js";

/** A value that one call sent or returned, and that another may need. */
export interface Offer extends Omit<Link, "at"> {
  value: Json;
  /** What it belongs to, and which of that thing's fields it is: `issue` and `id`. */
  noun?: string;
  field?: string;
  /** It belongs to what the call created. */
  isCreated: boolean;
  /** It was there before we came, so nothing may delete it. */
  isForeign: boolean;
}

export interface Source {
  key: string;
  role: Role;
  noun?: string;
  args: JsonObject;
  result?: JsonObject;
  isForeign: boolean;
}

const MOST_LEAVES = 2000;
const MOST_OFFERS = 60;
const LONGEST_VALUE = 200;
const LONGEST_PROSE = 400;
const WRAPPERS = new Set(termsOf("structured content text result data items value record rows created entries"));
const WORD = /[\p{L}\d_][\p{L}\d_-]*/gu;

/** `nouns` are those of all tools, by which an id in a sentence is recognised. */
export function offersOf(source: Source, nouns: Set<string | undefined>): Offer[] {
  const { key: from, role, args, result, isForeign } = source;
  const offers: Offer[] = [];
  const add = (pick: string, value: Json, named: { noun?: string; field?: string }, isArgument?: boolean): void => {
    const noun = named.noun ?? source.noun;
    const isUsable = value !== "" && String(value).length <= LONGEST_VALUE && !isAddressFor("", {}, value);
    const isCreated = role === "create" && noun === source.noun;
    if (isUsable) offers.push({ from, pick, isArgument, value, ...named, noun, isCreated, isForeign });
  };
  let count = 0;
  for (const leaf of leavesOf({ structuredContent: result?.structuredContent, content: result?.content })) {
    if (++count > MOST_LEAVES) break;
    const { steps, name, value } = leaf;
    // Of a list, the first item serves.
    if (isBookkeeping(formatSteps(steps)) || steps.slice(2).some((step) => typeof step === "number" && step > 0))
      continue;
    const isWhole = termsOf(name).every((term) => WRAPPERS.has(term));
    if (!isWhole) add(pathOf(steps), value, nameOf(leaf));
    else if (looksLikeId(String(value), args)) add(pathOf(steps), value, { noun: ownerOf(steps), field: "id" });
    if (typeof value !== "string" || !(isWhole || name === "message")) continue;
    // In `Saved "Soup" as r7`, the word that the caller gave is the less likely id.
    const isEcho = ({ word }: { word: string }): number => Number(someText(args, (given) => given === word));
    const ids = [...idsInProse(value.slice(0, LONGEST_PROSE), args, nouns)].sort((a, b) => isEcho(a) - isEcho(b));
    for (const { marker, word, ...named } of ids) {
      const pick = `${pathOf(steps)} | after "${marker}"`;
      if (picked(pick, result) === word) add(pick, word, named);
    }
  }
  offers.splice(MOST_OFFERS);
  if (role !== "read") for (const leaf of leavesOf(args)) add(pathOf(leaf.steps), leaf.value, nameOf(leaf), true);
  return offers;
}

/** As against "OK" or "Created." */
function looksLikeId(text: string, args: JsonObject): boolean {
  return /^[\w.:-]+$/.test(text) && (/[\d_-]/.test(text) || someText(args, (given) => given.toLowerCase() === text));
}

function pathOf(steps: Steps): string {
  return formatSteps(steps).slice(1);
}

function nameOf({ name, steps }: Leaf): { noun?: string; field?: string } {
  const { noun, field } = splitName(name);
  return { noun: noun ?? ownerOf(steps.slice(0, steps.lastIndexOf(name))), field };
}

function ownerOf(steps: Steps): string | undefined {
  return termsOf(lastKeyOf(steps)).findLast((term) => !WRAPPERS.has(term));
}

/** Words that have a digit, are quoted or follow a word such as "id", each with the text that leads up to it. */
function* idsInProse(text: string, args: JsonObject, nouns: Set<string | undefined>) {
  const words = [...text.matchAll(WORD)];
  for (const [index, { 0: word, index: start }] of words.entries()) {
    const previous = words[index - 1];
    const gap = text.slice(previous ? previous.index + previous[0].length : 0, start);
    const before = splitName(words.slice(Math.max(0, index - 2), index).join(" "));
    if (!/\d/.test(word) && !isIdWord(before.field) && !/['"`#]$/.test(gap)) continue;
    const noun = [before.noun, ...termsOf(previous?.[0] ?? "")].find((each) => each && nouns.has(each));
    // A word that repeats an argument, or is an id itself, will be another in the next call.
    const varies = !previous || /\d/.test(previous[0]) || someText(args, (given) => given.includes(previous[0]));
    const sign = /[^\s"\\}](?=[\s"]*$)/.exec(gap)?.[0];
    const marker =
      varies && !nouns.has(termsOf(previous?.[0] ?? "")[0] ?? "") ? (sign ?? previous?.[0]) : previous?.[0];
    yield { marker: marker ?? "", word, noun, field: isIdWord(before.field) ? before.field : "id" };
  }
}

export interface Match {
  link: Link;
  value: Json;
  /** The names say that it is the same kind of thing. */
  isLikely: boolean;
}

/** The offers that might fill a slot, the best first. `hint` is more text that may say what the slot is. */
export function matchesFor(slot: Slot, tool: Tool, offers: Offer[], hint = ""): Match[] {
  const { noun, field } = splitName(slot.name);
  const mentioned = new Set(termsOf(`${slot.description} ${hint}`.slice(0, 2000)));
  const isNumeric = typesOf(slot.form).some((type) => type === "integer" || type === "number");
  const kindOf = (offer: Offer): number => {
    if (offer.noun === (noun ?? tool.noun)) return 3;
    if (noun === undefined && tool.nouns.includes(offer.noun ?? "")) return 2;
    return mentioned.has(offer.noun ?? "") ? 1 : 0;
  };
  const fitOf = (offer: Offer, kind: number): number => {
    if (offer.field === field) return field !== undefined || kind === 3 ? 4 : 0;
    if (mentioned.has(offer.field ?? "")) return 3;
    if (isIdWord(offer.field)) return isNameWord(field) ? 0 : 2;
    return isNameWord(offer.field) || (offer.field === undefined && kind === 3) ? 1 : 0;
  };
  const scored = offers.flatMap((offer) => {
    const kind = kindOf(offer);
    const fit = fitOf(offer, kind);
    const isUnfit = fit === 0 || (isNumeric && !/^\d+$/.test(String(offer.value)));
    const mayBeAnothers = offer.isForeign || (isNumeric && kind === 0);
    if (isUnfit || (mayBeAnothers && tool.role === "delete")) return [];
    const isConverted = isNumeric !== isNumber(offer.value);
    const score = 20 * kind + 2 * fit + (offer.isCreated ? 5 : 0) - (offer.isForeign ? 1 : 0) - (isConverted ? 1.5 : 0);
    const pick = offer.pick + (!isConverted ? "" : isNumeric ? " | json" : " | text");
    const link = { at: slot.at, from: offer.from, pick, isArgument: offer.isArgument };
    const value = !isConverted ? offer.value : isNumeric ? Number(offer.value) : String(offer.value);
    return [{ link, value, isLikely: kind >= 2, score, identity: `${offer.from} ${offer.noun} ${value}` }];
  });
  const seen = new Set<string>();
  return scored.sort((a, b) => b.score - a.score).filter(({ identity }) => addIfNew(seen, identity));
}
