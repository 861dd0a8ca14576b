import { splitPlaceholders } from "../../base/files/shape/placeholders.js";
import { entriesOf, type Json, type JsonObject, listAt, objectAt, valueAt } from "../../base/json/value.js";
import { shellLine } from "../../base/text/escape.js";
import { serverBlock } from "./server-block.js";
import { isHttpTarget, type Target } from "./target.js";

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

/** A target as flags for a POSIX shell. It goes by a suite's server block, which knows what is secret in one. */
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

/** A suite's text as one word, with a shell variable for each of its `env` placeholders. */
export function shellWord(text: Json | undefined): string {
  const parts = splitPlaceholders(String(text));
  return parts.map((part) => (typeof part === "string" ? shellLine([part]) : `"$${part.steps[0]}"`)).join("") || "''";
}
