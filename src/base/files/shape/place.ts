import { type Json, type Steps, someText } from "../../json/value.js";
import { type Location, Problem, type ProblemData } from "../../report/problem.js";
import { distinctBy } from "../../util/distinct.js";
import type { Document } from "../yaml/yaml.js";

const MOST_PROBLEMS = 20;

/** One pass over a document. It collects every error, so that the user can fix them all at once. */
export class Reading {
  readonly problems: ProblemData[] = [];
  /** Counts the values that could not be used, because they are invalid or not known yet. */
  unusable = 0;

  /** `isDeferred` identifies values that are known only later, and so cannot be validated in this pass. */
  constructor(
    readonly document: Document,
    private readonly isDeferred?: (text: string) => boolean,
  ) {}

  at(...steps: Steps): Place {
    return new Place(this).child(...steps);
  }

  /** Whether the value, or with `deep` a part of it, is not known yet. If so, it counts as a gap. */
  defers(value: Json, deep = false): boolean {
    const { isDeferred } = this;
    if (!isDeferred || !(deep || typeof value === "string") || !someText(value, isDeferred)) return false;
    this.unusable++;
    return true;
  }

  /** Throws the first mistake in the file, with the others attached. */
  finish(): void {
    const key = ({ location, message }: ProblemData): string => `${location?.line}:${location?.column} ${message}`;
    const distinct = distinctBy(this.problems, key);
    const [first, ...others] = distinct.sort((a, b) => (a.location?.line ?? 0) - (b.location?.line ?? 0));
    if (first)
      throw new Problem({ ...first, others: others.length > 0 ? others.slice(0, MOST_PROBLEMS - 1) : undefined });
  }
}

/** Where in a document a value is being read. */
export class Place {
  constructor(
    readonly reading: Reading,
    private readonly parent?: Place,
    private readonly step?: string | number,
  ) {}

  /** Computed lazily, since few values have an error. */
  get steps(): Steps {
    return this.parent && this.step !== undefined ? [...this.parent.steps, this.step] : [];
  }

  /** The value's name in a message: its key, or its position in a list. */
  get name(): string {
    const [parent, last] = [this.steps.at(-2), this.steps.at(-1)];
    if (last === undefined) return "The file";
    return typeof last === "number" ? `Item ${last + 1} of "${parent}"` : `"${last}"`;
  }

  get location(): Location {
    return this.reading.document.locate(this.steps);
  }

  get keyLocation(): Location {
    return this.reading.document.locate(this.steps, "key");
  }

  /** Whether this key only holds YAML anchors, or is marked as another tool's extension. */
  get holdsAnchors(): boolean {
    return /^(?:x-|\.|\$schema$)/.test(String(this.steps.at(-1))) || this.reading.document.isAliased(this.steps);
  }

  child(...steps: Steps): Place {
    let place: Place = this;
    for (const step of steps) place = place.into(step);
    return place;
  }

  into(step: string | number): Place {
    return new Place(this.reading, this, step);
  }

  /** Records an error. The return value is a dummy that is never used, since `finish` throws. */
  fail(message: string, help?: string, part: "key" | "value" = "value"): never {
    const { reading } = this;
    reading.unusable++;
    reading.problems.push({ code: "file", message, help, location: reading.document.locate(this.steps, part) });
    return undefined as never;
  }
}
