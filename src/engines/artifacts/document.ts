import { groupBy } from "../../base/util/group-by.js";
import { ArtifactError } from "./errors.js";
import { fullKeyOf, keyOf } from "./keys.js";
import { isHeading, type Line, linesOf, type Outline, outlineOf } from "./lines.js";

export const FIELDS = ["id", "type", "title", "status", "created", "updated"] as const;
export type FieldName = (typeof FIELDS)[number];

interface Section {
  /** The key to display. It is the full key if another heading has the same short one. */
  key: string;
  fullKey: string;
  heading: Line;
  end: number;
  body: string;
}

/** An artifact's text with the position of each part, so that an edit can leave the rest untouched. */
export interface ArtifactDocument extends Outline {
  text: string;
  lineEnd: string;
  fields: Map<string, { value: string; line: Line }>;
  /** The `---` that ends the front matter. */
  closing: Line;
  sections: Section[];
}

export function parseDocument(text: string): ArtifactDocument {
  const lines = linesOf(text);
  const isRule = (line: Line | undefined): boolean => line?.text.trimEnd() === "---";
  const first = lines.findIndex((line) => line.text.trim() !== "");
  if (!isRule(lines[first])) throw new ArtifactError("invalid", "It has no front matter: its first line must be ---.");
  const last = lines.findIndex((line, index) => index > first && isRule(line));
  const closing = lines[last];
  if (!closing) throw new ArtifactError("invalid", "Its front matter is not closed by a line of ---.");
  const outline = outlineOf(lines.slice(last + 1));
  const sections = outline.prose.filter(isHeading).map((heading, index, all): Section => {
    const end = all[index + 1]?.start ?? text.length;
    const body = text.slice(heading.end, end).replace(/\r\n?/g, "\n").trim();
    const name = heading.text.slice("## ".length);
    return { key: keyOf(name), fullKey: fullKeyOf(name), heading, end, body };
  });
  for (const group of groupBy(sections, ({ key }) => key).values()) {
    if (new Set(group.map(({ fullKey }) => fullKey)).size > 1) for (const each of group) each.key = each.fullKey;
  }
  const lineEnd = /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
  return { ...outline, text, lineEnd, fields: fieldsOf(lines.slice(first + 1, last)), closing, sections };
}

export function fieldOf({ fields }: ArtifactDocument, name: FieldName): string {
  return fields.get(name)?.value.trim() ?? "";
}

/** By key. Sections that share a key read as one. */
export function bodiesOf({ sections }: ArtifactDocument, by: "key" | "fullKey" = "key"): Map<string, string> {
  const bodies = new Map<string, string>();
  for (const { [by]: key, body } of sections) {
    if (key !== "") bodies.set(key, [bodies.get(key), body].filter(Boolean).join("\n\n"));
  }
  return bodies;
}

/** Line by line and not as YAML, in which `title: A: B` would be an error. */
function fieldsOf(lines: Line[]): ArtifactDocument["fields"] {
  const marginOf = ({ text }: Line): number => text.length - text.trimStart().length;
  const pairs = lines.filter(({ text }) => text.includes(":") && !text.trimStart().startsWith("#"));
  // An indented line belongs to the key above it.
  const margin = pairs.reduce((least, line) => Math.min(least, marginOf(line)), Infinity);
  const fields: ArtifactDocument["fields"] = new Map();
  for (const line of pairs.filter((pair) => marginOf(pair) === margin)) {
    const [name = "", value = ""] = line.text.split(/:(.*)/s);
    fields.set(name.trim(), { value: unquoted(value.trim()), line });
  }
  return fields;
}

function unquoted(value: string): string {
  if (/^'.*'$/s.test(value)) return value.slice(1, -1).replaceAll("''", "'");
  if (!/^".*"$/s.test(value)) return value;
  try {
    return String(JSON.parse(value));
  } catch {
    return value.slice(1, -1);
  }
}
