import { jsonEqual } from "../../../base/json/equal.js";
import type { JsonObject } from "../../../base/json/value.js";
import { replacedAt } from "../../../base/json/value.js";
import { needsOf, picked, placeholderOf, type Step } from "./step.js";
import type { Given } from "./survey.js";

/** A step as a suite has it. */
export interface Line {
  id: string;
  step: Step;
  /** With the values that are taken from other steps' arguments, but with stand-ins for those from results. */
  args: JsonObject;
  storeAs?: string;
  /** The ids of the lines that it depends on. */
  needs: string[];
  /** Puts the placeholders into the arguments, once these have been escaped or masked. */
  withPlaceholders(args: JsonObject): JsonObject;
}

/** `named` may give a step other names, so that it can share a server with other scenarios. */
export function scriptOf(
  steps: { id: string; step: Step }[],
  given: Given[] = [],
  named = (step: Step): JsonObject => step.args,
): Line[] {
  const byKey = new Map<string, Line>();
  return steps.map(({ id, step }) => {
    const earlier = byKey.get(step.key);
    let args = earlier && jsonEqual(earlier.step.args, step.args) ? earlier.args : named(step);
    const placeholders: [Step["links"][number]["at"], string][] = [];
    for (const { at, from, pick, isArgument } of step.links) {
      const line = byKey.get(from);
      if (isArgument) {
        args = replacedAt(args, at, picked(pick, (line ?? given.find(({ key }) => key === from))?.args) ?? null);
        continue;
      }
      if (line) line.storeAs = line.id.replace(/\W/g, "_");
      placeholders.push([at, placeholderOf(line?.storeAs ?? from, pick)]);
    }
    const line: Line = {
      id,
      step,
      args,
      needs: needsOf(step).flatMap((key) => byKey.get(key)?.id ?? []),
      withPlaceholders: (written) => placeholders.reduce((all, [at, text]) => replacedAt(all, at, text), written),
    };
    byKey.set(step.key, line);
    return line;
  });
}
