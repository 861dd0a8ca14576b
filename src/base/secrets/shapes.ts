import { isSessionCookie, isSetting } from "./secret-names.js";
import { looksIssued, looksLikeCredential } from "./secret-values.js";

/** Returns the replacement for a secret that was found. */
export type Hide = (secret: string) => string;

/**
 * The prefixes of services' keys, by the least number of characters that follow. The facts are from the rule sets of
 * gitleaks (github.com/gitleaks/gitleaks) and secretlint (github.com/secretlint/secretlint). Lengths are lower bounds
 * here, since services lengthen their keys.
 */
const KEY_PREFIXES: [number, string][] = [
  [16, "sk-proj- sk-svcacct- sk-admin- sk-ant- sk-or-v1- sk_live_ sk_test_ rk_live_ rk_test_"],
  [16, "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- gloas- glcbt-"],
  [16, "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-1-"],
  [22, "dckr_pat_ sq0atp- GOCSPX- AGE-SECRET-KEY-1"],
  [32, "AIza ya29. lin_api_ shpat_ shpca_ shppa_ shpss_ glsa_ glc_ dop_v1_ doo_v1_ dor_v1_ dp.pt. figd_ PMAK-"],
  [32, "pscale_tkn_ pscale_pw_ pscale_oauth_ sntrys_ sntryu_ xkeysib- HRKU-AA ops_eyJ pypi-AgE hvs. hvb. sha256~"],
];
/** These also start ordinary names, so what follows has to be one run of letters and digits. */
const SHORT_PREFIXES: [number, string][] = [
  [20, "sk-"],
  [32, "hf_ npm_ gsk_ ntn_ pplx- dapi pul- pnu_ rubygems_ sgp_ vcp_ whsec_"],
];

function keysOf(table: [number, string][], character: string): string[] {
  return table.map(([length, all]) => `(?:${all.replaceAll(".", "\\.").replaceAll(" ", "|")})${character}{${length}}`);
}

const KEYS = [
  ...keysOf(KEY_PREFIXES, "[\\w-]"),
  ...keysOf(SHORT_PREFIXES, "[A-Za-z\\d]"),
  "A[KS]IA[A-Z\\d]{16}\\b",
  "SG\\.[\\w-]{22}\\.[\\w-]{43}",
  "(?<!-)eyJ[\\w-]{8,4096}\\.eyJ[\\w-]+\\.",
];
// In text that is escaped for JSON or a URL, a letter or a digit may stand for the space before a key.
const KEY = new RegExp(`(?:\\b|(?<=\\\\[nrt]|%[23][\\dA-F]))(?:${KEYS.join("|")})[\\w-]*`, "g");

const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,32}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z ]{0,32}PRIVATE KEY(?: BLOCK)?-----|$)/g;
const BEARER = /\b(Bearer {1,8})([\w.~+/-]{8}[\w.~+/-]*=*)(?![\w.~+/=-]|(?<==)\\?"\S)/gi;
// A password may hold `@` and `/` unescaped. It is no port, and it ends at the `@` before what can only be a host.
const URL_PASSWORD =
  /(:\/\/(?:\[REDACTED\]|[^\s/:"[]{0,256}):)(?!\d{1,5}[/?,;)'])((?:(?!:\/\/|@(?:localhost|[\w-]{1,63}\.[\w.-]{1,190})[:/?])[^\s"]){1,256})(?=@)/g;
const URL_TOKEN = /(:\/\/)([\w.~%-]{8,256})(?=:?@)/g;
// The MySQL driver of Go has no scheme: `user:password@tcp(host)/database`.
const DRIVER_PASSWORD = /(?<=\w:)[^\s:"]{1,128}(?=@(?:tcp|unix)\()/g;
const WEBHOOK = /(:\/\/(?:hooks?\.[\w.-]{1,190}|[\w.:-]{1,190}(?:\/[\w-]{1,32}){0,3}?\/webhook\w{0,2}))(\/[\w/@-]+)/g;
// A login with no name for its password: `curl -u user:password`, `mysql -ppassword` and Python's `auth=(user, password)`.
const LOGIN =
  /(\bcurl (?:[^\n]|(?<=\\)\n){0,512}?(?<=\s)(?:-u ?|--(?:proxy-)?user[ =])\\?["']?[^\s:"']{0,128}:|\bmysql(?:dump)? [^\n]{0,256}?(?<= )-p["']?|\b(?:auth=|BasicAuth)\((?:'[^'\n]{0,128}', ?'|"[^"\n]{0,128}", ?"))((?:[^\s"'\\]|\\(?!["'nr])){1,256})/g;
const COOKIE_OBJECT = /cookies?[\\"']{0,8} ?[:=] ?(?:\[Object: null prototype\] )?\{[^{}]{1,8192}/gi;
const COOKIE_ENTRY = /(?<![\w.-])([\w.-]{1,64})([\\"']{0,8}: ?(?:\W\[\d\dm)?\\{0,7}["'])([^"'\\]+)/g;
const TELEGRAM_BOT = /(?<=\b(?:bot)?\d{8,10}:)AA[\w-]{33}/g;

/** Replaces credentials that are recognisable by their format, whatever the context. */
export function replaceShapes(text: string, hide: Hide): string {
  if (text.length < 10) return text;
  // Most texts are a word or a path, and every shape but a key has one of these.
  if (!/[ :=(]/.test(text)) return text.replace(KEY, hide);
  const after =
    (isCredential: (value: string) => boolean) =>
    (whole: string, start: string, value: string): string =>
      isCredential(value) ? start + hide(value) : whole;
  let masked = text.replace(PRIVATE_KEY, hide).replace(KEY, hide).replace(BEARER, after(isBearerToken));
  const isPassword = (value: string): boolean => !isSetting(value);
  const cookie = (whole: string, name: string, between: string, value: string): string =>
    (isSessionCookie(name) ? isPassword(value) : looksIssued(value)) ? name + between + hide(value) : whole;
  masked = masked.replace(LOGIN, after(isPassword)).replace(COOKIE_OBJECT, (all) => all.replace(COOKIE_ENTRY, cookie));
  if (masked.includes(":AA")) masked = masked.replace(TELEGRAM_BOT, hide);
  if (/@(?:tcp|unix)\(/.test(masked)) masked = masked.replace(DRIVER_PASSWORD, hide);
  if (!masked.includes("://")) return masked;
  if (masked.includes("@"))
    masked = masked.replace(URL_PASSWORD, after(isPassword)).replace(URL_TOKEN, after(looksIssued));
  return masked.replace(WEBHOOK, (_, start: string, path: string) => start + replaceWebhookKey(path, hide));
}

/** Whoever has the last long part of a webhook's path can post to it. The parts before it are ids. */
export function replaceWebhookKey(path: string, hide: Hide): string {
  const parts = path.split("/");
  const index = parts.findLastIndex((part) => part.includes("[") || looksIssued(part));
  return parts.map((part, each) => (each === index ? hide(part) : part)).join("/");
}

/** The word is also English, as in "Bearer 2024-bonds". */
function isBearerToken(value: string): boolean {
  return looksIssued(value) || (value.length >= 12 && looksLikeCredential(value));
}
