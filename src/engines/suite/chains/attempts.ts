// The calls that might succeed for a tool, given what other tools have returned.

import { type Json, replacedAt, valueAt } from "../../../base/json/value.js";
import { isProblem } from "../../../base/report/problem.js";
import { interleave, take } from "../../../base/schema/generate/kind.js";
import { isAddressFor } from "../../../base/schema/generate/suggestions.js";
import { isIdWord, isNameWord, splitName, termsOf } from "./names.js";
import { type Match, matchesFor, type Offer } from "./offers.js";
import { DATE, DATE_TIME, type Plausible, type Slot } from "./plausible.js";
import { isSamePlace, type Link, linkAt, type Step } from "./step.js";
import type { Tool } from "./tools.js";

/** Ends the key of a second call of a tool, for a call that needs two things of one kind. */
export const SECOND = "#2";
const MOST_MATCHES = 4;
const OTHER_TEXTS = ["ABC", DATE, DATE_TIME, "user@example.invalid"];
const LISTED = /(?:one of|must be|expected|allowed|valid \w+|choose from|use)\b(?! one of)\W*([\w-]+)/i;

/** Each reference gets its best match. Unless `guesses`, there is no attempt while one has no likely match. */
export function firstAttempts(tool: Tool, offers: Offer[], guesses: boolean): Step[] {
  return tool.samples.flatMap((sample) => {
    const links: Link[] = [];
    for (const slot of sample.slots.filter(({ name }) => tool.refers(name))) {
      const [best] = fitting(slot, tool, sample, offers);
      if (!best?.isLikely && !guesses) return [];
      if (best && (best.isLikely || splitName(slot.name).field === "id")) links.push(best.link);
    }
    const step = stepOf(tool, sample.args, links);
    return isValid(tool, step.args) ? [withSecond(step), step] : [];
  });
}

/** The attempt with one argument changed, each with its slot. Only those that the refusal names, if it names any. */
export function* repairs(tool: Tool, step: Step, refusal: string, offers: Offer[]): Iterable<[Step, Slot]> {
  const present = tool.slots.filter(({ at }) => valueAt(step.args, ...at) !== undefined);
  const named = present.filter((slot) => blames(refusal, slot, step));
  const slots = named.length > 0 ? named : present.filter(({ name }) => !isNameWord(name) || tool.refers(name));
  const changes = slots.map((slot) => {
    const others = step.links.filter(({ at }) => !isSamePlace(at, slot.at));
    const matches = take(fitting(slot, tool, step, offers, refusal), MOST_MATCHES);
    const linked = matches.map(({ link }) => withSecond(stepOf(tool, step.args, [...others, link])));
    const asked = [...(/\bJSON\b/i.test(refusal) ? ["{}", "[]"] : []), ...(LISTED.exec(refusal)?.slice(1) ?? [])];
    const texts = typeof slot.value === "string" ? [...asked, ...OTHER_TEXTS] : [];
    const safe = texts.filter((text) => slot.form.format === undefined && !isAddressFor(slot.name, slot.form, text));
    const literal = [slot.value, ...safe].map((value) => stepOf(tool, replacedAt(step.args, slot.at, value), others));
    const isLookup =
      tool.refers(slot.name) || /not found|no such|unknown|not exist|\bno \w+ (?:with|named)/i.test(refusal);
    const all = isLookup ? [...linked, ...literal] : [...literal, ...linked];
    return all.filter(({ args }) => isValid(tool, args)).map((each): [Step, Slot] => [each, slot]);
  });
  yield* interleave(changes);
}

/** The attempt for a server that counts positions from 0. It is the same one if it has none. */
export function fromZero(tool: Tool, step: Step): Step {
  const positions = tool.slots.filter(
    ({ at, name }) => /position|index/i.test(name) && valueAt(step.args, ...at) === 1,
  );
  const args = positions.reduce((all, { at }) => replacedAt(all, at, 0), step.args);
  const links = step.links.filter((link) => !positions.some(({ at }) => isSamePlace(link.at, at)));
  // With no link left, it would point at something that we did not create.
  return links.length > 0 && isValid(tool, args) ? { ...step, args, links } : step;
}

/** False if the slot is linked to what seems to be another kind of thing. */
export function isSound(tool: Tool, step: Step, slot: Slot, offers: Offer[]): boolean {
  const own = linkAt(step.links, slot.at);
  return (
    !own || [...fitting(slot, tool, step, offers)].some(({ isLikely, link }) => isLikely && link.from === own.from)
  );
}

export function blames(refusal: string, { name, at }: Slot, { args }: Step): boolean {
  const said = termsOf(refusal.replace(/^Error \w+ tool \S+/, "").slice(0, 500));
  const { noun, field } = splitName(name);
  const value = termsOf(String(valueAt(args, ...at))).join(" ");
  return said.includes(noun ?? field ?? "") || (value.length > 2 && ` ${said.join(" ")} `.includes(` ${value} `));
}

/** The matches that the schema accepts. */
export function* fitting(
  slot: Slot,
  tool: Tool,
  { args }: Pick<Plausible, "args">,
  offers: Offer[],
  hint?: string,
): Iterable<Match> {
  for (const match of matchesFor(slot, tool, offers, hint).slice(0, 10 * MOST_MATCHES))
    if (isValid(tool, replacedAt(args, slot.at, match.value))) yield match;
}

function stepOf(tool: Tool, args: Step["args"], links: Link[]): Step {
  const open = tool.slots.filter(({ at, name, form }) => {
    const value = valueAt(args, ...at);
    const isLinked = linkAt(links, at) !== undefined;
    const isTime = /^date|^time/.test(String(form.format)) || /^\d{4}-\d\d/.test(String(value));
    return (
      value !== undefined && !isLinked && !isTime && (typeof value === "string" || isIdWord(splitName(name).field))
    );
  });
  const names = open.filter(({ name }) => splitName(name).field !== undefined || splitName(name).noun === tool.noun);
  return { key: tool.name, tool: tool.name, args, links, free: (names.length > 0 ? names : open).map(({ at }) => at) };
}

/** Nothing can be linked to itself or moved to where it is, so a second use of one value gets a second thing. */
function withSecond(step: Step): Step {
  const links = step.links.map((link, index) => {
    const isUsed = step.links.slice(0, index).some(({ from, pick }) => from === link.from && pick === link.pick);
    return isUsed ? { ...link, from: link.from + SECOND } : link;
  });
  return { ...step, links };
}

export function isValid({ validate }: Tool, args: Json): boolean {
  try {
    return validate(args).length === 0;
  } catch (error) {
    if (isProblem(error, "limit")) return false;
    throw error;
  }
}
