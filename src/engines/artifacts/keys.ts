import { capitalize } from "../../base/text/escape.js";

const HEADINGS = new Map([
  ["non_goals", "Non-goals"],
  ["follow_up", "Follow-up"],
  ["source_refs", "Source References"],
]);

/** The key of a heading, or the plain form of a key. It is empty if there is no letter or digit. */
export function keyOf(text: string): string {
  // A heading in another script would otherwise have no key.
  return plain(text, /[^a-z\d_]/g) || plain(text, /[^\p{L}\p{M}\p{N}_]/gu);
}

/** Like `keyOf`, but keeps the letters and signs that tell "API 설계" from "API 보안", and "C++" from "C#". */
export function fullKeyOf(text: string): string {
  return keyOf(text) && plain(text.replace(/^\s*#+\s|\s#+\s*$/g, ""), /[^\p{L}\p{M}\p{N}\p{So}_+#]/gu);
}

function plain(text: string, unwanted: RegExp): string {
  const spaced = text.trim().normalize().toLowerCase().replace(/[\s-]/g, "_");
  const key = spaced.replace(unwanted, "").replace(/_+/g, "_").replace(/^_|_$/g, "");
  return key === "source_references" ? "source_refs" : key;
}

export function headingOf(key: string): string {
  const heading = HEADINGS.get(key) ?? titleCase(key);
  // The capital of a letter such as ß is another letter.
  return fullKeyOf(heading) === key ? heading : key;
}

export function titleCase(key: string): string {
  return key.split("_").map(capitalize).join(" ");
}
