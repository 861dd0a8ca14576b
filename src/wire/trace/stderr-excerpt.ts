const LINES_SHOWN = 20;
const LINES_FROM_CAUSE = 8;
// How Node, Python, Java, Go and Rust begin the line that says why they stop.
const CAUSE = /^\W{0,3}(?:[\w.$]{0,200}(?:error|exception)\b|panic:|fatal\b|thread .{1,100} panicked)/i;

/** The end of a long stderr, after the line that explains it if a stack trace or usage text has pushed that out. */
export function tellingLines(lines: string[]): string[] {
  if (lines.length <= LINES_SHOWN) return lines;
  const cause = Math.max(
    0,
    lines.findLastIndex((line) => CAUSE.test(line)),
  );
  if (cause >= lines.length - LINES_SHOWN) return lines.slice(-LINES_SHOWN);
  return [...lines.slice(cause, cause + LINES_FROM_CAUSE), "…", ...lines.slice(LINES_FROM_CAUSE + 1 - LINES_SHOWN)];
}
