import type { AST } from "@eslint-community/regexpp";
import { compilePattern } from "../model/pattern.js";
import { syntaxOf } from "../model/pattern-syntax.js";

const MOST_STATES = 2000;

interface State {
  next: State[];
  /** The condition for this transition: a character, or being at one end of the text. */
  needs?: RegExp | "start" | "end";
  id: number;
}

class Unsupported extends Error {}

/** A pattern as a machine that reads one character at a time. */
export class Automaton {
  /** One test for each distinct character or class. */
  readonly tests = new Map<string, RegExp>();
  /** The code points at which a written range starts or stops. */
  readonly edges = new Set<number>();
  readonly #match: State;
  readonly #entry: State;
  #size = 0;

  /** Undefined for lookarounds, back references, word boundaries and Unicode properties. */
  static of(source: string): Automaton | undefined {
    const pattern = compilePattern(source);
    try {
      return pattern.unicode && !/\\p\{/i.test(source) ? new Automaton(syntaxOf(pattern)) : undefined;
    } catch (error) {
      if (error instanceof Unsupported) return undefined;
      throw error;
    }
  }

  private constructor({ alternatives }: AST.Pattern) {
    // A pattern may match anywhere, so anything may come before and after it.
    const anything = (next: State[]): State => {
      const loop = this.#state(next);
      loop.next.push(this.#state([loop], this.#test("[^]")));
      return loop;
    };
    this.#match = anything([]);
    this.#entry = anything([this.#either(alternatives, this.#match)]);
  }

  start(): Position {
    return this.#settle([this.#entry], true);
  }

  step({ waiting }: Position, character: string): Position {
    const reached = waiting.flatMap(({ needs, next }) =>
      needs instanceof RegExp && needs.test(character) ? next : [],
    );
    return this.#settle(reached, false);
  }

  #settle(from: State[], isAtStart: boolean): Position {
    const reach = (isAtEnd: boolean): Set<State> => {
      const states = new Set(from);
      for (const { needs, next } of states) {
        if (!needs || (needs === "start" && isAtStart) || (needs === "end" && isAtEnd)) {
          for (const state of next) states.add(state);
        }
      }
      return states;
    };
    const waiting = [...reach(false)].filter(({ needs }) => needs instanceof RegExp);
    const matches = reach(true).has(this.#match);
    return { waiting, matches, key: `${matches}${waiting.map(({ id }) => id).sort()}` };
  }

  #state(next: State[], needs?: State["needs"]): State {
    if (++this.#size > MOST_STATES) throw new Unsupported();
    return { next, needs, id: this.#size };
  }

  #test(source: string): RegExp {
    const test = this.tests.get(source) ?? new RegExp(source, "u");
    this.tests.set(source, test);
    return test;
  }

  #either(alternatives: AST.Alternative[], after: State): State {
    return this.#state(
      alternatives.map(({ elements }) => elements.reduceRight((next, element) => this.#build(element, next), after)),
    );
  }

  #build(node: AST.Element, after: State): State {
    if (node.type === "Group" && node.modifiers) throw new Unsupported();
    if (node.type === "Group" || node.type === "CapturingGroup") return this.#either(node.alternatives, after);
    if (node.type === "Quantifier") return this.#repeat(node, after);
    if (node.type === "Assertion" && (node.kind === "start" || node.kind === "end")) {
      return this.#state([after], node.kind);
    }
    if (node.type === "Assertion" || node.type === "Backreference") throw new Unsupported();
    for (const part of node.type === "CharacterClass" ? node.elements : [node]) {
      if (part.type === "Character") this.edges.add(part.value).add(part.value + 1);
      if (part.type === "CharacterClassRange") this.edges.add(part.min.value).add(part.max.value + 1);
    }
    return this.#state([after], this.#test(node.raw));
  }

  #repeat({ element, min, max }: AST.Quantifier, after: State): State {
    let entry = this.#state([after]);
    if (max === Infinity) entry.next.push(this.#build(element, entry));
    else for (let round = min; round < max; round++) entry = this.#state([after, this.#build(element, entry)]);
    for (let round = 0; round < min; round++) entry = this.#build(element, entry);
    return entry;
  }
}

/** The automaton's state after some text. Positions with the same key behave the same from there on. */
export interface Position {
  waiting: State[];
  matches: boolean;
  key: string;
}
