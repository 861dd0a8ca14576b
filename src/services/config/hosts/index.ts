import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { advice } from "../../../base/report/advice.js";
import { isProblem, Problem } from "../../../base/report/problem.js";
import { didYouMean } from "../../../base/text/suggest.js";
import { isHttpTarget, type Target } from "../../../wire/target/target.js";
import { targetOf } from "./entry-target.js";
import { type Entry, type Search, type SearchOptions, searchHosts } from "./search.js";

export type { SearchOptions };

export interface HostServer {
  target: Target;
  host: string;
  file: string;
  warnings: string[];
}

/** The server that a host's config file knows by this name. `otherNames` are suggested too if none does. */
export async function findHostServer(
  name: string,
  options: SearchOptions,
  otherNames: string[] = [],
): Promise<HostServer> {
  const search = await searchHosts(options);
  const [entry, ...others] = search.entries.filter((candidate) => candidate.name === name);
  if (!entry) throw unknownServer(name, search, otherNames);
  const { target, warnings } = targetOf(entry, options);
  const rivals = others.filter((other) => !isSameServer(entry, other, options));
  if (rivals.length > 0) {
    const using = `Using the server "${name}" of ${describe(entry)}.`;
    warnings.push(
      `${using} It is defined differently in ${rivals.map(describe).join(", ")}${advice`; choose with {serverConfig}`}.`,
    );
  }
  return { target, host: entry.host.name, file: entry.file.path, warnings: [...search.broken, ...warnings] };
}

function describe({ file, host, steps }: Entry): string {
  return `${file.path} (${host.name}${steps[0] === "projects" ? ", local scope" : ""})`;
}

function isSameServer(entry: Entry, other: Entry, options: SearchOptions): boolean {
  const essence = (of: Entry): Target => {
    const { target } = targetOf({ ...of, host: { ...of.host, minimalEnv: false } }, options);
    return isHttpTarget(target)
      ? { ...target, transport: undefined }
      : { ...target, cwd: resolve(options.cwd, target.cwd ?? "") };
  };
  try {
    return isDeepStrictEqual(essence(entry), essence(other));
  } catch (error) {
    if (isProblem(error)) return false;
    throw error;
  }
}

function unknownServer(
  name: string,
  { entries, filesRead, filesAbsent, broken }: Search,
  otherNames: string[],
): Problem {
  const names = [...new Set([...otherNames, ...entries.map((entry) => entry.name)])];
  const isOneFile = filesRead.length === 1 && filesAbsent.length + broken.length === 0;
  const hint =
    didYouMean(name, names, "The servers found are") ??
    (isOneFile ? "The file defines no servers." : advice`No servers were found. Name a file with {serverConfig}.`);
  const lists = { "Files searched": filesRead, "Looked for, but absent": filesAbsent };
  return new Problem({
    code: "usage",
    message: `There is no server "${name}" in ${isOneFile ? filesRead[0] : "the hosts' config files"}.`,
    help: [hint, ...broken].join("\n"),
    evidence: Object.entries(lists).flatMap(([label, files]) =>
      files.length > 0 ? [{ label, text: files.join("\n") }] : [],
    ),
  });
}
