import { lookUp, PlaceholderError } from "../../../base/files/shape/placeholders.js";
import { jsonInside } from "../../../base/json/leaves.js";
import { isObject, type Json, type JsonObject, listAt, type Steps, textAt, valueAt } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import { didYouMean } from "../../../base/text/suggest.js";

/** A value, and where in the result of which command it stood. */
export interface Held {
  value: Json;
  line?: number;
  steps: Steps;
}

const TEXTS: Steps[] = [
  ["content", 0, "text"],
  ["contents", 0, "text"],
  ["messages", 0, "content", "text"],
];

/** `$last`, and what `set` has kept. A result is held as its data, and then as its outer layers. */
export class Variables {
  readonly #byName = new Map<string, Held[]>([["last", []]]);

  get names(): string[] {
    return [...this.#byName.keys()];
  }

  setLast(line: number, result?: JsonObject): void {
    this.#byName.set("last", result ? layersOf(result).map((layer) => ({ ...layer, line })) : []);
  }

  set(name: string, layers: Held[]): void {
    if (name === "last" || !/^[A-Za-z_]\w*$/.test(name))
      throw usageProblem(`A variable cannot be named "${name}".`, "Use letters, digits and _, and not last.");
    this.#byName.set(name, layers);
  }

  /** For a variable whose new value could not be had. */
  empty(name: string): void {
    this.#byName.set(name, []);
  }

  knows(reference: string): boolean {
    return this.#byName.has(partsOf(reference).name);
  }

  /** What `$name.path` finds in each layer that has it. */
  find(reference: string): [Held, ...Held[]] {
    const { name, steps } = partsOf(reference);
    const layers = this.#byName.get(name);
    if (!layers) {
      const help = `${didYouMean(name, this.names, "The variables are")} To send it as it is, put it in single quotes.`;
      throw usageProblem(`There is no variable $${name}.`, help);
    }
    let failure: PlaceholderError | undefined;
    const [first, ...others] = layers.flatMap((layer) => {
      try {
        const value = lookUp({ source: reference, name, steps: steps.map(String) }, layer.value);
        return { ...layer, value, steps: [...layer.steps, ...steps] };
      } catch (error) {
        if (!(error instanceof PlaceholderError)) throw error;
        failure ??= error;
        return [];
      }
    });
    if (first) return [first, ...others];
    const why = name === "last" ? "there is no last result" : "the line that set it failed";
    throw usageProblem(failure?.message ?? `${reference} has no value: ${why}.`, failure?.help);
  }
}

function partsOf(reference: string): { name: string; steps: Steps } {
  const [name = "", ...steps] = reference.replace(/^\$\{?|\}$/g, "").match(/\[\d+\]|[^.[]+/g) ?? [];
  return { name, steps: steps.map((step) => (step.startsWith("[") ? Number(step.slice(1, -1)) : step)) };
}

/** Python's SDKs wrap whatever is not an object in `result`. */
function layersOf(result: JsonObject): Held[] {
  const { structuredContent } = result;
  const isWrapped = isObject(structuredContent) && Object.keys(structuredContent).join() === "result";
  const blocks = listAt(result, "content").keys();
  const jsonTexts = [...blocks]
    .map((index) => ["content", index, "text"])
    .filter((steps) => jsonInside(textAt(result, ...steps)));
  const places = [
    ...(isWrapped ? [["structuredContent", "result"]] : []),
    ["structuredContent"],
    ...jsonTexts,
    ...TEXTS,
    [],
  ];
  return places.flatMap((steps) => {
    const value = valueAt(result, ...steps);
    return value === undefined ? [] : { value, steps };
  });
}
