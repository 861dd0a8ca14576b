import {
  CORE_SCHEMA,
  floatCoreTag,
  intCoreTag,
  mapTag,
  mergeTag,
  NOT_RESOLVED,
  type ScalarTagDefinition,
} from "js-yaml";
import { ExactNumber, isJsonNumber, numberAsTyped } from "../../json/exact-number.js";

/** Keeps every digit. JSON has no infinity, so `.inf` and `.nan` stay text. */
function exact(tag: ScalarTagDefinition<number>): ScalarTagDefinition {
  return {
    ...tag,
    identify: (value) => tag.identify(value instanceof ExactNumber ? numberLike(value) : value),
    represent: (value) => (value instanceof ExactNumber ? value.text : tag.represent(value)),
    resolve(source, isExplicit, tagName) {
      const value = tag.resolve(source, isExplicit, tagName);
      if (value === NOT_RESOLVED) return value;
      if (isJsonNumber(source)) return numberAsTyped(source);
      if (/^\+?(?:\d+|0x[\da-f]+|0o[0-7]+)$/i.test(source))
        return numberAsTyped(BigInt(source.replace("+", "")).toString());
      return Number.isFinite(value) ? value : NOT_RESOLVED;
    },
  };
}

function numberLike({ text }: ExactNumber): number {
  return /^-?\d+$/.test(text) ? 1 : 0.5;
}

const keyOf = (key: unknown): unknown => (key instanceof ExactNumber ? key.text : key);

export const YAML_SCHEMA = CORE_SCHEMA.withTags(mergeTag, exact(intCoreTag), exact(floatCoreTag), {
  ...mapTag,
  addPair: (map: Record<string, unknown>, key: unknown, value: unknown) => mapTag.addPair(map, keyOf(key), value),
  has: (map: Record<string, unknown>, key: unknown) => mapTag.has(map, keyOf(key)),
});
