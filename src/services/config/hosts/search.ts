import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readText } from "../../../base/files/read-text.js";
import { entriesOf, isObject, type Json, objectAt, type Steps, valueAt } from "../../../base/json/value.js";
import { formatLocation, isProblem, Problem } from "../../../base/report/problem.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import { type ConfigFile, parseJsonFile, parseTomlFile } from "./config-file.js";
import { hostByContent, serverSteps, unknownForm } from "./form.js";
import { ANY_HOST, CLAUDE_CODE, CODEX, HOSTS, type Host, userFolders } from "./hosts.js";

export interface SearchOptions {
  /** Read this file alone. */
  file?: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  platform?: NodeJS.Platform;
  /** Learns the values that are filled in from files, as it learns the shell's. */
  redactor?: Redactor;
  /** The user named the file, and none of its servers. */
  isListing?: boolean;
}

/** One server as a host's file has it. */
export interface Entry {
  name: string;
  value: Json;
  host: Host;
  file: ConfigFile;
  steps: Steps;
  /** The root of the project that it belongs to, if it belongs to one. */
  project?: string;
}

export interface Search {
  /** The one that wins comes first. */
  entries: Entry[];
  filesRead: string[];
  filesAbsent: string[];
  /** A sentence for each file that was found but could not be read. */
  broken: string[];
}

interface Source {
  path: string;
  host: Host;
  project?: string;
}

export async function searchHosts(options: SearchOptions): Promise<Search> {
  const projects = projectFolders(resolve(options.cwd));
  const sources = usualSources(projects, options);
  if (options.file !== undefined) return readGivenFile(resolve(options.cwd, options.file), sources, projects);
  const search: Search = { entries: [], filesRead: [], filesAbsent: [], broken: [] };
  for (const source of sources) {
    if (!existsSync(source.path)) {
      search.filesAbsent.push(source.path);
      continue;
    }
    try {
      search.entries.push(...entriesIn(await parseFile(source, readText(source.path)), source, projects));
      search.filesRead.push(source.path);
    } catch (error) {
      if (!isProblem(error, "file")) throw error;
      const { location, message } = error.data;
      search.broken.push(`Skipped ${location ? formatLocation(location) : source.path}: ${message}`);
    }
  }
  return search;
}

/** `cwd` and the folders above it up to the root of its repository, nearest first. */
function projectFolders(cwd: string): string[] {
  const folders: string[] = [];
  for (let folder = cwd; folder !== folders.at(-1); folder = dirname(folder)) {
    folders.push(folder);
    if (existsSync(join(folder, ".git"))) return folders;
  }
  return [cwd];
}

function usualSources(projects: string[], { cwd, env, platform = process.platform }: SearchOptions): Source[] {
  const folders = userFolders(env, platform);
  const ofUser = HOSTS.flatMap((host) =>
    (folders ? host.userFiles(folders) : []).map((path) => ({ path: resolve(cwd, path), host })),
  );
  const ofProjects = projects.flatMap((project) =>
    HOSTS.flatMap((host) => (host.projectFiles ?? []).map((file) => ({ path: join(project, file), host, project }))),
  );
  // The home folder is not a project, though its files have the same paths as a project's.
  return [...ofProjects.filter(({ path }) => !ofUser.some((other) => other.path === path)), ...ofUser];
}

async function readGivenFile(path: string, usual: Source[], projects: string[]): Promise<Search> {
  const text = readText(path);
  const byPath = usual.find((source) => source.path === path) ?? sourceByPath(path);
  const isToml = /^\s*\[+\s*["']?mcp_servers\b/m.test(text);
  const file = await parseFile(byPath ?? { path, host: isToml ? CODEX : ANY_HOST }, text);
  const byContent = hostByContent(file.data, text);
  // Visual Studio keeps VS Code's form under the name of Claude Code's file.
  const isOwnForm = byPath && (byPath.host !== CLAUDE_CODE || serverSteps(file.data, CLAUDE_CODE));
  const host = isOwnForm ? byPath.host : (byContent ?? byPath?.host ?? ANY_HOST);
  if (!serverSteps(file.data, host) && !objectAt(file.data, "projects")) throw unknownForm(file, byPath?.host);
  const source = { ...byPath, path, host };
  return { entries: entriesIn(file, source, projects), filesRead: [path], filesAbsent: [], broken: [] };
}

function sourceByPath(path: string): Source | undefined {
  const slashed = path.replaceAll("\\", "/");
  const host = HOSTS.find(({ pathPattern }) => pathPattern?.test(slashed));
  const projectFile = host?.projectFiles?.find((file) => slashed.endsWith(`/${file}`));
  return host && { path, host, ...(projectFile && { project: resolve(path.slice(0, -projectFile.length)) }) };
}

async function parseFile({ path, host }: Source, text: string): Promise<ConfigFile> {
  return host === CODEX ? parseTomlFile(path, text) : parseJsonFile(path, text);
}

function entriesIn(file: ConfigFile, { host, project }: Source, projects: string[]): Entry[] {
  const keys = host.hasLocalScope ? Object.keys(objectAt(file.data, "projects") ?? {}) : [];
  const local = projects.flatMap((folder) =>
    keys.filter((key) => resolve(key) === folder).map((key) => ({ steps: ["projects", key], project: folder })),
  );
  return [...local, { steps: [], project }].flatMap((scope) => {
    const steps = [...scope.steps, ...(serverSteps(valueAt(file.data, ...scope.steps), host) ?? [host.serversKey])];
    const servers = valueAt(file.data, ...steps) ?? {};
    if (!isObject(servers)) {
      const message = `"${host.serversKey}" must be an object that maps each server's name to its entry.`;
      throw new Problem({ code: "file", message, location: file.locate(steps) });
    }
    return entriesOf(servers)
      .filter(([name]) => name !== "$schema")
      .map(([name, value]) => ({ ...scope, name, value, host, file, steps: [...steps, name] }));
  });
}
