// C0 and C1 controls but tab and newline, and the marks that reorder text or break lines.
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Escapes control characters, so that a server's text cannot move the cursor, or recolour or reorder our output. */
export function visible(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(CONTROLS, unicodeEscape);
}

/** The same JSON in printable ASCII. */
export function asciiJson(json: string): string {
  return json.replace(/[\x7f-\uffff]/g, unicodeEscape);
}

function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** A pattern that matches the text as it is written. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** The start of `text`, marked if it was cut, never in the middle of a character. */
export function truncate(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = /[\ud800-\udbff]/.test(text.charAt(length - 1)) ? length - 1 : length;
  return `${text.slice(0, end)}…`;
}

// A string that ends this soon after a cut is kept whole.
const REST_OF_STRING = /^(?:[^"\\]|\\.){0,200}"/;
const LAST_WORD = /(?<![^\s"])[^\s"]*$/;

/** `truncate` for unmasked JSON. It never cuts through a secret, since half of one could no longer be masked. */
export function truncateJson(json: string, length: number): string {
  if (json.length <= length) return json;
  const start = json.slice(0, length).replace(/\\./g, "__");
  const end = start.endsWith("\\") ? length + 1 : length;
  if (start.split('"').length % 2 === 1) return truncate(json, length);
  const rest = REST_OF_STRING.exec(json.slice(end, end + 500))?.[0];
  if (rest !== undefined) return truncate(json, end + rest.length);
  const word = LAST_WORD.exec(json.slice(0, length))?.[0] ?? "";
  return truncate(json, /\d|[a-z][A-Z]/.test(word) ? length - word.length : length);
}

export function indent(text: string, prefix: string): string {
  return text.replace(/^(?=.)/gm, prefix);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatDuration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${Number((milliseconds / 1000).toFixed(2))} s`;
}
