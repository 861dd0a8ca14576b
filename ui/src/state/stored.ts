import { parseJsonAsTyped, stringifyJson } from "../../../src/base/json/codec.js";
import type { Json } from "../../../src/base/json/value.js";
import { Store } from "./store.js";

/** `local` lasts and is shared by all tabs. `session` is one tab's, and ends with it. */
export type StorageArea = "local" | "session";

/** Turns whatever is stored, perhaps by another version or program, into a usable value. */
export type Reader<T> = (stored: Json | undefined) => T;

const stores = new Map<string, unknown>();

/** A store that survives a reload, as JSON. The same key always gives the same store. */
export function stored<T>(key: string, read: Reader<T>, area: StorageArea = "local"): Store<T> {
  const known = stores.get(`${area} ${key}`) as Store<T> | undefined;
  if (known) return known;
  const load = (): T => {
    const text = readItem(key, area);
    return read(text === undefined ? undefined : parseStored(text));
  };
  const store = new Store(load());
  let isLoading = false;
  store.subscribe(() => isLoading || writeItem(key, store.get(), area));
  addEventListener("storage", (event) => {
    if (area !== "local" || event.key !== key) return;
    isLoading = true;
    store.set(load());
    isLoading = false;
  });
  stores.set(`${area} ${key}`, store);
  return store;
}

export function oneOf<T extends Json | undefined>(choices: readonly T[], fallback: T): Reader<T> {
  return (value) => choices.find((choice) => choice === value) ?? fallback;
}

export const asText: Reader<string> = (value) => (typeof value === "string" ? value : "");

/** Another program may have stored plain text. */
function parseStored(text: string): Json {
  try {
    return parseJsonAsTyped(text);
  } catch {
    return text;
  }
}

// Storage may be full or forbidden. The app then works on without it.

function readItem(key: string, area: StorageArea): string | undefined {
  try {
    return window[`${area}Storage`].getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

function writeItem(key: string, value: unknown, area: StorageArea): void {
  try {
    if (value === undefined) window[`${area}Storage`].removeItem(key);
    else window[`${area}Storage`].setItem(key, stringifyJson(value));
  } catch {}
}
