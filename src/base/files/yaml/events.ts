import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE, YAMLException } from "js-yaml";
import { KIND, type YamlNode, YamlPositions } from "./positions.js";

// A few lines of aliases can stand for billions of values.
const MOST_EXTRA_VALUES = 5_000_000;
// A long string counts as several values.
const CHARACTERS_PER_VALUE = 64;

interface Anchor {
  node: YamlNode;
  /** How many values it expands to, with its aliases resolved. */
  size: number;
}

interface Collection extends Anchor {
  isMapping: boolean;
  children: number;
  /** Its latest child, or else itself. */
  latest: YamlNode;
}

/** Finds the position of each parsed value. Rejects aliases that loop or expand exponentially. */
export function positionsOf(events: Event[], source: string): YamlPositions {
  const positions = new YamlPositions(source);
  const top: Collection = { node: -1, size: 0, isMapping: false, children: 0, latest: -1 };
  const open = [top];
  const anchors = new Map<string, Anchor>();
  let extraValues = 0;
  for (const event of events) {
    const parent = open.at(-1) ?? top;
    if (event.type === EVENT_ID.DOCUMENT) {
      open.push(top);
    } else if (event.type === EVENT_ID.POP) {
      open.pop();
      if (parent === top) continue;
      positions.close(parent.node);
      (open.at(-1) ?? top).size += parent.size;
    } else if (event.type === EVENT_ID.ALIAS) {
      const anchor = anchors.get(source.slice(event.anchorStart, event.anchorEnd));
      if (!anchor) continue;
      if (open.some((each) => each === anchor))
        YAMLException.throwAt(source, event.anchorStart, "an alias refers to what contains it");
      positions.addAlias(anchor.node);
      adopt(parent, anchor.node, anchor.size);
      extraValues += anchor.size;
      if (extraValues > events.length + MOST_EXTRA_VALUES)
        YAMLException.throwAt(source, event.anchorStart, "the aliases stand for too many values");
    } else {
      const isKey = parent.isMapping && parent.children % 2 === 0;
      let added: Anchor;
      if (event.type === EVENT_ID.SCALAR) {
        const size = 1 + Math.floor((event.valueEnd - event.valueStart) / CHARACTERS_PER_VALUE);
        added = { node: addScalar(event, parent, positions), size };
        if (isKey && !(event.fast && event.style === SCALAR_STYLE.PLAIN && event.valueStart >= 0))
          positions.name(added.node, getScalarValue(source, event));
        adopt(parent, added.node, size);
      } else {
        if (isKey) YAMLException.throwAt(source, event.start, "a list or a mapping is used as a key");
        const isMapping = event.type === EVENT_ID.MAPPING;
        const node = positions.add(isMapping ? KIND.mapping : KIND.sequence, event.start);
        const collection: Collection = { node, size: 1, isMapping, children: 0, latest: node };
        adopt(parent, node, 0);
        open.push(collection);
        added = collection;
      }
      if (event.anchorStart >= 0) anchors.set(source.slice(event.anchorStart, event.anchorEnd), added);
    }
  }
  return positions;
}

function adopt(parent: Collection, child: YamlNode, size: number): void {
  parent.children++;
  parent.latest = child;
  parent.size += size;
}

function addScalar(
  event: Extract<Event, { valueStart: number }>,
  parent: Collection,
  positions: YamlPositions,
): YamlNode {
  // An empty value has no position, so it uses its key's.
  if (event.valueStart < 0)
    return positions.add(KIND.scalar, positions.start(parent.latest), positions.end(parent.latest));
  return positions.add(event.style === SCALAR_STYLE.PLAIN ? KIND.plain : KIND.scalar, event.valueStart, event.valueEnd);
}
