import { resolve } from "node:path";
import { parseEnv } from "node:util";
import { readText } from "../../../base/files/read-text.js";
import { isObject } from "../../../base/json/value.js";
import { isProblem } from "../../../base/report/problem.js";
import type { StdioTarget } from "../../../wire/target/target.js";
import type { EntryReader } from "./entry-reader.js";
import { expand, homeOf } from "./variables.js";

export function stdioTarget(reader: EntryReader): StdioTarget {
  const { host, project } = reader.entry;
  const command = expand(reader, "command");
  if (command.trim() === "") throw reader.problem("file", ["command"], 'has an empty "command".');
  const args = reader.indexes("args").map((index) => expand(reader, "args", index));
  const cwd = pathAt(reader, "cwd") ?? project;
  const env = Object.fromEntries([...forwardedVariables(reader), ...envFileVariables(reader), ...ownVariables(reader)]);
  const relative = [command, ...args].find((word) => /^\.\.?[\\/]/.test(word));
  if (host.hasNoCwd && relative) {
    reader.warn(`has the relative path ${relative}, but ${host.name} starts servers in no particular folder.`);
  }
  return {
    transport: "stdio",
    command,
    args,
    ...(cwd !== undefined && { cwd }),
    ...(Object.keys(env).length > 0 && { env }),
    ...(host.minimalEnv && { minimalEnv: true }),
  };
}

function pathAt(reader: EntryReader, key: string): string | undefined {
  if (reader.value(key) === undefined) return undefined;
  const { host, project } = reader.entry;
  if (host.ignores?.includes(key)) {
    reader.warn(`has "${key}", which ${host.name} does not read; it is ignored here too.`);
    return undefined;
  }
  const path = expand(reader, key).replace(/^~(?=$|[\\/])/, () => homeOf(reader, [key]));
  return resolve(project ?? reader.options.cwd, path);
}

function ownVariables(reader: EntryReader): [string, string][] {
  const names = reader.keys("env");
  for (const name of Object.keys(reader.value("env") ?? {})) {
    if (names.includes(name) || reader.variable(name) === undefined) continue;
    reader.warn(`sets ${name} to null, but inherits it all the same. Unset it before running this command.`);
  }
  return names.map((name) => [name, expand(reader, "env", name)]);
}

/** Codex passes on only the variables that `env_vars` names. */
function forwardedVariables(reader: EntryReader): [string, string][] {
  return reader.indexes("env_vars").flatMap((index): [string, string][] => {
    const name = reader.text("env_vars", index, ...(isObject(reader.value("env_vars", index)) ? ["name"] : []));
    const value = reader.variable(name);
    if (value !== undefined) return [[name, value]];
    reader.warn(`is not given the variable ${name}, which is not set. Export ${name} to supply it.`);
    return [];
  });
}

function envFileVariables(reader: EntryReader): [string, string][] {
  const file = pathAt(reader, "envFile");
  if (file === undefined) return [];
  try {
    // Node drops a lone CR, which would join the lines.
    const text = readText(file).replace(/\r(?!\n)/g, "\n");
    return Object.entries(parseEnv(text)).map(([name, value]) => [name, String(value)]);
  } catch (error) {
    if (!isProblem(error, "file") || error.data.location) throw error;
    throw reader.problem("file", ["envFile"], `needs its "envFile". ${error.message}`);
  }
}
