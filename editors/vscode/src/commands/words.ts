/** Splits at spaces, except within quotes. A backslash is itself, as in a Windows path. Undefined if a quote is open. */
export function splitWords(line: string): string[] | undefined {
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(line.replace(quoted, ""))) return undefined;
  return (line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []).map((word) => word.replace(quoted, "$1$2"));
}
