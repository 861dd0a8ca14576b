import { entriesOf, isNumber, isObject, type Json, type Steps, valueAt } from "../../../base/json/value.js";
import { Problem, type ProblemCode } from "../../../base/report/problem.js";
import { expectedGot } from "../../../base/schema/model/violation.js";
import type { Entry, SearchOptions } from "./search.js";

/** Reads the fields of one entry, and gives each error its location in the file. */
export class EntryReader {
  readonly warnings = new Set<string>();

  constructor(
    readonly entry: Entry,
    readonly options: SearchOptions,
  ) {}

  /** A null counts as absent. */
  value(...steps: Steps): Json | undefined {
    return valueAt(this.entry.value, ...steps) ?? undefined;
  }

  /** Numbers and booleans are taken as they were written. */
  text(...steps: Steps): string {
    const value = this.value(...steps) ?? null;
    if (typeof value === "string" || typeof value === "boolean" || isNumber(value)) return String(value);
    throw this.mismatch(steps, "a string");
  }

  indexes(...steps: Steps): number[] {
    const list = this.value(...steps) ?? [];
    if (!Array.isArray(list)) throw this.mismatch(steps, "an array");
    return [...list.keys()];
  }

  /** The keys of an object that have a value other than null. */
  keys(...steps: Steps): string[] {
    const object = this.value(...steps) ?? {};
    if (!isObject(object)) throw this.mismatch(steps, "an object");
    return entriesOf(object).flatMap(([key, value]) => (value === null ? [] : [key]));
  }

  /** A variable of our own environment. */
  variable(name: string): string | undefined {
    const value = this.options.env[name];
    return typeof value === "string" ? value : undefined;
  }

  /** `predicate` continues the sentence "The server …". */
  warn(predicate: string): void {
    this.warnings.add(`The server "${this.entry.name}" ${predicate}`);
  }

  problem(code: ProblemCode, steps: Steps, predicate: string, help?: string): Problem {
    const location = this.entry.file.locate([...this.entry.steps, ...steps]);
    return new Problem({ code, message: `The server "${this.entry.name}" ${predicate}`, help, location });
  }

  mismatch(steps: Steps, expected: string): Problem {
    const what = steps.length > 0 ? `"${steps.join(".")}"` : "entry";
    return this.problem("file", steps, `has a bad ${what}: ${expectedGot(expected, this.value(...steps) ?? null)}.`);
  }
}
