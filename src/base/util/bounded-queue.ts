/** Keeps the latest items whose sizes fit the capacity, and always the very last one. */
export class BoundedQueue<T> {
  #slots: ({ item: T; size: number } | undefined)[] = [];
  #first = 0;
  #size = 0;

  constructor(readonly capacity: number) {}

  push(item: T, size: number): void {
    this.#slots.push({ item, size });
    this.#size += size;
    while (this.#size > this.capacity && this.#first < this.#slots.length - 1) {
      this.#size -= this.#slots[this.#first]?.size ?? 0;
      this.#slots[this.#first++] = undefined;
    }
    // Shifting a long array for each item would take quadratic time.
    if (this.#first > this.#slots.length / 2) {
      this.#slots = this.#slots.slice(this.#first);
      this.#first = 0;
    }
  }

  /** The longest run at the end whose items all pass the test, oldest first. */
  lastWhile(test: (item: T) => boolean): T[] {
    const items: T[] = [];
    for (let index = this.#slots.length - 1; ; index--) {
      const slot = this.#slots[index];
      if (!slot || !test(slot.item)) return items.reverse();
      items.push(slot.item);
    }
  }
}
