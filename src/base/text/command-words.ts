/** Splits at spaces, except within quotes. A backslash is itself, as in a Windows path. Undefined if a quote is open. */
export function splitWords(line: string): string[] | undefined {
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(line.replace(quoted, ""))) return undefined;
  return (line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []).map((word) => word.replace(quoted, "$1$2"));
}

/** The line that `splitWords` takes apart into these words. */
export function joinWords(words: readonly string[]): string {
  const quote = (word: string): string => (word.includes('"') ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`);
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : quote(word))).join(" ");
}
