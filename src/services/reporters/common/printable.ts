import { truncate, visible } from "../../../base/text/escape.js";

// With the `u` flag, the range matches only a surrogate that has no partner.
const NON_CHARACTERS = /[\ud800-\udfff\ufffe\uffff]/gu;

/** `visible`, and also spells out what UTF-8 or XML cannot carry. */
export function printable(text: string): string {
  return visible(text).replace(NON_CHARACTERS, (unit) => `\\u${unit.charCodeAt(0).toString(16)}`);
}

/** One printable line, for a title or a table cell. */
export function printableLine(text: string, length: number): string {
  return truncate(/[^ -~]/.test(text) ? printable(text).replace(/[\n\t]/g, " ") : text, length);
}

/** About `length` printable characters. Both ends are kept: a body matters most at its start, and stderr at its end. */
export function clip(text: string, length: number): string {
  const whole = printable(text);
  if (whole.length <= length) return whole;
  const half = Math.floor(length / 2);
  const start = whole.slice(0, half).replace(/[\ud800-\udbff]$/u, "");
  const end = whole.slice(-half).replace(/^[\udc00-\udfff]/u, "");
  return `${start}\n… ${whole.length - start.length - end.length} characters left out …\n${end}`;
}

/** Text that is only text in XML and HTML, as content or as a double-quoted attribute. */
export function escapeMarkup(text: string): string {
  return printable(text)
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replaceAll('"', "&quot;");
}
