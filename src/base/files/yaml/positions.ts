import type { Steps } from "../../json/value.js";

/** A node's index in document order. The first node is the root. */
export type YamlNode = number;

export interface Found {
  value: YamlNode;
  key?: YamlNode;
  /** False if only an ancestor was found. */
  isExact: boolean;
}

export const KIND = { scalar: 0, plain: 1, sequence: 2, mapping: 3, alias: 4 } as const;
type Kind = (typeof KIND)[keyof typeof KIND];

// The fields stored per node. AFTER is the first node that is not inside it. An alias's START is its anchor.
const [KIND_OF, START, END, AFTER, FIELDS] = [0, 1, 2, 3, 4];

/** Where each value of a YAML text stands. It is kept in one flat array, since a large suite has a million values. */
export class YamlPositions {
  #count = 0;
  #fields = new Int32Array(256 * FIELDS);
  /** Keys whose parsed name differs from their source text. */
  readonly #names = new Map<YamlNode, string>();
  readonly #aliased = new Set<YamlNode>();
  readonly #longLists = new Map<YamlNode, YamlNode[]>();

  constructor(private readonly source: string) {}

  /** Nodes are added in the order of the text. A collection holds all that come until it is closed. */
  add(kind: Kind, start: number, end: number = this.source.length): YamlNode {
    const at = this.#count * FIELDS;
    if (at === this.#fields.length) {
      const known = this.#fields;
      this.#fields = new Int32Array(2 * at);
      this.#fields.set(known);
    }
    this.#fields[at + KIND_OF] = kind;
    this.#fields[at + START] = start;
    this.#fields[at + END] = end;
    this.#fields[at + AFTER] = this.#count + 1;
    return this.#count++;
  }

  close(collection: YamlNode): void {
    this.#fields[collection * FIELDS + AFTER] = this.#count;
  }

  addAlias(anchor: YamlNode): void {
    this.#aliased.add(anchor);
    this.add(KIND.alias, anchor);
  }

  name(key: YamlNode, name: string): void {
    this.#names.set(key, name);
  }

  get isEmpty(): boolean {
    return this.#count === 0;
  }

  start(node: YamlNode): number {
    return this.#field(node, START);
  }

  end(node: YamlNode): number {
    return this.#field(node, END);
  }

  /** The value as written, if it is a scalar without quotes. */
  plainText(node: YamlNode): string | undefined {
    return this.#field(node, KIND_OF) === KIND.plain ? this.source.slice(this.start(node), this.end(node)) : undefined;
  }

  /** Whether an alias refers to it or to a part of it. */
  isAliased(node: YamlNode): boolean {
    return this.#aliased.has(node) || this.#children(node).some((child) => this.isAliased(child));
  }

  find(steps: Steps): Found {
    let found: Found = { value: 0, isExact: !this.isEmpty };
    for (const step of steps) {
      const isItem = typeof step === "number" && this.#field(found.value, KIND_OF) === KIND.sequence;
      const item = isItem ? this.#children(found.value)[step] : undefined;
      const next = item === undefined ? this.#findKey(found.value, String(step)) : { value: item, isExact: true };
      if (!next) return { value: found.value, key: found.key, isExact: false };
      found = next;
    }
    return found;
  }

  #findKey(mapping: YamlNode, name: string): Found | undefined {
    if (this.#field(mapping, KIND_OF) !== KIND.mapping) return undefined;
    const children = this.#children(mapping);
    let merged: YamlNode[] = [];
    for (let index = 0; index + 1 < children.length; index += 2) {
      const key = children[index] as YamlNode;
      const value = children[index + 1] as YamlNode;
      const written = this.#names.get(key) ?? this.plainText(key);
      if (written === name) return { key, value, isExact: true };
      if (written === "<<") merged = this.#field(value, KIND_OF) === KIND.mapping ? [value] : this.#children(value);
    }
    return merged.map((source) => this.#findKey(source, name)).find(Boolean);
  }

  /** A sequence's items, or a mapping's keys and values alternately. Aliases are resolved. */
  #children(node: YamlNode): YamlNode[] {
    const known = this.#longLists.get(node);
    if (known) return known;
    const children: YamlNode[] = [];
    for (let child = node + 1; child < this.#field(node, AFTER); child = this.#field(child, AFTER))
      children.push(this.#field(child, KIND_OF) === KIND.alias ? this.start(child) : child);
    if (children.length > 32) this.#longLists.set(node, children);
    return children;
  }

  #field(node: YamlNode, field: number): number {
    return this.#fields[node * FIELDS + field] ?? 0;
  }
}
