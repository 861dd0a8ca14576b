/** Advice for syntax errors, matched on the parser's reason and the offending line. The first match wins. */
const ADVICE: [reason: RegExp, line: RegExp, help: string][] = [
  [/duplicated/, /^/, "A mapping can have each key once. Remove or rename one of the two."],
  [
    /unidentified alias/,
    /^/,
    "Define the anchor above its use. If this is text that starts with *, put quotes around it.",
  ],
  [/unknown .*tag/, /^/, "A ! starts a tag. If this is text, put quotes around it."],
  [/more than one document/, /^/, "Put each in a file of its own."],
  [/used as a key/, /\{\{/, "Write a placeholder as ${{ name }}, and put quotes around text that starts with {."],
  [/^/, /^ *\t/, "Indent with spaces."],
  [/^/, /^\s*```/, "Remove the Markdown fence around the YAML."],
  [/^/, /^(?:<{7}|={7}|>{7})/, "Resolve the merge conflict."],
  [/^/, /[\u00a0\u2018\u2019\u201c\u201d]/, "Replace curly quotes and no-break spaces with plain ones."],
  [/["'] is never closed/, /^/, "Add the closing quote."],
  [/never closed/, /^/, "Add the closing bracket. If this is text, put quotes around it."],
  [/escape|hexadecimal/, /\\/, "A backslash in double quotes starts an escape. Use single quotes."],
  [/flow|comma/, /[{[].*(?:\$\{\{|\w\[)/, "Inside { } and [ ], put quotes around a path or a placeholder."],
  [/indentation/, /:\s+[^\s"'{[].*:(?:\s|$)/, 'Put quotes around a value that holds ": ".'],
  [
    /indentation/,
    /:\s+(?:[@`%]|\[.*[^\]\s]\s*$|\{.*[^}\s]\s*$)/,
    "Put quotes around text that starts with [, {, @ or %.",
  ],
  [/indentation/, /^/, "Keys of one mapping, and items of one list, must start in the same column."],
];

export function syntaxHelp(reason: string, line: string): string | undefined {
  return ADVICE.find(([cause, text]) => cause.test(reason) && text.test(line.slice(0, 500)))?.[2];
}

/** A no-break space where YAML needs a plain one, as in text from a web page. The parser may stop a line later. */
export function strayNoBreakSpace(text: string, stoppedAt: number): number | undefined {
  const from = text.lastIndexOf("\n", text.lastIndexOf("\n", stoppedAt) - 1) + 1;
  const found = /^[ -]*(?:[\w-]+:)?\u00a0/m.exec(text.slice(from, stoppedAt + 2));
  return found ? from + found.index + found[0].length - 1 : undefined;
}
