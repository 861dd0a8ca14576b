import type { JsonObject } from "../../json/value.js";

const WEB_HOST = /\b(?:https?|wss?|ftps?):\/\/([^/?#]*)/i;
const MAIL_HOST = /^[^@\s]+@([^@\s]+\.[^@\s]+)$/;
const IPV4 = /^(\d{1,3}(?:\.\d{1,3}){3})(?:[/:]\d+)?$/;
const COMMON_DOMAIN = /^([\w.-]+\.(?:com|net|org|io|edu|gov))(?:$|[:/])/i;
const RESERVED = /\.invalid(?!\.?[\w-])|\b(?:192\.0\.2|198\.51\.100|203\.0\.113)\.\d|\b2001:db8:/i;

const LONGEST_CHECKED = 2000;
const WORD_BREAK = /[\s/\\?#&=@,;"'<>(){}[\]|]+/;
const AUTHORITY = /(?::\/\/|^\/\/|^\\\\)(?:[^\s/@]*@)?([^\s/\\?#]+)/g;
const DOTTED_NAME = /[\p{L}\d]\.(?:\p{L}{2,}|xn--[\w-]+)\.?(?::|$)/u;
const FILE_NAME = /\.(?:txt|md|json|ya?ml|toml|xml|html|css|csv|log|pdf|png|jpe?g|svg|[jt]sx?|py)$/i;
const MACHINE =
  /\blocalhost\b|\b\d{1,3}(?:\.\d{1,3}){3}\b|^[\da-f:]*::[\da-f:]*$|^(?:[\da-f]+:){7}|^[a-z][\w-]*:\d{2,5}$/i;

export function isReserved(text: string): boolean {
  return RESERVED.test(text);
}

export function hasAddressFormat({ format }: JsonObject): boolean {
  return typeof format === "string" && /uri|url|iri|email|hostname|ipv/.test(format);
}

/** Whether a server that is given this text could reach somebody's machine with it. */
export function namesRealHost(text: string): boolean {
  const host = (WEB_HOST.exec(text) ?? MAIL_HOST.exec(text) ?? IPV4.exec(text) ?? COMMON_DOMAIN.exec(text))?.[1];
  return host !== undefined && !isReserved(host);
}

/** `namesRealHost` for a URL of any scheme too, anywhere in the text. */
export function isPlainlyAddress(text: string): boolean {
  const start = text.slice(0, LONGEST_CHECKED);
  return namesRealHost(start) || [...start.matchAll(AUTHORITY)].some(([, host = ""]) => !isReserved(host));
}

/** The strictest test, for strings that we can do without: any dotted name may be a host. */
export function mayNameHost(text: string): boolean {
  if (text.length > LONGEST_CHECKED) return true;
  const isHost = (word: string): boolean => MACHINE.test(word) || (DOTTED_NAME.test(word) && !FILE_NAME.test(word));
  return isPlainlyAddress(text) || text.split(WORD_BREAK).some((word) => isHost(word) && !isReserved(word));
}
