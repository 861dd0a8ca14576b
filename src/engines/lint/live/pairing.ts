// Which of the server's tools a host offers under which name. It assumes nothing of how a host renames.
import { firstDifference } from "../../../base/json/diff.js";
import { type JsonObject, textAt } from "../../../base/json/value.js";
import { groupBy } from "../../../base/util/group-by.js";
import type { Offered } from "./live-host.js";

// A host may cut a description, or put its own words before it.
const OPENING = 200;

export interface Candidate {
  offered: Offered;
  bareName: string;
}

export function pairTools(listed: JsonObject[], candidates: Candidate[]): Map<JsonObject, Candidate> {
  const pairs = new Map<JsonObject, Candidate>();
  const byName = groupBy(listed, ({ name }) => name);
  const altered = candidates.filter((candidate) => {
    const same = byName.get(candidate.bareName)?.find((tool) => !pairs.has(tool) && agreement(tool, candidate) === 2);
    return !(same && pairs.set(same, candidate));
  });
  for (const candidate of altered) {
    let [best, most]: [JsonObject | undefined, number] = [undefined, 0];
    for (const tool of listed) {
      const score = pairs.has(tool) ? 0 : likeness(tool, candidate);
      if (score > most) [best, most] = [tool, score];
    }
    if (best) pairs.set(best, candidate);
  }
  return pairs;
}

/** Whether a call could reach no other tool: neither one of the host's own, nor one whose name became the same. */
export function isUnmistakable(tool: JsonObject, candidate: Candidate, listed: JsonObject[]): boolean {
  const score = likeness(tool, candidate);
  return (
    agreement(tool, candidate) > 0 &&
    listed.every((other) => other.name === tool.name || likeness(other, candidate) < score)
  );
}

function agreement(tool: JsonObject, { offered: { description = "" } }: Candidate): 0 | 1 | 2 {
  const own = textAt(tool, "description") ?? "";
  if (own === description) return 2;
  return own !== "" && description.includes(own.trim().slice(0, OPENING)) ? 1 : 0;
}

/** The description decides, and then how much of the name is left at its two ends. */
function likeness(tool: JsonObject, candidate: Candidate): number {
  const [own, given] = [plain(String(tool.name)), plain(candidate.bareName)];
  if (own === given) return agreement(tool, candidate) + 0.9;
  const left = firstDifference(own, given) + firstDifference(reversed(own), reversed(given));
  const agreed = agreement(tool, candidate);
  return agreed && left && agreed + (0.5 * left) / (left + own.length);
}

const plain = (name: string): string => name.replace(/\W/g, "_");
const reversed = (name: string): string => [...name].reverse().join("");
