import { addIfNew } from "../../util/distinct.js";
import { Automaton } from "./automaton.js";

const MOST_WORK = 300_000;
// Readable characters first, then one from each range of code points that \d, \w, \s and the dot distinguish.
const BUILT_IN_EDGES = [
  ..."aA0_-! :[`{é\t\n\v\r\0\x0e\xa0\xa1\u1680\u1681\u2000\u200b\u2028\u202a\u202f\u2030\u205f\u2060\u3000\u3001\ufeff\uff00",
];

/**
 * The shortest string of an allowed length that matches all of `inner` but not `outer`. Null means that there is none,
 * and undefined that it cannot be decided.
 */
export function textBetween(
  inner: string[],
  outer: string,
  [least, most]: [number, number],
): string | null | undefined {
  const refuser = Automaton.of(outer);
  if (!refuser) return undefined;
  // Leaving out an inner pattern can only allow more strings, so a proof still holds.
  const machines = [refuser, ...inner.flatMap((source) => Automaton.of(source) ?? [])];
  const alphabet = alphabetOf(machines);
  const queue = [{ text: "", length: 0, positions: machines.map((machine) => machine.start()) }];
  const seen = new Set<string>();
  let work = 0;
  for (const { text, length, positions } of queue) {
    const [refusal, ...others] = positions;
    if (length >= least && !refusal?.matches && others.every(({ matches }) => matches)) return text;
    if (length >= most) continue;
    for (const character of alphabet) {
      const next = positions.map((position, index) => machines[index]?.step(position, character) ?? position);
      work += next.reduce((sum, { waiting }) => sum + waiting.length, 1);
      if (work > MOST_WORK) return undefined;
      const key = `${Math.min(length + 1, least)} ${next.map((position) => position.key).join(" ")}`;
      if (addIfNew(seen, key)) queue.push({ text: text + character, length: length + 1, positions: next });
    }
  }
  return null;
}

/** One character for each set of characters that the machines treat alike. */
function alphabetOf(machines: Automaton[]): string[] {
  const tests = machines.flatMap(({ tests }) => [...tests.values()]);
  const written = machines.flatMap(({ edges }) => [...edges]).filter((code) => code <= 0x10ffff);
  const byAnswers = new Map<string, string>();
  for (const character of [...BUILT_IN_EDGES, ...written.map((code) => String.fromCodePoint(code))]) {
    const answers = tests.map((test) => Number(test.test(character))).join("");
    if (!byAnswers.has(answers)) byAnswers.set(answers, character);
  }
  return [...byAnswers.values()];
}
