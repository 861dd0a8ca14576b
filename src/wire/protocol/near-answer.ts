import { NestingError } from "../../base/json/codec.js";

const VERSION = String.raw`["']jsonrpc["']\s*:\s*["']2\.0["']`;
const ID = String.raw`["']id["']\s*:\s*(?:(\d+)|["']([^"']*)["'])`;
const OUTCOME = String.raw`["'](?:result|error)["']\s*:`;
// An id further inside may be the data's, so only one at either end counts.
const LEADING_ID = new RegExp(String.raw`^\{\s*(?:${VERSION}\s*,\s*)?${ID}\s*,\s*(?:${VERSION}\s*,\s*)?${OUTCOME}`);
const LEADING_OUTCOME = new RegExp(String.raw`^\{\s*(?:${VERSION}\s*,\s*)?${OUTCOME}`);
const TRAILING_ID = new RegExp(String.raw`${ID}(?:\s*,\s*${VERSION})?[\s,]*\}\s*$`);
const END_LENGTH = 200;

/** The id of the request that a text was meant to answer, if it has the outline of a response and is not JSON. */
export function nearAnswerId(text: string, parsed: unknown): number | string | undefined {
  if (!(parsed instanceof Error) || parsed instanceof NestingError) return undefined;
  const start = text.slice(0, END_LENGTH).trimStart();
  const match = LEADING_ID.exec(start) ?? (LEADING_OUTCOME.test(start) && TRAILING_ID.exec(text.slice(-END_LENGTH)));
  if (!match || !text.includes("jsonrpc")) return undefined;
  return match[2] ?? Number(match[1]);
}

export const INVALID_JSON = "An answer is not valid JSON";
