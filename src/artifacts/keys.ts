const HEADINGS = new Map([
  ["non_goals", "Non-goals"],
  ["follow_up", "Follow-up"],
  ["source_refs", "Source References"],
]);

/** The key of a heading, or the plain form of a key. It is empty if there is no letter or digit. */
export function keyOf(text: string): string {
  const spaced = text.trim().normalize().toLowerCase().replace(/[\s-]/g, "_");
  const without = (unwanted: RegExp): string => spaced.replace(unwanted, "").replace(/_+/g, "_").replace(/^_|_$/g, "");
  // A heading in another script would otherwise have no key.
  const key = without(/[^a-z\d_]/g) || without(/[^\p{L}\p{M}\p{N}_]/gu);
  return key === "source_references" ? "source_refs" : key;
}

export function headingOf(key: string): string {
  const heading = HEADINGS.get(key) ?? titleCase(key);
  // The capital of a letter such as ß is another letter.
  return keyOf(heading) === key ? heading : key;
}

export function titleCase(key: string): string {
  return key
    .split("_")
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join(" ");
}
