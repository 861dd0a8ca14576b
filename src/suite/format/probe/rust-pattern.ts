import { type Shape, text } from "../../../files/shape.js";
import { messageOf } from "../../../report/problem.js";

const POSIX_CLASSES: Record<string, string> = {
  alnum: "a-zA-Z0-9",
  alpha: "a-zA-Z",
  blank: " \\t",
  digit: "0-9",
  lower: "a-z",
  punct: "!-/:-@\\[-`\\{-~",
  space: "\\s",
  upper: "A-Z",
  word: "\\w",
  xdigit: "0-9a-fA-F",
};
// The anchors hold at the ends of the text even under (?m).
const ESCAPES: Record<string, string> = { "\\A": "(?<![^])", "\\z": "(?![^])", "(?P<": "(?<" };
const RUST_ONLY = /\\[pP][A-Z]|\\x\{|\\.|\(\?P<|\[:(\w+):\]/gs;

/** A regular expression in the syntax of Rust's regex crate. */
export const rustPattern: Shape<RegExp> = text.map((source, at) => {
  const [prefix = "", flags = ""] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  try {
    // In Unicode mode, syntax that JavaScript lacks is an error, where it would otherwise match something else.
    return new RegExp(source.slice(prefix.length).replace(RUST_ONLY, translate), `${flags}u`);
  } catch (error) {
    return at.fail(`${messageOf(error)}.`, "Of Rust's flags, only i, m and s work, and only at the start, as in (?i).");
  }
});

function translate(token: string, posixClass: string | undefined): string {
  if (posixClass !== undefined)
    return Object.hasOwn(POSIX_CLASSES, posixClass) ? `${POSIX_CLASSES[posixClass]}` : token;
  if (token === "\\x{") return "\\u{";
  if (/^\\[pP][A-Z]$/.test(token)) return `${token.slice(0, 2)}{${token.slice(2)}}`;
  // Rust lets any punctuation be escaped.
  if (/^\\[ -/:-@[-`{-~]$/.test(token)) return `\\x${token.charCodeAt(1).toString(16)}`;
  return ESCAPES[token] ?? token;
}
