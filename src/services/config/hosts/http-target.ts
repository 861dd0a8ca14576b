import { distinctBy } from "../../../base/util/distinct.js";
import type { HttpTarget } from "../../../wire/target/target.js";
import type { EntryReader } from "./entry-reader.js";
import { oauthOf } from "./oauth-block.js";
import { expand, unsetProblem } from "./variables.js";

export const SUPPORTED = "MCP Workbench speaks stdio, Streamable HTTP and HTTP+SSE.";

export function httpTarget(reader: EntryReader, urlKey: string, transport: HttpTarget["transport"]): HttpTarget {
  const url = expand(reader, urlKey);
  const scheme = /^([a-z][\w+.-]*):\/\//i.exec(url)?.[1];
  if (scheme && !/^https?$/i.test(scheme)) {
    throw reader.problem("usage", [urlKey], `is reached over ${scheme}://, which is not supported.`, SUPPORTED);
  }
  if (!scheme || !URL.canParse(url)) {
    // An unset variable is the likely cause, and its warning would be lost with the target.
    const help = [...reader.warnings].join(" ") || undefined;
    throw reader.problem("file", [urlKey], `has a "${urlKey}" that is no http:// or https:// address.`, help);
  }
  const written = ["headers", "http_headers"].flatMap((key) =>
    reader.keys(key).map((name): [string, string] => [name, expand(reader, key, name)]),
  );
  const all = [...written, ...headersFromVariables(reader), ...bearerHeader(reader)];
  // Header names ignore case, so a later one replaces an earlier one however it is spelt.
  const headers = Object.fromEntries(distinctBy(all, ([name]) => name.toLowerCase()));
  const oauth = oauthOf(
    reader,
    all.some(([name]) => /^authorization$/i.test(name)),
  );
  return { ...(transport && { transport }), url, ...(all.length > 0 && { headers }), ...(oauth && { oauth }) };
}

function headersFromVariables(reader: EntryReader): [string, string][] {
  return reader.keys("env_http_headers").flatMap((header): [string, string][] => {
    const name = reader.text("env_http_headers", header);
    const value = reader.variable(name);
    if (value) return [[header, value]];
    reader.warn(
      `is not sent the header ${header}, because the variable ${name} is not set. Export ${name} to supply it.`,
    );
    return [];
  });
}

function bearerHeader(reader: EntryReader): [string, string][] {
  if (reader.value("bearer_token") !== undefined) {
    const help = 'Put the token in a variable, and name that in "bearer_token_env_var".';
    throw reader.problem("file", [], 'has an inline "bearer_token", which Codex refuses.', help);
  }
  if (reader.value("bearer_token_env_var") === undefined) return [];
  const name = reader.text("bearer_token_env_var");
  const token = reader.variable(name);
  if (!token) throw unsetProblem(reader, ["bearer_token_env_var"], name);
  return [["Authorization", `Bearer ${token}`]];
}
