import { type ArtifactContract, findContract, sectionKeys } from "./contract.js";
import { type ArtifactDocument, bodiesOf, type FieldName, fieldOf, parseDocument } from "./document.js";
import { ArtifactError } from "./errors.js";
import { fullKeyOf, headingOf } from "./keys.js";
import { isHeading, type Line, linesOf, outlineOf } from "./lines.js";

export interface Changes {
  /** A blank title or status is ignored. */
  title?: string;
  status?: string;
  /** Bodies by key or heading. */
  set?: Record<string, string>;
  /** Applied after `set`. It keeps the heading. */
  clear?: string[];
}

/** The text of a new artifact, with every section of its type empty. */
export function blankArtifact(contract: ArtifactContract, fields: Record<FieldName, string>, focus = ""): string {
  const frontMatter = Object.entries(fields).map(([name, value]) => fieldLine(name, singleLine(value)));
  const blocks = [
    ["---", ...frontMatter, "---"].join("\n"),
    `# ${singleLine(fields.title)}`,
    singleLine(focus) && `Focus: ${singleLine(focus)}`,
    ...sectionKeys(contract).map((key) => `## ${headingOf(key)}`),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** Every character outside the edited lines and bodies stays as it is. */
export function applyChanges(original: ArtifactDocument, changes: Changes, updated: string): ArtifactDocument {
  const [title, status] = [singleLine(changes.title ?? ""), singleLine(changes.status ?? "")];
  let document = original;
  const edit = (text: string): void => {
    if (text !== document.text) document = parseDocument(text);
  };
  if (title) edit(withTitleHeading(document, title));
  for (const [name, value] of Object.entries({ title, status, updated })) {
    if (value) edit(withField(document, name, value));
  }
  const expected = bodiesOf(document, "fullKey");
  for (const [key, body] of newBodies(original, changes)) {
    if (expected.get(key) === body) continue;
    edit(expected.has(key) ? withBody(document, key, body) : withSection(document, key, body));
    expected.set(key, body);
    checkReadsBack(document, expected, original);
  }
  return document;
}

/** The new body of each named section, by full key. */
function newBodies(document: ArtifactDocument, { set = {}, clear = [] }: Changes): Map<string, string> {
  const bodies = new Map<string, string>();
  for (const [name, body] of Object.entries(set)) {
    const key = fullKeyIn(document, name);
    if (bodies.has(key)) throw new ArtifactError("section_invalid", `Two of the given keys mean the section "${key}".`);
    bodies.set(key, guarded(body));
  }
  for (const key of clear.map((name) => fullKeyIn(document, name))) {
    if (bodies.has(key) || document.sections.some(({ fullKey }) => fullKey === key)) bodies.set(key, "");
  }
  return bodies;
}

export function singleLine(text: string): string {
  return linesOf(text)
    .map((line) => line.text.trim())
    .filter(Boolean)
    .join(" ");
}

function fullKeyIn({ sections }: ArtifactDocument, name: string): string {
  const key = fullKeyOf(name);
  if (key === "") throw new ArtifactError("section_invalid", "A section's key needs a letter or a digit.");
  return sections.find((section) => section.key === key)?.fullKey ?? key;
}

/** Stops a body from starting another section, or leaving a code fence open over the sections below. */
function guarded(given: string): string {
  const body = given.replace(/\r\n?/g, "\n").trim();
  const lines = linesOf(body);
  const { prose, unclosed } = outlineOf(lines);
  if (unclosed) return guarded(`${body}\n${unclosed.closer}`);
  const headings = new Set(prose.filter(isHeading));
  return lines.map((line) => (headings.has(line) ? `#${line.text}` : line.text)).join("\n");
}

function fieldLine(name: string, value: string): string {
  return `${name}: ${JSON.stringify(value)}`;
}

function withLine(text: string, line: Line, replacement: string): string {
  return text.slice(0, line.start) + replacement + text.slice(line.start + line.text.length);
}

function withField({ text, fields, closing, lineEnd }: ArtifactDocument, name: string, value: string): string {
  const [field, [sibling]] = [fields.get(name), fields.values()];
  if (field?.value === value) return text;
  const line = (/^\s*/.exec(sibling?.line.text ?? "")?.[0] ?? "") + fieldLine(name, value);
  return field ? withLine(text, field.line, line) : withLine(text, closing, line + lineEnd + closing.text);
}

/** A first heading that is not the title is the author's own, and stays. */
function withTitleHeading(document: ArtifactDocument, title: string): string {
  const line = document.prose.find(({ text }) => /^##? /.test(text));
  const old = line?.text.trimEnd();
  const isTitle = line && old === `# ${fieldOf(document, "title")}` && old !== `# ${title}`;
  return isTitle ? withLine(document.text, line, `# ${title}`) : document.text;
}

/** Sets the body of the first section with that key, and removes later sections with the same key. */
function withBody({ text, sections, lineEnd }: ArtifactDocument, key: string, body: string): string {
  return sections
    .filter(({ fullKey }) => fullKey === key)
    .reduceRight((edited, { heading, end }, index) => {
      const section = index === 0 ? sectionText(heading.text, body, lineEnd, end < text.length) : "";
      return edited.slice(0, heading.start) + section + edited.slice(end);
    }, text);
}

/** Inserts a section in file order: the type's own sections first, then others by key. */
function withSection(document: ArtifactDocument, key: string, body: string): string {
  const { text, sections, lineEnd } = document;
  const contract = findContract(fieldOf(document, "type"));
  const known = contract ? sectionKeys(contract) : [];
  const order = [...new Set([...known, ...[key, ...sections.map((section) => section.key)].sort()])];
  const before = sections.findLastIndex((section) => order.indexOf(section.key) < order.indexOf(key));
  const next = sections[before + 1]?.heading.start;
  const section = sectionText(`## ${headingOf(key)}`, body, lineEnd, next !== undefined);
  if (next !== undefined) return text.slice(0, next) + section + text.slice(next);
  const gap = text.endsWith(lineEnd + lineEnd) ? "" : /[\r\n]$/.test(text) ? lineEnd : lineEnd + lineEnd;
  return text + gap + section;
}

function sectionText(heading: string, body: string, lineEnd: string, isFollowed: boolean): string {
  return `${heading}\n${body && `\n${body}\n`}${isFollowed ? "\n" : ""}`.replaceAll("\n", lineEnd);
}

/** A new fence could pair with one that the author left open, and swallow the sections between them. */
function checkReadsBack(edited: ArtifactDocument, expected: Map<string, string>, original: ArtifactDocument): void {
  const bodies = bodiesOf(edited, "fullKey");
  if (bodies.size === expected.size && [...expected].every(([key, body]) => bodies.get(key) === body)) return;
  const line = linesOf(original.text.slice(0, original.unclosed?.line.end)).length;
  const cause = original.unclosed ? `the code fence on line ${line} is not closed` : "of the code fences around it";
  throw new ArtifactError(
    "section_invalid",
    `Nothing was written: the edit would change other sections, because ${cause}.`,
  );
}
