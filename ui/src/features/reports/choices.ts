import { isObject } from "../../../../src/base/json/value.js";
import { useStore } from "../../state/store.js";
import { stored } from "../../state/stored.js";

/** What a form holds, kept through a reload of this tab. A stored value counts only if it has its default's type. */
export function useChoices<T extends Record<string, string | boolean>>(
  name: string,
  defaults: T,
): [T, (changed: Partial<T>) => void] {
  const store = stored(`mcpwb:choices:${name}`, (value) => (isObject(value) ? value : {}), "session");
  const kept = Object.entries(useStore(store)).filter(([key, value]) => typeof value === typeof defaults[key]);
  return [{ ...defaults, ...Object.fromEntries(kept) }, (changed) => store.update((all) => ({ ...all, ...changed }))];
}

/** A field for a whole number. Left empty it gives none, and anything else that is no such number is a fault. */
export function wholeNumberIn(text: string): { value?: number; isFaulty: boolean } {
  const isNumber = /^[1-9]\d{0,8}$/.test(text.trim());
  return { value: isNumber ? Number(text) : undefined, isFaulty: !isNumber && text.trim() !== "" };
}
