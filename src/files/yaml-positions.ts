import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE, YAMLException } from "js-yaml";
import type { Steps } from "../json/value.js";

/** Where one value stands in the text. */
export interface YamlNode {
  start: number;
  end: number;
  /** The value as written, if it is a scalar without quotes. */
  plainText?: string;
  /** Whether an alias repeats it. */
  isAliased?: boolean;
  /** A sequence's items, or a mapping's keys and values in turn. */
  children?: YamlNode[];
  isMapping?: boolean;
  /** A scalar's text, when it is a mapping's key. */
  name?: string;
  /** How many values it stands for, with its aliases written out. */
  size: number;
}

// A few lines of aliases can stand for billions of values.
const MOST_EXTRA_VALUES = 5_000_000;

/** Builds the tree of positions, and refuses aliases that loop or explode. */
export function positionsOf(events: Event[], source: string): YamlNode | undefined {
  const root: YamlNode = { start: 0, end: 0, children: [], size: 0 };
  const open = [root];
  const anchors = new Map<string, YamlNode>();
  for (const event of events) {
    const parent = open.at(-1) ?? root;
    if (event.type === EVENT_ID.DOCUMENT) {
      open.push(root);
    } else if (event.type === EVENT_ID.POP) {
      open.pop();
      if (parent !== root) (open.at(-1) ?? root).size += parent.size;
    } else if (event.type === EVENT_ID.ALIAS) {
      const node = anchors.get(source.slice(event.anchorStart, event.anchorEnd));
      if (!node) continue;
      if (open.includes(node)) YAMLException.throwAt(source, event.anchorStart, "an alias refers to what contains it");
      node.isAliased = true;
      parent.children?.push(node);
      parent.size += node.size;
      if (parent.size > events.length + MOST_EXTRA_VALUES) {
        YAMLException.throwAt(source, event.anchorStart, "the aliases stand for too many values");
      }
    } else {
      const node = nodeOf(event, parent, source);
      if (event.anchorStart >= 0) anchors.set(source.slice(event.anchorStart, event.anchorEnd), node);
      parent.children?.push(node);
      if (node.children) open.push(node);
      else parent.size++;
    }
  }
  return root.children?.[0];
}

function nodeOf(event: Extract<Event, { tagStart: number }>, parent: YamlNode, source: string): YamlNode {
  const isKey = parent.isMapping && (parent.children?.length ?? 0) % 2 === 0;
  if (event.type !== EVENT_ID.SCALAR) {
    if (isKey) YAMLException.throwAt(source, event.start, "a list or a mapping is used as a key");
    const isMapping = event.type === EVENT_ID.MAPPING;
    return { start: event.start, end: source.length, children: [], isMapping, size: 1 };
  }
  // An empty value has no place of its own, so it borrows its key's.
  const { start, end } =
    event.valueStart < 0 ? (parent.children?.at(-1) ?? parent) : { start: event.valueStart, end: event.valueEnd };
  const isPlain = event.style === SCALAR_STYLE.PLAIN && event.valueStart >= 0;
  const name = isKey ? getScalarValue(source, event) : undefined;
  return { start, end, name, plainText: isPlain && !isKey ? source.slice(start, end) : undefined, size: 1 };
}

export interface Found {
  value: YamlNode;
  key?: YamlNode;
  /** False if only an ancestor was found. */
  isExact: boolean;
}

export function findNode(root: YamlNode, steps: Steps): Found {
  let found: Omit<Found, "isExact"> = { value: root };
  for (const step of steps) {
    const item = typeof step === "number" ? found.value.children?.[step] : undefined;
    const next = item ? { value: item } : findKey(found.value, String(step));
    if (!next) return { ...found, isExact: false };
    found = next;
  }
  return { ...found, isExact: true };
}

function findKey({ children = [], isMapping }: YamlNode, name: string): Omit<Found, "isExact"> | undefined {
  if (!isMapping) return undefined;
  let merged: YamlNode[] = [];
  for (let index = 0; index < children.length; index += 2) {
    const [key, value] = [children[index], children[index + 1]];
    if (!value) continue;
    if (key?.name === name) return { key, value };
    if (key?.name === "<<") merged = value.isMapping ? [value] : (value.children ?? []);
  }
  return merged.map((source) => findKey(source, name)).find(Boolean);
}
