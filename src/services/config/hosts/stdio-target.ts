import { delimiter, resolve } from "node:path";
import { isObject, type Steps } from "../../../base/json/value.js";
import { isProblem } from "../../../base/report/problem.js";
import type { StdioTarget } from "../../../wire/target/target.js";
import type { EntryReader } from "./entry-reader.js";
import { readEnvFile } from "./env-file.js";
import { expand, expandPath } from "./variables.js";

export function stdioTarget(reader: EntryReader): StdioTarget {
  const { host, project } = reader.entry;
  const places = placesOf(reader);
  const [command = "", ...args] = places.words.map((steps) =>
    host.extendsPaths ? expandPath(reader, ...steps) : expand(reader, ...steps),
  );
  if (command.trim() === "") throw reader.problem("file", ["command"], 'has an empty "command".');
  const cwd = pathAt(reader, "cwd") ?? project;
  const env = Object.fromEntries([
    ...forwardedVariables(reader),
    ...envFileVariables(reader),
    ...ownVariables(reader, places.env),
  ]);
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

/** Where an entry has the words of its command line, and its variables. */
function placesOf(reader: EntryReader): { words: Steps[]; env: Steps } {
  const { commandForm } = reader.entry.host;
  const items = (...steps: Steps): Steps[] => reader.indexes(...steps).map((index) => [...steps, index]);
  if (commandForm === "list") return { words: items("command"), env: ["environment"] };
  if (commandForm === "block" && isObject(reader.value("command")))
    return { words: [["command", "path"], ...items("command", "args")], env: ["command", "env"] };
  return { words: [["command"], ...items("args")], env: ["env"] };
}

function pathAt(reader: EntryReader, key: string): string | undefined {
  if (reader.value(key) === undefined) return undefined;
  const { host, project } = reader.entry;
  if (host.ignores?.includes(key)) {
    reader.warn(`has "${key}", which ${host.name} does not read; it is ignored here too.`);
    return undefined;
  }
  return resolve(project ?? reader.options.cwd, expandPath(reader, key));
}

function ownVariables(reader: EntryReader, steps: Steps): [string, string][] {
  const names = reader.keys(...steps);
  for (const name of Object.keys(reader.value(...steps) ?? {})) {
    if (names.includes(name) || reader.variable(name) === undefined) continue;
    reader.warn(`sets ${name} to null, but inherits it anyway. Unset it before running this command.`);
  }
  return names.map((name) => {
    const inherited = reader.entry.host.extendsPaths && /^path$/i.test(name) && reader.variable("PATH");
    return [name, (inherited ? inherited + delimiter : "") + expand(reader, ...steps, name)];
  });
}

/** Codex passes on only some usual variables, and those that `env_vars` names. */
function forwardedVariables(reader: EntryReader): [string, string][] {
  const { minimalEnv, passesOn = [] } = reader.entry.host;
  const usual = (minimalEnv ? passesOn : []).flatMap((name): [string, string][] => {
    const value = reader.variable(name);
    return value === undefined ? [] : [[name, value]];
  });
  const named = reader.indexes("env_vars").flatMap((index): [string, string][] => {
    const name = reader.text("env_vars", index, ...(isObject(reader.value("env_vars", index)) ? ["name"] : []));
    const value = reader.variable(name);
    if (value !== undefined) return [[name, value]];
    reader.warn(`is not given the variable ${name}, which is not set. Export ${name} to supply it.`);
    return [];
  });
  return [...usual, ...named];
}

function envFileVariables(reader: EntryReader): [string, string][] {
  const file = pathAt(reader, "envFile");
  if (file === undefined) return [];
  try {
    return Object.entries(readEnvFile(file));
  } catch (error) {
    if (!isProblem(error, "file") || error.data.location) throw error;
    throw reader.problem("file", ["envFile"], `needs its "envFile". ${error.message}`);
  }
}
