import type { Difference } from "../../../base/json/diff.js";
import { formatSteps, lastKeyOf } from "../../../base/json/steps.js";
import type { Steps } from "../../../base/json/value.js";
import { groupBy } from "../../../base/util/group-by.js";
import { type Repeat, twinOf } from "../json-text.js";
import { matcherFor } from "../volatile.js";
import { masked, type Observation } from "./check.js";

const MOST_MATCHERS = 20;
const LONGEST_PATTERN = 2000;

/** The matchers that would make a snapshot pass, if it differs only in values that change on every run. */
export function matcherAdvice(differences: Difference[], repeats: Repeat[], seen: Observation): string | undefined {
  const inData = differences.map((each) => ({
    ...each,
    steps: (each.steps[0] === "content" && twinOf(each.steps, repeats)) || each.steps,
  }));
  const entries: string[] = [];
  for (const group of groupBy(inData, ({ steps }) => withWildcards(steps)).values()) {
    const byPlace = [...groupBy(group, ({ steps }) => formatSteps(steps))].map(
      ([path, [first]]) => [path, first && matcherText(first, seen)] as const,
    );
    const [[, first] = []] = byPlace;
    if (byPlace.some(([, matcher]) => matcher === undefined)) return undefined;
    const isOfAll = byPlace.length > 1 && byPlace.every(([, matcher]) => matcher === first) && first !== "string";
    for (const [path, matcher] of isOfAll ? [[withWildcards(group[0]?.steps ?? []), first]] : byPlace)
      entries.push(`${JSON.stringify(path)}: ${matcher}`);
  }
  if (entries.length > MOST_MATCHERS) return undefined;
  return `Only ids and times differ. If they change on every run, add to the assertion: matchers: { ${entries.join(", ")} }`;
}

function matcherText({ steps, before, after }: Difference, seen: Observation): string | undefined {
  if (before === undefined || after === undefined) return undefined;
  const matcher = matcherFor(lastKeyOf(steps), before, after);
  if (!matcher || "$any" in matcher) return matcher?.$any;
  // A pattern spells out the text, with escapes that would hide a secret from the redactor.
  if (masked(seen, after, steps) !== after || matcher.$matches.length > LONGEST_PATTERN) return "string";
  return `{ $matches: ${JSON.stringify(matcher.$matches)} }`;
}

function withWildcards(steps: Steps): string {
  return `$${steps.map((step) => (typeof step === "number" ? "[*]" : formatSteps([step]).slice(1))).join("")}`;
}
