/** The candidate that `word` is most likely a typo of, if any is close. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = simplify(word);
  let best: string | undefined;
  let bestDistance = Math.min(3, Math.max(1, Math.floor(typed.length / 3))) + 1;
  for (const candidate of candidates) {
    const known = simplify(candidate);
    const extendsOther = Math.min(typed.length, known.length) >= 4 && (known.includes(typed) || typed.includes(known));
    const distance = Math.min(editDistance(typed, known, bestDistance), extendsOther ? 1.5 : Infinity);
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

/** A sentence that suggests the nearest candidate, or else lists them. */
export function didYouMean(word: string, candidates: readonly string[], noun = "Expected one of"): string | undefined {
  const nearest = closest(word, candidates);
  if (nearest !== undefined) return `Did you mean "${nearest}"?`;
  if (candidates.length === 0) return undefined;
  return `${noun}: ${candidates.slice(0, 24).join(", ")}${candidates.length > 24 ? ", …" : "."}`;
}

function simplify(word: string): string {
  return word.slice(0, 200).toLowerCase().replace(/[-_ ]/g, "");
}

/** Counts insertions, deletions, replacements and swaps of neighbours. It stops counting at `enough`. */
function editDistance(a: string, b: string, enough: number): number {
  if (Math.abs(a.length - b.length) >= enough) return Infinity;
  const rows: number[][] = [Array.from({ length: b.length + 1 }, (_, column) => column)];
  const at = (row: number, column: number): number => rows[row]?.[column] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Infinity;
      const replaced = at(i - 1, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, replaced, swapped));
    }
  }
  return at(a.length, b.length);
}
