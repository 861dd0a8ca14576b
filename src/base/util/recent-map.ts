/** A map that keeps at least its latest `capacity` entries, and at most twice as many. */
export class RecentMap<Key, Value> {
  /** Once this is set, a missing key may have been evicted. */
  hasForgotten = false;
  #young = new Map<Key, Value>();
  #old = new Map<Key, Value>();

  constructor(private readonly capacity: number) {}

  get(key: Key): Value | undefined {
    return this.#young.get(key) ?? this.#old.get(key);
  }

  set(key: Key, value: Value): void {
    this.#old.delete(key);
    if (this.#young.set(key, value).size < this.capacity) return;
    this.hasForgotten ||= this.#old.size > 0;
    this.#old = this.#young;
    this.#young = new Map();
  }

  delete(key: Key): void {
    if (!this.#young.delete(key)) this.#old.delete(key);
  }

  values(): Value[] {
    return [...this.#old.values(), ...this.#young.values()];
  }
}
