import type { AST } from "@eslint-community/regexpp";
import { compilePattern } from "../model/pattern.js";
import { syntaxOf } from "../model/pattern-syntax.js";
import type { SeededRandom } from "./seeded-random.js";

const MOST_STEPS = 20_000;
// In order of preference. For a class with none of these, the class's own characters are used.
const PALETTE = [..."abcxyzABCXYZ0123456789_- éÉßжЖαΩ한中あ😀.,:+=@#!/\t\n"];

type Class = AST.CharacterClass | AST.CharacterSet | AST.ExpressionCharacterClass;

const members = new WeakMap<Class, string[]>();

/**
 * A string that is likely to match. Lookarounds are approximated, so the caller checks. Repetitions share `spare` extra
 * rounds. Without `rng` it always takes the first choice.
 */
export function textFor(source: string, spare: number, rng?: SeededRandom): string | undefined {
  const pattern = compilePattern(source);
  const tree = syntaxOf(pattern);
  const captured = new Map<AST.Node, string>();
  const choose = <T>(items: T[]): T | undefined => (rng ? rng.pick(items) : items[0]);
  let [steps, left] = [0, spare];

  function oneOf(alternatives: AST.Alternative[]): string {
    return (choose(alternatives)?.elements ?? []).map(write).join("");
  }

  function write(node: AST.Element): string {
    if (++steps > MOST_STEPS) return "";
    switch (node.type) {
      case "Character":
        return String.fromCodePoint(node.value);
      case "Assertion":
        return node.kind === "lookahead" && !node.negate && rng?.chance(0.5) ? oneOf(node.alternatives) : "";
      case "Backreference":
        return [node.resolved].flat().reduce((text, group) => captured.get(group) ?? text, "");
      case "Group":
      case "CapturingGroup": {
        const text = oneOf(node.alternatives);
        captured.set(node, text);
        return text;
      }
      case "Quantifier": {
        const room = Math.min(left, node.max - node.min);
        const extra = rng ? rng.between(0, room) : room;
        left -= extra;
        let text = "";
        for (let round = 0; round < node.min + extra && steps <= MOST_STEPS; round++) text += write(node.element);
        return text;
      }
      default:
        return choose(membersOf(node, pattern.flags)) ?? "";
    }
  }

  const text = oneOf(tree.alternatives);
  return steps > MOST_STEPS ? undefined : text;
}

function membersOf(node: Class, flags: string): string[] {
  const known = members.get(node);
  if (known) return known;
  const named = (node.type === "CharacterClass" ? node.elements : []).flatMap((element) => {
    if (element.type === "CharacterClassRange") return [element.min.value, element.max.value];
    return element.type === "Character" ? [element.value] : [];
  });
  const test = new RegExp(`^${node.raw}$`, flags);
  const found = [...new Set([...PALETTE, ...named.map((code) => String.fromCodePoint(code))])].filter((character) =>
    test.test(character),
  );
  members.set(node, found);
  return found;
}
