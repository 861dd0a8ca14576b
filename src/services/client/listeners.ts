type Listener<T> = (value: T) => void;

export class Listeners<T> {
  // Not a Set: each test adds and removes its own listeners, and a Set's discarded tables would keep them alive.
  #listeners: readonly Listener<T>[] = [];

  /** Returns the function that removes the listener again. */
  add(listener: Listener<T>): () => void {
    if (!this.#listeners.includes(listener)) this.#listeners = this.#listeners.concat(listener);
    return () => {
      this.#listeners = this.#listeners.filter((each) => each !== listener);
    };
  }

  emit(value: T): void {
    const listeners = this.#listeners;
    // One listener may remove another.
    for (const each of listeners) if (listeners === this.#listeners || this.#listeners.includes(each)) each(value);
  }
}
