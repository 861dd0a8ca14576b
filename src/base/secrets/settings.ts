import { replacePairs } from "./pairs.js";
import { kindOfName, type NameKind } from "./secret-names.js";
import { isSecret, looksIssued, looksLikeCredential, MASK, withoutScheme } from "./secret-values.js";
import { replaceShapes, replaceWebhookKey } from "./shapes.js";

/** A variable, a header or a flag, with its value. An argument that follows no flag has no name. */
export type Setting = [name: string, value: string];

/** Each argument of a command as a setting: `--key=value`, `KEY=value`, `Name: value`, or the value after a flag. */
export function settingsOfArguments(args: string[]): Setting[] {
  return args.map((argument, index): Setting => {
    const [, name, value] = /^([\w-]+)(?:=|:(?!\/\/) *)(.*)$/s.exec(argument) ?? [];
    const flag = args[index - 1] ?? "";
    const followsFlag = /^-[\w-]+$/.test(flag) && !argument.startsWith("--");
    if (followsFlag && (name === undefined || isSecret(flag, argument))) return [flag, argument];
    return [name ?? "", value ?? argument];
  });
}

/** A variable's name counts in lower case too, as in `npm_token`. */
function kindOfSetting(name: string): NameKind {
  if (/^(?:proxy-)?authorization$/i.test(name)) return "certain";
  return kindOfName(/^[a-z\d_]+$/.test(name) ? name.toUpperCase() : name);
}

/** The secrets in a setting: its whole value, or parts such as the password of a connection string. */
export function secretsOfSetting(name: string, value: string): string[] {
  const found = secretsInside(name, value);
  if (/authorization$/i.test(name)) {
    const [, scheme = "", credential = value] = /^([\w-]+) +(\S.*)$/.exec(value) ?? [];
    const login = /^basic$/i.test(scheme) ? Buffer.from(credential, "base64").toString() : "";
    if (scheme) found.push(credential, /:(.+)/.exec(login)?.[1] ?? login.replace(/:$/, ""));
  }
  if (/^cookie$/i.test(name)) found.push(...value.split(/; */).map(cookieValue).filter(looksIssued));
  if (isSecret(name, value, kindOfSetting(name))) found.push(withoutScheme(value));
  return [...new Set(found)].filter(Boolean);
}

function cookieValue(cookie: string): string {
  return cookie.slice(cookie.indexOf("=") + 1);
}

function secretsInside(name: string, value: string): string[] {
  const found: string[] = [];
  const keep = (secret: string): string => {
    // In a URL it is encoded, and the server may decode it.
    if (!secret.includes(MASK)) found.push(secret, value.includes("://") ? unescape(secret) : secret);
    return MASK;
  };
  replacePairs(replaceShapes(value, keep), keep);
  if (/webhook/i.test(name) && URL.canParse(value)) replaceWebhookKey(new URL(value).pathname, keep);
  return found;
}

// Meant to be shipped to browsers, or only the name of a credential.
const MEANT_TO_BE_SEEN = /(?:^|[_-])(?:public|publishable|anon|sentry_dsn)(?:$|[_-])|[_-]id$/i;

// Values like `postgres15` and `password123`, which a server may well print by coincidence.
const WORD_AND_NUMBER = /^[A-Za-z][a-z]{1,11}[_-]?\d{1,4}$/;

/** The secrets of a setting that are certainly credentials, so that disclosing one is a fault. */
export function credentialsOfSetting(name: string, value: string): string[] {
  if (MEANT_TO_BE_SEEN.test(name)) return [];
  const isCertain = kindOfSetting(name) === "certain";
  // A name such as `key` alone may label an id.
  const isUnderWeakName = (secret: string): boolean => !isCertain && secret === value;
  return secretsOfSetting(name, value).filter((secret) => {
    if (secret.includes("PRIVATE KEY-----")) return true;
    if (WORD_AND_NUMBER.test(secret)) return false;
    if (isUnderWeakName(secret)) return secret.length >= 16 && looksIssued(secret);
    // Words under a name such as `DB_SECRET` may only name an entry of a secret store.
    const mayBeName = /secret$/i.test(name) && !/\d/.test(secret) && !looksIssued(secret);
    return looksLikeCredential(secret) && !mayBeName;
  });
}
