import { splitPlaceholders } from "../files/placeholders.js";
import { stringifyJson } from "../json/codec.js";
import {
  entriesOf,
  type Json,
  type JsonObject,
  listAt,
  mapChildren,
  objectAt,
  textAt,
  valueAt,
} from "../json/value.js";
import { serverBlock } from "../suite/index.js";
import { shellLine } from "../text/escape.js";
import { isHttpTarget, type Target } from "../trace/target.js";
import type { Case } from "./cases.js";
import type { FuzzOptions } from "./options.js";
import type { Secrets } from "./secrets.js";

const LONG_REPEAT = /(.{1,40}?)\1{39,}/g;
// No JSON that we print has this character unescaped, so it can mark where a variable goes.
const MARK = "\n";

const OAUTH_FLAGS = {
  grant: "--oauth-grant",
  scope: "--oauth-scope",
  clientId: "--oauth-client-id",
  clientSecretFromEnv: "--oauth-client-secret-env",
  privateKeyFile: "--oauth-private-key",
  clientMetadataUrl: "--oauth-client-metadata-url",
  issuer: "--oauth-issuer",
  redirectUri: "--oauth-redirect-uri",
  cacheFile: "--oauth-cache",
};
const NETWORK_FLAGS = {
  proxy: "--proxy",
  caFile: "--ca-file",
  clientCertFile: "--client-cert",
  clientKeyFile: "--client-key",
};

/** A `call` for a POSIX shell. It is one line of ASCII arguments, with a variable in place of each secret. */
export function callLine(call: Case, flags: string[], target: Target, options: FuzzOptions, secrets: Secrets): string {
  const { protocolVersion, serverWords, logLevel, fixtures = {} } = options;
  const { roots = [], sampling, elicitation } = fixtures;
  const answer = elicitation?.content ?? elicitation?.action;
  const valued: [string, string | undefined][] = [
    ["--protocol-version", protocolVersion],
    ["--log-level", logLevel],
    ["--sampling", textAt(sampling, "content", "text")],
    ...roots.map(({ uri }): [string, string] => ["--root", uri]),
  ];
  const given = valued.flatMap(([flag, value]) =>
    value === undefined ? [] : [flag, options.redactor?.text(value) ?? value],
  );
  return [
    shellLine(["mcp-workbench", "call", call.tool]),
    jsonWord(call.args, secrets),
    shellLine([...flags, ...given]),
    answer !== undefined && `--elicit ${typeof answer === "string" ? shellLine([answer]) : jsonWord(answer, secrets)}`,
    serverWords ? shellLine(serverWords) : targetWords(target).join(" "),
  ]
    .filter(Boolean)
    .join(" ");
}

function jsonWord(value: Json, secrets: Secrets): string {
  const names = [...secrets.variables.values()];
  const marked = (part: Json): Json => {
    const name = typeof part === "string" ? secrets.variables.get(part) : undefined;
    return name ? `\u0001${names.indexOf(name)}\u0001` : mapChildren(part, marked);
  };
  return stringifyJson(marked(value))
    .replace(/[\u007f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .replace(/"\\u0001(\d+)\\u0001"/g, (_, index) => `"${MARK}${names[Number(index)]}${MARK}"`)
    .split(MARK)
    .map((part, index) => (index % 2 === 1 ? `"$${part}"` : abridged(part)))
    .join("");
}

/** A string of 5,000 letters would be cut in a report, so the shell is told to make it. */
function abridged(text: string): string {
  let [word, copied] = ["", 0];
  for (const { 0: run, 1: unit = "", index } of text.matchAll(LONG_REPEAT)) {
    const format = shellLine([`%.0s${unit.replaceAll("\\", "\\\\").replaceAll("%", "%%")}`]);
    word += `${quoted(text.slice(copied, index))}"$(printf ${format} $(seq ${run.length / unit.length}))"`;
    copied = index + run.length;
  }
  return word + quoted(text.slice(copied));
}

function quoted(text: string): string {
  return text && shellLine([text]);
}

/** A suite's text as one word, with a shell variable for each of its `env` placeholders. */
export function shellWord(text: Json | undefined): string {
  const parts = splitPlaceholders(String(text));
  return parts.map((part) => (typeof part === "string" ? quoted(part) : `"$${part.steps[0]}"`)).join("") || "''";
}

/** From the server block of a suite, which already knows what is secret in a target. */
export function targetWords(target: Target): string[] {
  const { server } = serverBlock(target);
  const option = (flag: string, text: Json | undefined): string[] =>
    text === undefined ? [] : [flag, shellWord(text)];
  const each = (key: string, words: (name: string, value: Json) => string[]): string[] =>
    entriesOf(objectAt(server as JsonObject, key) ?? {}).flatMap(([name, value]) => words(name, value));
  if (isHttpTarget(target)) {
    return [
      ...option("--url", server.url),
      ...option("--transport", server.transport),
      ...each("headers", (name, value) => option("--header", `${name}: ${value}`)),
      ...each("headersFromEnv", (name, variable) => option("--header", `${name}: \${{ env.${variable} }}`)),
      ...(server.oauth ? ["--oauth"] : []),
      ...Object.entries(OAUTH_FLAGS).flatMap(([key, flag]) => option(flag, valueAt(server, "oauth", key))),
      ...Object.entries(NETWORK_FLAGS).flatMap(([key, flag]) => option(flag, server[key])),
      ...(server.blockPrivate ? ["--block-private"] : []),
    ];
  }
  return [
    ...option("--cwd", server.cwd),
    ...(target.minimalEnv ? ["--minimal-env"] : []),
    ...each("env", (name, value) => option("--env", `${name}=${value}`)),
    "--",
    ...[server.command, ...listAt(server, "args")].map(shellWord),
  ];
}
