export interface Line {
  /** Without its line end. */
  text: string;
  start: number;
  /** Where the next line starts. */
  end: number;
}

export interface Outline {
  /** The lines outside closed code fences. */
  prose: Line[];
  /** The first unclosed fence. It counts as prose, so that a typo cannot hide the sections after it. */
  unclosed?: { line: Line; closer: string };
}

const OPENING_FENCE = /^( {0,3}(?:(?:[-*+]|\d{1,9}[.)]) {1,4})?)(`{3,}(?=[^`]*$)|~{3,})/;
const CLOSING_FENCE = /^( *)(`{3,}|~{3,})[ \t]*$/;

export function linesOf(text: string): Line[] {
  return [...text.matchAll(/([^\r\n]*)(?:\r\n|\r|\n|$)/g)]
    .filter(([whole]) => whole !== "")
    .map(({ 0: whole, 1: line = "", index }) => ({ text: line, start: index, end: index + whole.length }));
}

export function outlineOf(lines: readonly Line[]): Outline {
  const outline: Outline = { prose: [] };
  const hopeless = new Set<string>();
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as Line;
    const [, margin = "", fence] = OPENING_FENCE.exec(line.text) ?? [];
    if (fence) {
      const closer = " ".repeat(margin.length) + fence;
      const closing = hopeless.has(closer) ? undefined : closingIndex(lines, index, margin.length, fence);
      if (closing !== undefined) {
        index = closing;
        continue;
      }
      hopeless.add(closer);
      outline.unclosed ??= { line, closer };
    }
    outline.prose.push(line);
  }
  return outline;
}

export function isHeading({ text }: Line): boolean {
  return text.startsWith("## ");
}

function closingIndex(lines: readonly Line[], opening: number, margin: number, fence: string): number | undefined {
  for (let index = opening + 1; index < lines.length; index++) {
    const [, indent = "", run = ""] = CLOSING_FENCE.exec(lines[index]?.text ?? "") ?? [];
    if (run.startsWith(fence) && indent.length <= margin + 3) return index;
  }
  return undefined;
}
