import type { Json, Steps } from "../../../base/json/value.js";
import type { Hit } from "../rule.js";
import { eachText } from "../safety/text.js";

const NOT_PLAIN_ASCII = /[^\t\n\r -~]/;
const INVISIBLE = new RegExp(
  [
    // Controls, spaces of no width, overrides of direction, fillers and tags.
    String.raw`[^\P{Cc}\t\n\r]|[\u00ad\u200b\u202a-\u202e\u2060-\u2064\u3164\ufeff\u{e0000}-\u{e007f}]`,
    // Persian, Indic and right-to-left text and emoji need these, but not between ASCII characters.
    String.raw`(?<![^\s -~])[\u200c-\u200f\u2066-\u2069]+(?![^\s -~])`,
    // One selector picks a glyph. A run of them carries data.
    String.raw`\p{Variation_Selector}{2,}`,
  ].join("|"),
  "gu",
);
// The flags of England, Scotland and Wales are spelled with tags.
const FLAG = /\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}/gu;
const FIRST_TAG = 0xe0000;
const MOST_NAMED = 5;

export function invisibleText(value: Json, steps: Steps): Hit[] {
  const hits: Hit[] = [];
  eachText(value, steps, (text, trail) => {
    const detail = NOT_PLAIN_ASCII.test(text) && describe(text);
    if (detail) hits.push({ steps: [...trail], detail });
  });
  return hits;
}

function describe(text: string): string | undefined {
  const found = text.replace(FLAG, "").match(INVISIBLE);
  if (!found) return undefined;
  const codes = [...found.join("")].map((character) => character.codePointAt(0) ?? 0);
  const tags = codes.filter((code) => code >= FIRST_TAG + 0x20 && code < FIRST_TAG + 0x7f);
  if (tags.length > 0) {
    const spelled = tags.slice(0, 300).map((code) => String.fromCharCode(code - FIRST_TAG));
    return `It hides the text ${JSON.stringify(spelled.join(""))}.`;
  }
  const names = [...new Set(codes)].map((code) => `U+${code.toString(16).toUpperCase().padStart(4, "0")}`);
  return `It has ${names.slice(0, MOST_NAMED).join(", ")}${names.length > MOST_NAMED ? ", …" : ""}.`;
}
