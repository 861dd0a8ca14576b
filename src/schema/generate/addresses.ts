const WEB_HOST = /\b(?:https?|wss?|ftps?):\/\/([^/?#]*)/i;
const MAIL_HOST = /^[^@\s]+@([^@\s]+\.[^@\s]+)$/;
const IPV4 = /^(\d{1,3}(?:\.\d{1,3}){3})(?:[/:]\d+)?$/;
const RESERVED = /\.invalid\b|\b(?:192\.0\.2|198\.51\.100|203\.0\.113)\.\d|\b2001:db8:/i;

export function hasReservedHost(text: string): boolean {
  return RESERVED.test(text);
}

/** Whether a server that is given this text could reach somebody's machine with it. */
export function namesRealHost(text: string): boolean {
  const host = (WEB_HOST.exec(text) ?? MAIL_HOST.exec(text) ?? IPV4.exec(text))?.[1];
  return host !== undefined && !hasReservedHost(host);
}
