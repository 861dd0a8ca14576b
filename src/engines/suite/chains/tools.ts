import { type JsonObject, objectAt, textAt, valueAt } from "../../../base/json/value.js";
import { compileValidator, SchemaError, type Validator } from "../../../base/schema/validate.js";
import type { Limits } from "../../../base/util/limits.js";
import { isIdWord, isNameWord, ROLES, type Role, readToolName, splitName } from "./names.js";
import { type Plausible, plausibleArguments, type Slot } from "./plausible.js";

/** An allowed tool, with what its name and its schema suggest. */
export interface Tool {
  name: string;
  definition: JsonObject;
  inputSchema: JsonObject;
  /** The parameters that the user gave real values for. */
  fixed: JsonObject;
  validate: Validator;
  role: Role;
  noun?: string;
  nouns: string[];
  /** The required arguments alone, then with the optional ones that refer to nothing. */
  samples: Plausible[];
  /** Those of optional parameters too. */
  slots: Slot[];
  /** Whether a parameter seems to name something that must exist. */
  refers(name: string): boolean;
}

/** In the order of their roles. A tool for which no arguments can be made is left out. */
export async function readTools(
  definitions: JsonObject[],
  limits: Limits,
  fixedOf: (name: string) => JsonObject = () => ({}),
): Promise<Tool[]> {
  const named = definitions.map((definition) => {
    const name = textAt(definition, "name") ?? "";
    return { name, definition, ...readToolName(name, definition) };
  });
  const tools: Tool[] = [];
  for (const tool of named) {
    const inputSchema = objectAt(tool.definition, "inputSchema") ?? { type: "object" };
    const validate = await compileValidator(inputSchema, limits).catch((error: unknown) => {
      if (!(error instanceof SchemaError)) throw error;
    });
    if (!validate) continue;
    const fixed = fixedOf(tool.name);
    const sample = (wants: Parameters<typeof plausibleArguments>[1]): Plausible[] => {
      const made = plausibleArguments(inputSchema, wants);
      const slots = made?.slots.filter(({ at }) => valueAt(fixed, at[0] ?? "") === undefined) ?? [];
      return made ? [{ args: { ...made.args, ...fixed }, slots }] : [];
    };
    const [least] = sample(() => false);
    if (!least) continue;
    const others = named.filter((other) => other !== tool);
    const hasId = least.slots.some(({ name }) => isIdWord(splitName(name).field));
    const mayRefer = (name: string): boolean => {
      const { noun, field } = splitName(name);
      const isMade = (thing?: string): boolean => others.some(({ role, noun }) => role === "create" && noun === thing);
      const isListed = others.some((other) => other.role === "read" && other.noun === noun);
      // What a tool creates, it may let the caller name.
      if (tool.role === "create" && (noun ?? tool.noun) === tool.noun) return noun ? isMade(noun) : field === "id";
      if (noun === undefined) return isIdWord(field) || (isNameWord(field) && !hasId && tool.nouns.some(isMade));
      return isIdWord(field) || isMade(noun) || isListed;
    };
    const known = new Map<string, boolean>();
    const refers = (name: string): boolean => {
      if (!known.has(name)) known.set(name, mayRefer(name));
      return known.get(name) as boolean;
    };
    const more = sample((name, schema) => !refers(name) && (valueAt(schema, "default") ?? null) === null);
    const slots = sample(() => true)[0]?.slots ?? least.slots;
    tools.push({ ...tool, inputSchema, fixed, validate, samples: [least, ...more], slots, refers });
  }
  return tools.sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
}

/** The required parameters that seem to name something that must exist. */
export function referencesOf({ samples, refers }: Tool): Slot[] {
  return samples[0]?.slots.filter(({ name }) => refers(name)) ?? [];
}
