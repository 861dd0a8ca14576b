/** A node of a radix tree. Its children are filed under the first character of their labels. */
interface Node {
  label: string;
  endsValue: boolean;
  children?: Map<number, Node>;
}

// Longer values are stored in pieces, which bounds the work at each position in a text.
const LONGEST_PIECE = 256;

const pairOf = (first: number, second: number): number => ((first & 127) << 7) | (second & 127);

/** A set of strings to find in text. Neither adding one nor searching gets slower as the set grows. */
export class KnownValues {
  readonly #root: Node = { label: "", endsValue: false };
  /** Marks the pairs of characters that start a value, which rules out most places at once. */
  #starts: Uint8Array | undefined;

  add(value: string): void {
    for (let at = 0; at < value.length; at += LONGEST_PIECE) {
      const start = Math.max(0, Math.min(at, value.length - LONGEST_PIECE));
      this.#insert(value.slice(start, start + LONGEST_PIECE));
    }
  }

  /** The stretches of a text that the values cover, as start and end. Values that overlap give one stretch. */
  find(text: string): [number, number][] {
    const found: [number, number][] = [];
    const starts = this.#starts;
    if (!starts) return found;
    for (let at = 0; at < text.length; at++) {
      if (!starts[pairOf(text.charCodeAt(at), at + 1 < text.length ? text.charCodeAt(at + 1) : 0)]) continue;
      const end = this.#longestAt(text, at);
      if (end === at) continue;
      const last = found.at(-1);
      if (last && at <= last[1]) last[1] = Math.max(last[1], end);
      else found.push([at, end]);
    }
    return found;
  }

  #longestAt(text: string, start: number): number {
    let end = start;
    let at = start;
    let node = this.#root.children?.get(text.charCodeAt(at));
    while (node && text.startsWith(node.label, at)) {
      at += node.label.length;
      if (node.endsValue) end = at;
      node = node.children?.get(text.charCodeAt(at));
    }
    return end;
  }

  #insert(value: string): void {
    this.#starts ??= new Uint8Array(128 * 128);
    const pair = pairOf(value.charCodeAt(0), value.charCodeAt(1));
    this.#starts.fill(1, pair, pair + (value.length === 1 ? 128 : 1));
    let node = this.#root;
    for (let at = 0; at < value.length; at += node.label.length) {
      node.children ??= new Map();
      const child: Node = node.children.get(value.charCodeAt(at)) ?? { label: value.slice(at), endsValue: false };
      node.children.set(value.charCodeAt(at), child);
      let shared = 1;
      while (shared < child.label.length && child.label[shared] === value[at + shared]) shared++;
      if (shared < child.label.length) split(child, shared);
      node = child;
    }
    node.endsValue = true;
  }
}

function split(node: Node, length: number): void {
  const rest: Node = { ...node, label: node.label.slice(length) };
  node.label = node.label.slice(0, length);
  node.endsValue = false;
  node.children = new Map([[rest.label.charCodeAt(0), rest]]);
}

/** The encodings of a value: plain, JSON-escaped once and twice, URL-encoded, and Base64. */
export function spellingsOf(value: string): string[] {
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  const bytes = Buffer.from(value);
  const encoded = [encodeURIComponent(bytes.toString()), bytes.toString("base64").replace(/=+$/, "")];
  return [...new Set([value, escaped(value), escaped(escaped(value)), ...encoded])];
}
