export interface DiffLine {
  /** `-` is the expected side, `+` the actual one, and a space neither. */
  side: "+" | "-" | " ";
  text: string;
}

/** Tells the sides of an assertion's `diff` apart, so that they can be coloured. */
export function diffLines(diff: string): DiffLine[] {
  return diff.split("\n").map((line) => {
    const text = line.replace(/^ {2}/, "");
    if (/^(?:\+|\s+actual:)/.test(text)) return { side: "+", text };
    if (/^(?:-|\s+(?:expected|baseline):)/.test(text)) return { side: "-", text };
    return { side: " ", text };
  });
}
