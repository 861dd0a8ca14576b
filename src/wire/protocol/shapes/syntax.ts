import { templateFault } from "../../../base/schema/arguments/uri-template.js";

// Each function says what is wrong with a string, in words that follow "which". The patterns take linear time.

const CLOCK = "(?:[01]\\d|2[0-3]):[0-5]\\d";
const TIMESTAMP = new RegExp(`^(\\d{4}-\\d\\d-\\d\\d)T${CLOCK}:[0-5]\\d(?:\\.\\d+)?(?:Z|[+-]${CLOCK})$`);

export function uriFault(uri: string): string | undefined {
  if (!/^[a-z][a-z\d+.-]*:/i.test(uri)) return "is not a URI: it has no scheme";
  const [stray] = /[^\w.~:/?#[\]@!$&'()*+,;=%-]|%(?![\da-f]{2})/iu.exec(uri) ?? [];
  return stray && `is not a URI: ${JSON.stringify(stray)} has to be percent-encoded`;
}

export function uriTemplateFault(template: string): string | undefined {
  const [stray] = /[\p{Cc} "<>\\^`|]|%(?![\da-f]{2})/iu.exec(template) ?? [];
  const fault = templateFault(template) ?? (stray && `${JSON.stringify(stray)} has to be percent-encoded`);
  return fault && `is not an RFC 6570 template: ${fault}`;
}

export function base64Fault(data: string): string | undefined {
  if (data.startsWith("data:")) return "is a data: URL, not bare Base64";
  // Line breaks and missing padding are dialects that common decoders accept.
  const digits = data.replace(/[\r\n]/g, "").replace(/==?$/, "");
  return /[^A-Za-z\d+/]/.test(digits) || digits.length % 4 === 1 ? "is not Base64" : undefined;
}

export function paddingFault(data: string): string | undefined {
  const isOff = /=[\r\n]*$/.test(data.slice(-8)) && data.replace(/[\r\n]/g, "").length % 4 !== 0;
  return isOff && !base64Fault(data)
    ? 'has the wrong number of "=", and the TypeScript client refuses that'
    : undefined;
}

export function urlParserFault(uri: string): string | undefined {
  return URL.canParse(uri) || uriFault(uri) ? undefined : "has no valid host or port, and Python's mcp 1 refuses that";
}

export function timestampFault(time: string): string | undefined {
  const [, day = ""] = TIMESTAMP.exec(time) ?? [];
  if (new Date(day).toJSON()?.startsWith(day)) return undefined;
  return "is not a time with its zone, such as 2025-01-12T15:00:58Z, and the TypeScript client refuses that";
}

export function mimeTypeFault(type: string): string | undefined {
  return /^[\w!#$&^.+-]+\/[\w!#$&^.+-]+\s*(?:;|$)/.test(type) ? undefined : "is not a MIME type";
}

export function toolNameFault(name: string): string | undefined {
  if (name.length < 1 || name.length > 128) return `has ${name.length} characters, not 1 to 128`;
  const [stray] = /[^\w.-]/u.exec(name) ?? [];
  return stray && `has the character ${JSON.stringify(stray)}`;
}

export function isMetaKey(key: string): boolean {
  const slash = key.indexOf("/");
  const labels = slash === -1 ? [] : key.slice(0, slash).split(".");
  return (
    labels.every((label) => /^[a-z](?:[a-z\d-]*[a-z\d])?$/i.test(label)) &&
    /^(?:[a-z\d](?:[\w.-]*[a-z\d])?)?$/i.test(key.slice(slash + 1))
  );
}

export function traceparentFault(value: string): string | undefined {
  const hasForm = /^(?!ff)[\da-f]{2}-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}(?:-|$)/.test(value);
  // Only later versions may append fields.
  return hasForm && (value.length === 55 || !value.startsWith("00")) ? undefined : "is not a W3C traceparent";
}

export function tracestateFault(value: string): string | undefined {
  return isListOf(/^[a-z\d][a-z\d_*/@-]*=[ -<>-~]+$/, value) ? undefined : "is not a W3C tracestate";
}

export function baggageFault(value: string): string | undefined {
  const member = /^[\w!#$%&'*+.^`|~-]+[ \t]*=[ \t]*(?:[!#-:<-[\]-~]+[ \t]*)?(?:;|$)/;
  return isListOf(member, value) ? undefined : "is not W3C baggage";
}

function isListOf(member: RegExp, list: string): boolean {
  return list.split(",").every((item) => item.trim() === "" || member.test(item.trim()));
}
