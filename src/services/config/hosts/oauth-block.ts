import { isObject } from "../../../base/json/value.js";
import { advice } from "../../../base/report/advice.js";
import { given, type OAuthSettings, oauthFault } from "../../../wire/target/remote-settings.js";
import type { EntryReader } from "./entry-reader.js";
import { expand } from "./variables.js";

/** Cursor's block is `auth`, and it writes the client's fields in capitals. */
const BLOCKS = ["oauth", "auth"];
const APPLIED = [
  "enabled",
  "clientId",
  "CLIENT_ID",
  "clientSecret",
  "CLIENT_SECRET",
  "scope",
  "scopes",
  "redirectUri",
  "callbackPort",
];

/** How an entry signs in, if it says. */
export function oauthOf(reader: EntryReader, hasOwnToken: boolean): OAuthSettings | undefined {
  const block = BLOCKS.find((key) => reader.value(key) !== undefined);
  if (!block || reader.value(block) === false || reader.value(block, "enabled") === false) return undefined;
  if (hasOwnToken) {
    reader.warn(`has its own Authorization header, so its "${block}" settings are not applied.`);
    return undefined;
  }
  if (!isObject(reader.value(block))) {
    reader.warn(advice`has "${block}" settings in a form that is not applied. Sign in with {oauth}, or use {header}.`);
    return undefined;
  }
  const keys = reader.keys(block);
  for (const key of keys.filter((each) => !APPLIED.includes(each))) {
    reader.warn(`has "${block}.${key}", which is not applied.`);
  }
  const field = (...spellings: string[]): string | undefined => {
    const key = spellings.find((each) => keys.includes(each));
    return (key && expand(reader, block, key)) || undefined;
  };
  const [scopes, port] = [reader.value(block, "scopes"), field("callbackPort")];
  const settings = given({
    clientId: field("clientId", "CLIENT_ID"),
    clientSecret: field("clientSecret", "CLIENT_SECRET"),
    scope: Array.isArray(scopes)
      ? scopes.map((_, index) => expand(reader, block, "scopes", index)).join(" ") || undefined
      : field("scopes", "scope"),
    redirectUri: field("redirectUri") ?? (port && `http://localhost:${port}/callback`),
  });
  const fault = oauthFault(settings);
  if (fault) throw reader.problem("file", [block], `has "${block}" settings that cannot work.`, fault);
  return settings;
}
