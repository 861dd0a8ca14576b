import { replacePairs } from "./pairs.js";
import { isSetting, kindOfName, type NameKind } from "./secret-names.js";
import { isPath, isSecret, looksIssued, looksLikeCredential, MASK, withoutScheme } from "./secret-values.js";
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

/** Whether a server's own setting is a secret where it is given, even if its value is a mere word. */
export function isSecretSetting(name: string, value: string): boolean {
  const kind = kindOfSetting(name);
  const isNamedSo =
    kind === "generic" ? /(?:[Kk]ey|sig)$|^[A-Z\d_]+$/.test(name) : kind === "certain" || kind === "ambiguous";
  return isNamedSo && !isSetting(value) && !isPath(value) && !/tokens$/i.test(name);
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

const MEANT_TO_BE_SEEN = new RegExp(
  [
    // Shipped to browsers
    "(?:^|[_-])(?:public|publishable|anon|sentry_dsn)(?:$|[_-])",
    // The id of something
    "[_-](?:id|audience|issuer|project|tenant|bucket|vault)$",
    "(?:file|sheet|doc|document|collection|board|item|kms|step|plan|job)[_-]?key$|^(?:base|quote)_token$",
    // What a shell or CI says about the run, which may quote anything
    "^npm_(?:lifecycle|package)_|^sudo_|^(?:hudson|jenkins)_\\w*cookie$|_(?:ref|branch|title|message|description)$",
  ].join("|"),
  "i",
);

// Only the name of a credential: an entry of a secret store, the id of an AWS key, an SSH key's file, or a field.
const REFERENCE =
  /^arn:aws|^A[KS]IA[A-Z\d]{16}$|^id_(?:rsa|ecdsa|ed25519)|^[a-z]{1,12}_(?:secret|key)$|^[a-z-]+\d{0,4}(?:\/[a-z_-]+\d{0,4}[a-z_-]*)+$/;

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
    if (WORD_AND_NUMBER.test(secret) || REFERENCE.test(secret)) return false;
    // A development database often has one word for its password, its user and its name.
    if (value.includes(`//${secret}:${secret}@`) || (value.includes(`:${secret}@`) && value.endsWith(`/${secret}`)))
      return false;
    if (isUnderWeakName(secret)) return secret.length >= 16 && looksIssued(secret);
    // Words under a name such as `DB_SECRET` may only name an entry of a secret store.
    const mayBeName = /secret$/i.test(name) && !/\d/.test(secret) && !looksIssued(secret);
    return looksLikeCredential(secret) && !mayBeName;
  });
}
