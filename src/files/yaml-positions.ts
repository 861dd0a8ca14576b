import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE, YAMLException } from "js-yaml";
import type { Steps } from "../json/value.js";

/** A value's number, in the order of the text. The first is the document's own. */
export type YamlNode = number;

export interface Found {
  value: YamlNode;
  key?: YamlNode;
  /** False if only an ancestor was found. */
  isExact: boolean;
}

const KIND = { scalar: 0, plain: 1, sequence: 2, mapping: 3, alias: 4 };
// A few lines of aliases can stand for billions of values.
const MOST_EXTRA_VALUES = 5_000_000;

/** A collection whose end has not come yet. */
interface Open {
  node: YamlNode;
  children: number;
  lastChild: YamlNode;
  /** How many values it stands for, with its aliases written out. */
  size: number;
}

/** Where each value of a YAML text stands. It is kept in flat arrays, since a large suite has a million values. */
export class YamlPositions {
  #count = 0;
  readonly #kinds: Uint8Array;
  /** For an alias, the node that it repeats. */
  readonly #starts: Int32Array;
  readonly #ends: Int32Array;
  /** The first node that is not inside it. */
  readonly #afters: Int32Array;
  /** The keys that are not spelled as they are written. */
  readonly #names = new Map<YamlNode, string>();
  readonly #aliased = new Set<YamlNode>();
  readonly #longLists = new Map<YamlNode, YamlNode[]>();

  /** Refuses aliases that loop or explode. */
  constructor(
    events: Event[],
    private readonly source: string,
  ) {
    this.#kinds = new Uint8Array(events.length);
    this.#starts = new Int32Array(events.length);
    this.#ends = new Int32Array(events.length);
    this.#afters = new Int32Array(events.length);
    this.#read(events);
  }

  get isEmpty(): boolean {
    return this.#count === 0;
  }

  start(node: YamlNode): number {
    return this.#starts[node] ?? 0;
  }

  end(node: YamlNode): number {
    return this.#ends[node] ?? 0;
  }

  /** The value as written, if it is a scalar without quotes. */
  plainText(node: YamlNode): string | undefined {
    return this.#kinds[node] === KIND.plain ? this.source.slice(this.start(node), this.end(node)) : undefined;
  }

  /** Whether an alias repeats it or a part of it. */
  isAliased(node: YamlNode): boolean {
    return this.#aliased.has(node) || this.#children(node).some((child) => this.isAliased(child));
  }

  find(steps: Steps): Found {
    let found: Found = { value: 0, isExact: !this.isEmpty };
    for (const step of steps) {
      const isItem = typeof step === "number" && this.#kinds[found.value] === KIND.sequence;
      const item = isItem ? this.#children(found.value)[step] : undefined;
      const next = item === undefined ? this.#findKey(found.value, String(step)) : { value: item, isExact: true };
      if (!next) return { value: found.value, key: found.key, isExact: false };
      found = next;
    }
    return found;
  }

  #findKey(mapping: YamlNode, name: string): Found | undefined {
    if (this.#kinds[mapping] !== KIND.mapping) return undefined;
    const children = this.#children(mapping);
    let merged: YamlNode[] = [];
    for (let index = 0; index + 1 < children.length; index += 2) {
      const key = children[index] as YamlNode;
      const value = children[index + 1] as YamlNode;
      const written = this.#names.get(key) ?? this.plainText(key);
      if (written === name) return { key, value, isExact: true };
      if (written === "<<") merged = this.#kinds[value] === KIND.mapping ? [value] : this.#children(value);
    }
    return merged.map((source) => this.#findKey(source, name)).find(Boolean);
  }

  /** A sequence's items, or a mapping's keys and values in turn. An alias gives way to what it repeats. */
  #children(node: YamlNode): YamlNode[] {
    const known = this.#longLists.get(node);
    if (known) return known;
    const children: YamlNode[] = [];
    for (let child = node + 1; child < (this.#afters[node] ?? 0); child = this.#afters[child] as YamlNode)
      children.push(this.#kinds[child] === KIND.alias ? this.start(child) : child);
    if (children.length > 32) this.#longLists.set(node, children);
    return children;
  }

  #read(events: Event[]): void {
    const { source } = this;
    const top: Open = { node: -1, children: 0, lastChild: -1, size: 0 };
    const outer: Open[] = [];
    const anchors = new Map<string, { node: YamlNode; size: number }>();
    let parent = top;
    for (const event of events) {
      if (event.type === EVENT_ID.DOCUMENT) continue;
      if (event.type === EVENT_ID.POP) {
        if (parent === top) continue;
        const { node, size } = parent;
        this.#afters[node] = this.#count;
        parent = outer.pop() ?? top;
        parent.size += size;
      } else if (event.type === EVENT_ID.ALIAS) {
        const anchor = anchors.get(source.slice(event.anchorStart, event.anchorEnd));
        if (!anchor) continue;
        if (this.#afters[anchor.node] === 0)
          YAMLException.throwAt(source, event.anchorStart, "an alias refers to what contains it");
        this.#aliased.add(anchor.node);
        this.#addLeaf(parent, KIND.alias, anchor.node, 0, anchor.size);
        parent.lastChild = anchor.node;
        if (parent.size > events.length + MOST_EXTRA_VALUES)
          YAMLException.throwAt(source, event.anchorStart, "the aliases stand for too many values");
      } else {
        const isKey = this.#kinds[parent.node] === KIND.mapping && parent.children % 2 === 0;
        const node = this.#count;
        if (event.type === EVENT_ID.SCALAR) {
          this.#addScalar(event, parent, isKey);
        } else {
          if (isKey) YAMLException.throwAt(source, event.start, "a list or a mapping is used as a key");
          this.#add(parent, event.type === EVENT_ID.MAPPING ? KIND.mapping : KIND.sequence, event.start, source.length);
          outer.push(parent);
          parent = { node, children: 0, lastChild: node, size: 1 };
        }
        if (event.anchorStart >= 0)
          anchors.set(
            source.slice(event.anchorStart, event.anchorEnd),
            parent.node === node ? parent : { node, size: 1 },
          );
      }
    }
  }

  #addScalar(event: Extract<Event, { valueStart: number }>, parent: Open, isKey: boolean): void {
    const isEmpty = event.valueStart < 0;
    const isPlain = event.style === SCALAR_STYLE.PLAIN && !isEmpty;
    if (isKey && !(isPlain && event.fast)) this.#names.set(this.#count, getScalarValue(this.source, event));
    // An empty value has no place of its own, so it borrows its key's.
    const start = isEmpty ? this.start(parent.lastChild) : event.valueStart;
    const end = isEmpty ? this.end(parent.lastChild) : event.valueEnd;
    this.#addLeaf(parent, isPlain ? KIND.plain : KIND.scalar, start, end, 1);
  }

  #addLeaf(parent: Open, kind: number, start: number, end: number, size: number): void {
    this.#add(parent, kind, start, end);
    this.#afters[this.#count - 1] = this.#count;
    parent.size += size;
  }

  #add(parent: Open, kind: number, start: number, end: number): void {
    const node = this.#count++;
    this.#kinds[node] = kind;
    this.#starts[node] = start;
    this.#ends[node] = end;
    parent.children++;
    parent.lastChild = node;
  }
}
