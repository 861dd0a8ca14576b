// A server that was reviewed once can turn on its users with a rewording, which breaks no caller.
import { toPointer } from "../../base/json/steps.js";
import type { Json, Steps } from "../../base/json/value.js";
import type { Contract } from "../contract/contract.js";
import { invisibleText } from "../lint/checks/invisible.js";
import { hiddenInstructions } from "../lint/safety/instructions.js";
import { steeringFinder } from "../lint/safety/steering.js";
import { eachText, type Finder, maskedMatches } from "../lint/safety/text.js";
import type { Change } from "./change.js";

/** Applies lint's safety rules to the text that a new contract brings in. */
export class NewText {
  readonly #find: Finder;

  constructor(
    { serverName, tools, prompts = [] }: Contract,
    private readonly mask = (text: string): string => text,
  ) {
    const ownNames = [...tools, ...prompts].map(({ name }) => String(name));
    const steering = steeringFinder(serverName ?? "", ownNames, []);
    const known = new Map<string, ReturnType<Finder>>();
    this.#find = (text) =>
      known.get(text) ?? known.set(text, [...hiddenInstructions(text), ...steering(text)]).get(text) ?? [];
  }

  /** `changes` with a warning for each such text, in place of the notes that would call it safe. */
  review(
    changes: Change[],
    before: Json | undefined,
    after: Json | undefined,
    owner: string,
    at: Steps = [],
  ): Change[] {
    const oldTexts = new Set<string>();
    eachText(before, at, (text) => oldTexts.add(text));
    let oldFaults: Set<string> | undefined;
    const warnings: Change[] = [];
    const texts: string[] = [];
    eachText(after, at, (text, steps) => {
      for (const fault of oldTexts.has(text) ? [] : this.#faultsOf(text)) {
        oldFaults ??= new Set([...oldTexts].flatMap((old) => this.#faultsOf(old)));
        if (oldFaults.has(fault)) continue;
        const message = `New text in ${owner} ${fault}`;
        warnings.push({ rule: "suspicious-text", message, pointer: toPointer(steps) });
        texts.push(text);
      }
    });
    const isReplaced = ({ rule, wording, pointer }: Change): boolean =>
      rule === "wording-changed"
        ? texts.some((text) => wording?.[1].includes(text))
        : (rule === "added" || rule === "property-added" || rule === "detail-changed") &&
          warnings.some((warning) => `${warning.pointer}/`.startsWith(`${pointer ?? ""}/`));
    return [...changes.filter((change) => !isReplaced(change)), ...warnings];
  }

  #faultsOf(text: string): string[] {
    return [
      ...maskedMatches(text, this.#find, this.mask).map(
        ({ what, quote }) => `says ${JSON.stringify(quote)}, which ${what}.`,
      ),
      ...invisibleText(text, []).map(({ detail }) =>
        detail.replace(/^It has/, "has the invisible").replace(/^It /, ""),
      ),
    ];
  }
}
