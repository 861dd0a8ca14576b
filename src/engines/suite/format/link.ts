import type { Reference, Template } from "../../../base/files/shape/template.js";
import { stringifyJson } from "../../../base/json/codec.js";
import { isObject, valueAt } from "../../../base/json/value.js";
import { closest, didYouMean } from "../../../base/text/suggest.js";
import { hasPlaceholders, type Test, templatesOf } from "../model.js";
import type { Draft } from "./test.js";

const ROOTS = ["vars", "env", "suite"];
const CURSOR = "nextCursor";

/** Ties each test to the earlier ones whose names it uses. Give it the tests in the order in which they run. */
export class Linker {
  readonly #stored = new Map<string, Test>();
  readonly #byWrittenId = new Map<string, Test[]>();
  readonly #byId = new Map<string, Test>();

  constructor(private readonly all: readonly Draft[]) {}

  link({ test, neededIds }: Draft): Test {
    const siblings = this.#byWrittenId.get(test.writtenId) ?? [];
    const twin = this.#byId.get(test.id) ?? (siblings[0]?.at === test.at ? undefined : siblings[0]);
    if (twin) {
      const [first, second] = twin.at === test.at ? [twin.case?.at, test.case?.at] : [twin.at, test.at.child("id")];
      second?.fail(
        `The id "${twin.at === test.at ? test.id : test.writtenId}" is already used on line ${first?.location.line}.`,
      );
    }
    if (neededIds.length > 0 || hasPlaceholders(test)) this.#tie(test, neededIds);
    if (isAboutPaging(test)) test.isOnePage = true;
    this.#byId.set(test.id, test);
    this.#byWrittenId.set(test.writtenId, siblings);
    siblings.push(test);
    if (test.storeAs) this.#stored.set(test.storeAs, test);
    return test;
  }

  #tie(test: Test, neededIds: string[]): void {
    for (const template of templatesOf(test)) {
      for (const reference of template.references) this.#resolve(reference, test, template === test.case);
    }
    const needed = neededIds.flatMap((id) => this.#byWrittenId.get(id) ?? this.#unknownId(id, test));
    test.needs = [...new Set([...test.inputs.values(), ...needed])];
  }

  #resolve({ name, steps: [key], at }: Reference, test: Test, isInCase: boolean): void {
    const source = this.#stored.get(name);
    if (source) {
      test.inputs = new Map(test.inputs).set(name, source);
      if (key === CURSOR) source.isOnePage = true;
    } else if (name === "case" && test.case && !isInCase) {
      const { written } = test.case;
      if (key === undefined || !isObject(written) || Object.hasOwn(written, key)) return;
      test.case.at.fail(
        `This case has no "${key}", which line ${at.location.line} uses.`,
        didYouMean(key, Object.keys(written), "It has"),
      );
    } else if (name === "case") {
      at.fail("case is known only in the act and assertions of a test with cases.");
    } else if (!ROOTS.includes(name)) {
      at.fail(`The name "${name}" is not known.`, this.#helpFor(name));
    }
  }

  #helpFor(name: string): string {
    const later = this.all.find(({ test }) => test.storeAs === name)?.test;
    if (later) return `"${later.id}" stores it, but does not run before this test.`;
    const nearest = closest(name, [...this.#stored.keys(), ...ROOTS]);
    if (nearest) return `Did you mean "${nearest}"?`;
    return "A name comes from an earlier storeAs, or is vars, env, suite or case. To send ${{ as it is, write $${{.";
  }

  #unknownId(id: string, test: Test): Test[] {
    const isLater = this.all.some((draft) => draft.test.writtenId === id);
    const help = isLater
      ? "A test can need only those above it."
      : didYouMean(id, [...this.#byWrittenId.keys()], "Earlier ids are");
    test.at.child("needs").fail(`No earlier test has the id "${id}".`, help);
    return [];
  }
}

function isAboutPaging({ act, assertions }: Test): boolean {
  if (!String(valueAt(act.written, "method")).endsWith("/list")) return false;
  return assertions.some(({ written }) =>
    [
      valueAt(written, "path"),
      valueAt(written, "value"),
      valueAt(written, "equals"),
      valueAt(written, "schema", "required"),
    ].some((part) => stringifyJson(part ?? null).includes(CURSOR)),
  );
}

/** For the parts that are filled in before any test has run. `suite` is always available. */
export function allowOnly(given: string[], template: Template<unknown> | undefined): void {
  const names = [...given, "suite"];
  for (const { name, at } of template?.references ?? []) {
    if (!names.includes(name))
      at.fail(`The name "${name}" is not known here.`, `These can be used here: ${names.join(", ")}.`);
  }
}
