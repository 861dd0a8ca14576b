import { type Shape, text } from "../../../../base/files/shape/shape.js";
import { messageOf } from "../../../../base/report/problem.js";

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
// Inside and outside brackets alike.
const ESCAPE = /\\[pPxu]\{[^}]*\}|\\[pP][A-Z]|\\./.source;
const IN_CLASS = new RegExp(`${ESCAPE}|\\[:\\w+:\\]|&&|~~|(?<=.)--|[[\\]]`, "gs");
const CLASS = /\[(\^?)(\]?(?:\\.|\[:\w+:\]|[^\]\\])*)\]/.source;
const TOKEN = new RegExp(`${ESCAPE}|${CLASS}|\\(\\?P<|\\{\\d+(?:,\\d*)?\\}|[\\]}]`, "gs");
const FLAG_GROUP = /\(\?[a-zA-Z-]+[):]/;

/** A regular expression in the syntax of Rust's regex crate. */
export const rustPattern: Shape<RegExp> = text.map((source, at) => {
  try {
    return fromRust(source);
  } catch (error) {
    const help = "Of Rust's flags, only i, m and s work, and only at the start, as in (?i).";
    return at.fail(`${messageOf(error)}.`, FLAG_GROUP.test(source) ? help : undefined);
  }
});

export function fromRust(source: string): RegExp {
  const [prefix = "", flags = ""] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  const translated = source
    .slice(prefix.length)
    .replace(TOKEN, (token, negation?: string, members?: string) =>
      members === undefined ? translate(token) : `[${negation}${members.replace(IN_CLASS, translateMember)}]`,
    );
  // In Unicode mode, syntax that JavaScript lacks is an error, where it would otherwise match something else.
  return new RegExp(translated, `${flags}u`);
}

function translateMember(token: string): string {
  if (token === "]" || token.startsWith("\\")) return translate(token);
  const name = token.slice(2, -2);
  if (Object.hasOwn(POSIX_CLASSES, name)) return `${POSIX_CLASSES[name]}`;
  // JavaScript would read a nested class or a set operation as plain characters.
  throw new SyntaxError(`Unsupported in a regular expression: "${token}" inside brackets`);
}

function translate(token: string): string {
  // Rust treats an unmatched closing bracket as a literal.
  if (token === "]" || token === "}") return `\\${token}`;
  if (token.startsWith("\\x{")) return `\\u${token.slice(2)}`;
  if (/^\\[pP][A-Z]$/.test(token)) return `${token.slice(0, 2)}{${token.slice(2)}}`;
  // Rust names a script without "Script=".
  if (/^\\[pP]\{\w+\}$/.test(token) && !isValid(token)) return token.replace("{", "{Script=");
  // Rust lets any punctuation be escaped.
  if (/^\\[ -/:-@[-`{-~]$/.test(token)) return `\\x${token.charCodeAt(1).toString(16)}`;
  return ESCAPES[token] ?? token;
}

function isValid(source: string): boolean {
  try {
    return Boolean(new RegExp(source, "u"));
  } catch {
    return false;
  }
}
