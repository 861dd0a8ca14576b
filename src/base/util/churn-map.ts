const FEWEST_DELETIONS = 1024;

/**
 * A Map for entries that come and go all the time, as open requests do. V8 rebuilds the table of a Map that has
 * grown old in the old generation, where each discarded table keeps its entries from being collected. That took a
 * third of a call's time, so this one moves to a new Map before it grows old.
 */
export class ChurnMap<Key, Value> {
  #map = new Map<Key, Value>();
  #deletions = 0;

  get size(): number {
    return this.#map.size;
  }

  get(key: Key): Value | undefined {
    return this.#map.get(key);
  }

  has(key: Key): boolean {
    return this.#map.has(key);
  }

  set(key: Key, value: Value): this {
    this.#map.set(key, value);
    return this;
  }

  delete(key: Key): boolean {
    if (!this.#map.delete(key)) return false;
    if (++this.#deletions > FEWEST_DELETIONS + this.#map.size) {
      this.#map = new Map(this.#map);
      this.#deletions = 0;
    }
    return true;
  }

  /** A copy, so that entries may be deleted on the way. */
  values(): Value[] {
    return [...this.#map.values()];
  }
}
