import { basename, dirname, resolve } from "node:path";
import { readText } from "../../../base/files/read-text.js";
import { listAt, type Steps, textAt } from "../../../base/json/value.js";
import { isProblem, type Problem } from "../../../base/report/problem.js";
import type { EntryReader } from "./entry-reader.js";
import { nearestDotEnv } from "./env-file.js";
import { userFolders } from "./hosts.js";

const BRACES = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/;
const SHELL = new RegExp(`${BRACES.source}|\\$([A-Za-z_]\\w*)`);
const WINDOWS_SHELL = new RegExp(`${SHELL.source}|%([A-Za-z_]\\w*)%`);
const ANY_PLACEHOLDER = /\$\{([^}]+)\}/g;

/** The text at these steps, with the host's variables filled in. What is filled in is not expanded again. */
export function expand(reader: EntryReader, ...steps: Steps): string {
  const { host } = reader.entry;
  const text = reader.text(...steps);
  if (host.variables === "editor") {
    return text.replace(ANY_PLACEHOLDER, (written, name) => editorValue(reader, steps, name) ?? keep(reader, written));
  }
  for (const [written] of text.matchAll(ANY_PLACEHOLDER)) {
    if (host.variables === "none" || host.variables === "opencode" || !BRACES.test(written)) keep(reader, written);
  }
  if (host.variables === "none") return text;
  if (host.variables === "opencode") {
    return text.replace(/\{(env|file):([^}]+)\}/g, (written, kind, name) =>
      kind === "env"
        ? (reader.variable(name) ?? unsetValue(reader, steps, name, written))
        : fileText(reader, steps, name),
    );
  }
  const shell = platformOf(reader) === "win32" && steps[0] === "env" ? WINDOWS_SHELL : SHELL;
  return text.replace(new RegExp(host.variables === "shell" ? shell : BRACES, "g"), (written, braced, fallback) => {
    const name = braced ?? written.replace(/[$%]/g, "");
    const value = reader.variable(name) ?? dotEnvValue(reader, name);
    return (fallback === undefined ? value : value || fallback) ?? unsetValue(reader, steps, name, written);
  });
}

/** Like `expand`, and a leading `~` is the home folder. */
export function expandPath(reader: EntryReader, ...steps: Steps): string {
  return withHome(reader, steps, expand(reader, ...steps));
}

export function unsetProblem(reader: EntryReader, steps: Steps, name: string): Problem {
  const help = `Set it in the environment of this command: ${name}=… mcp-workbench …`;
  return reader.problem("usage", steps, `needs the variable ${name}, which is not set.`, help);
}

function withHome(reader: EntryReader, steps: Steps, path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homeOf(reader, steps));
}

function dotEnvValue(reader: EntryReader, name: string): string | undefined {
  const { entry, options } = reader;
  if (!entry.host.readsDotEnv) return undefined;
  const variables = nearestDotEnv(entry.project ?? options.cwd, userFolders(options.env, platformOf(reader)));
  if (!Object.hasOwn(variables, name)) return undefined;
  options.redactor?.addEnvironment({ [name]: variables[name] });
  return variables[name];
}

function fileText(reader: EntryReader, steps: Steps, path: string): string {
  try {
    const text = readText(resolve(dirname(reader.entry.file.path), withHome(reader, steps, path))).trim();
    // The form is there to keep a secret out of the config.
    reader.options.redactor?.addEnvironment({ secret: text });
    return text;
  } catch (error) {
    throw isProblem(error, "file") ? reader.problem("usage", steps, `needs {file:${path}}. ${error.message}`) : error;
  }
}

function homeOf(reader: EntryReader, steps: Steps): string {
  const home = userFolders(reader.options.env, platformOf(reader))?.home;
  if (home === undefined) throw unsetProblem(reader, steps, "HOME");
  return home;
}

function platformOf({ options }: EntryReader): NodeJS.Platform {
  return options.platform ?? process.platform;
}

function keep(reader: EntryReader, written: string): string {
  reader.warn(`has ${written}, which ${reader.entry.host.name} does not expand; it is passed on as written.`);
  return written;
}

function unsetValue(reader: EntryReader, steps: Steps, name: string, written: string): string {
  const { host } = reader.entry;
  const policy = host.unset?.[steps[0] === "env" ? "env" : "elsewhere"];
  if (!policy) throw unsetProblem(reader, steps, name);
  const outcome = policy === "empty" ? "it becomes an empty string" : `${written} stays as written`;
  reader.warn(
    `uses the variable ${name}, which is not set; as in ${host.name}, ${outcome}. Export ${name} to supply it.`,
  );
  return policy === "empty" ? "" : written;
}

function editorValue(reader: EntryReader, steps: Steps, placeholder: string): string | undefined {
  const [, kind, name = ""] = /^(env|input|command|config|workspaceFolder):(.+)/.exec(placeholder) ?? [];
  if (kind === "env") return reader.variable(name) ?? unsetValue(reader, steps, name, `\${${placeholder}}`);
  if (kind === "input") return inputValue(reader, steps, name);
  if (kind) {
    const help = "Put the value itself there, or use ${env:NAME}.";
    throw reader.problem("usage", steps, `uses \${${placeholder}}, which only the editor can work out.`, help);
  }
  const workspace = reader.entry.project ?? reader.options.cwd;
  if (placeholder === "workspaceFolder" || placeholder === "workspaceRoot") return workspace;
  if (placeholder === "workspaceFolderBasename") return basename(workspace);
  if (placeholder === "userHome") return homeOf(reader, steps);
  if (placeholder === "pathSeparator" || placeholder === "/") return platformOf(reader) === "win32" ? "\\" : "/";
  return undefined;
}

/** The editor would ask. We take the answer from the environment, or else the input's default. */
function inputValue(reader: EntryReader, steps: Steps, id: string): string {
  const variable = `MCP_WORKBENCH_INPUT_${id.toUpperCase().replace(/\W/g, "_")}`;
  const answer = reader.variable(variable);
  if (answer !== undefined) return answer;
  const input = listAt(reader.entry.file.data, "inputs").find((candidate) => textAt(candidate, "id") === id);
  const fallback = textAt(input, "default");
  if (fallback) {
    reader.warn(`gets the default of \${input:${id}}. Set ${variable} to give another answer.`);
    return fallback;
  }
  const description = textAt(input, "description");
  const asked = `asks for \${input:${id}}${description ? ` (${description})` : ""}, which has no answer.`;
  throw reader.problem(
    "usage",
    steps,
    asked,
    `Give it in the environment of this command: ${variable}=… mcp-workbench …`,
  );
}
