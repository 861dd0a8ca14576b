import { randomInt } from "node:crypto";
import { jsonEqual } from "../../../base/json/equal.js";
import { type Json, type JsonObject, replacedAt, valueAt } from "../../../base/json/value.js";
import type { Problem } from "../../../base/report/problem.js";
import { errorText } from "../../../services/client/ending.js";
import { isValid } from "./attempts.js";
import { picked, type Step } from "./step.js";
import type { Tool } from "./tools.js";

export interface Answer {
  result?: JsonObject;
  failure?: Problem;
  /** Set if the call ran into an exception, whatever the result claims. */
  uncaught?: unknown;
}

/** What the steps of one scenario have sent, by key. Those that succeeded have a result. */
export type Played = Map<string, { args: JsonObject; result?: JsonObject; step?: Step }>;

const TAKEN = /already|duplicate|unique|taken|in use|\bexists\b|conflict/i;

export function succeeded(answer: Answer | undefined): boolean {
  return answer?.result !== undefined && answer.result.isError !== true && !answer.uncaught;
}

export function refusalOf({ result, failure }: Answer): string {
  return failure?.message ?? errorText(result ?? {});
}

/** Makes the calls of scenarios. A tool that refuses a name that it has had before gets a new one each time. */
export class Player {
  /** By tool, whether another name has helped after such a refusal. */
  readonly #wantsNewNames = new Map<string, boolean>();
  #serial = 2;

  constructor(private readonly tools: Tool[] = []) {}

  /** Undefined if a linked value is missing, so that nothing was sent. */
  async play<T extends Answer>(
    step: Step,
    played: Played,
    send: (args: JsonObject) => Promise<T>,
  ): Promise<T | undefined> {
    const earlier = played.get(step.key);
    const isRepeat = earlier?.step !== undefined && jsonEqual(earlier.step.args, step.args);
    let args = isRepeat ? earlier.args : filled(step, this.named(step), played);
    if (!args) return undefined;
    let answer = await send(args);
    const mayRename = !isRepeat && step.free?.length && this.#wantsNewNames.get(step.tool) !== false;
    if (mayRename && !succeeded(answer) && TAKEN.test(refusalOf(answer))) {
      const taken = args;
      // If the next name is taken too, an earlier run has left its own behind.
      for (const serial of [this.#serial + 1, randomInt(1e6, 1e8)]) {
        args = this.renamed({ ...step, args: taken }, serial);
        answer = await send(args);
        if (!succeeded(answer)) continue;
        this.#serial = serial;
        break;
      }
      if (succeeded(answer) || !this.#wantsNewNames.has(step.tool))
        this.#wantsNewNames.set(step.tool, succeeded(answer));
    }
    played.set(step.key, { args, result: succeeded(answer) ? answer.result : undefined, step });
    return answer;
  }

  /** A step's arguments, with names that have not been used if its tool wants such. */
  named(step: Step): JsonObject {
    return this.#wantsNewNames.get(step.tool) ? this.renamed(step, ++this.#serial) : step.args;
  }

  /** Whether the arguments fit the schema, and keep the user's fixed values. */
  accepts({ tool: name, args }: Step): boolean {
    const tool = this.tools.find((each) => each.name === name);
    return tool !== undefined && isValid(tool, args) && jsonEqual(args, { ...args, ...tool.fixed });
  }

  renamed({ tool, args, free = [] }: Step, serial: number): JsonObject {
    const validate = this.tools.find(({ name }) => name === tool)?.validate ?? (() => []);
    return free.reduce((before, at) => {
      const others = numbered(valueAt(before, ...at), serial).map((value) => replacedAt(before, at, value));
      return others.find((after) => validate(after).length <= validate(before).length) ?? before;
    }, args);
  }
}

function filled({ links }: Step, args: JsonObject, played: Played): JsonObject | undefined {
  let whole = args;
  for (const { at, from, pick, isArgument } of links) {
    const source = played.get(from);
    const value = source?.result && picked(pick, isArgument ? source.args : source.result);
    if (value === undefined) return undefined;
    whole = replacedAt(whole, at, value);
  }
  return whole;
}

/** With the number added or, for a pattern or a length, spelled into it. The end of an address stays as it is. */
function numbered(value: Json | undefined, serial: number): Json[] {
  if (typeof value === "number") return [value + serial];
  if (typeof value !== "string") return [];
  const [, scheme = "", start = "", end = ""] = /^(\w+:\/\/|\W*)([\w -]*)(.*)$/s.exec(value) ?? [];
  let rest = serial;
  const spelled = [...start].reverse().map((character) => {
    const [first, size] = /\d/.test(character) ? [48, 10] : /[A-Z]/.test(character) ? [65, 26] : [97, 26];
    if (!/[A-Za-z\d]/.test(character)) return character;
    const shifted = String.fromCharCode(first + ((character.charCodeAt(0) - first + rest) % size));
    rest = Math.floor(rest / size);
    return shifted;
  });
  const starts = [...(/^[a-z]+\d*$/.test(start) ? [start + serial] : []), spelled.reverse().join("")];
  return starts.map((each) => scheme + each + end);
}
