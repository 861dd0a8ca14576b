import { useSyncExternalStore } from "react";
import { Listeners } from "../../../src/services/client/listeners.js";

/** A value that lives outside any component, and that components can follow with `useStore`. */
export class Store<T> {
  readonly #changes = new Listeners<void>();
  #value: T;

  constructor(initial: T) {
    this.#value = initial;
  }

  readonly get = (): T => this.#value;

  readonly set = (value: T): void => {
    if (Object.is(value, this.#value)) return;
    this.#value = value;
    this.#changes.emit();
  };

  readonly update = (change: (value: T) => T): void => this.set(change(this.#value));

  readonly subscribe = (listener: () => void): (() => void) => this.#changes.add(listener);
}

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.get);
}
