import {
  lookUp,
  type Placeholder,
  PlaceholderError,
  splitPlaceholders,
} from "../../../base/files/shape/placeholders.js";
import { jsonEqual } from "../../../base/json/equal.js";
import { type Json, type JsonObject, type Steps, valueAt } from "../../../base/json/value.js";

/** An argument that comes from an earlier step. */
export interface Link {
  at: Steps;
  /** The key of that step. */
  from: string;
  /** What follows the name in a placeholder, such as `.structuredContent.id`. */
  pick: string;
  /** It is taken from what that step sent, and not from its result. */
  isArgument?: boolean;
}

/** One call of a scenario. It holds no id, so it can be made again on a server in any state. */
export interface Step {
  key: string;
  tool: string;
  /** Where there is a link, the value is only a stand-in. */
  args: JsonObject;
  links: Link[];
  /** Keys of steps that must come first, though nothing is taken from them. */
  after?: string[];
  /** Where any other value would do as well, should the server want a new name each time. */
  free?: Steps[];
}

export function needsOf({ links, after = [] }: Step): string[] {
  return [...new Set([...links.map(({ from }) => from), ...after])];
}

export function isSamePlace(a: Steps, b: Steps): boolean {
  return a.length === b.length && a.every((step, index) => step === b[index]);
}

export function linkAt(links: Link[], at: Steps): Link | undefined {
  return links.find((link) => isSamePlace(link.at, at));
}

/** All the steps that must come before these, in an order that works. */
export function preludeOf(steps: Step[], known: ReadonlyMap<string, Step>): Step[] {
  const seen = new Set<string>();
  const visit = (key: string): Step[] => {
    const step = seen.has(key) ? undefined : known.get(key);
    seen.add(key);
    return step ? [...needsOf(step).flatMap(visit), step] : [];
  };
  return steps.flatMap(needsOf).flatMap(visit);
}

/** The same steps under other keys, so that they create things of their own. */
export function rekeyed(steps: Step[], suffix: string): Step[] {
  const own = (key: string): string => (steps.some((step) => step.key === key) ? key + suffix : key);
  return steps.map((step) => ({
    ...step,
    key: own(step.key),
    links: step.links.map((link) => ({ ...link, from: own(link.from) })),
    after: step.after?.map(own),
  }));
}

/** The step with other arguments. A value that changes is no longer linked, nor free. */
export function withArguments<T extends Step>(step: T, args: JsonObject): T {
  const isKept = (at: Steps): boolean => jsonEqual(valueAt(args, ...at) ?? null, valueAt(step.args, ...at) ?? null);
  return { ...step, args, links: step.links.filter(({ at }) => isKept(at)), free: step.free?.filter(isKept) };
}

export function placeholderOf(name: string, pick: string): string {
  return `\${{ ${name}${pick} }}`;
}

/** The value that a suite's placeholder would give, if there is one. */
export function picked(pick: string, root: Json | undefined): Json | undefined {
  try {
    const [placeholder, ...others] = splitPlaceholders(placeholderOf("result", pick));
    return root === undefined || others.length > 0
      ? undefined
      : (lookUp(placeholder as Placeholder, root) ?? undefined);
  } catch (error) {
    if (error instanceof PlaceholderError) return undefined;
    throw error;
  }
}
