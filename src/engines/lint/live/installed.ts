import { delimiter, isAbsolute, join } from "node:path";
import { kindOf } from "../../../base/files/paths.js";
import { usageProblem } from "../../../base/report/problem.js";
import { didYouMean } from "../../../base/text/suggest.js";
import type { HostId } from "../hosts.js";
import { claude } from "./hosts/claude.js";
import { codex } from "./hosts/codex.js";
import { gemini } from "./hosts/gemini.js";
import { opencode } from "./hosts/opencode.js";
import type { LiveHost } from "./live-host.js";

const LIVE_HOSTS = { claude, codex, gemini, opencode } satisfies Partial<Record<HostId, LiveHost>>;

export interface InstalledHost extends LiveHost {
  /** Its column of the matrix. */
  id: HostId;
  program: string;
}

/** The user's own copies of the hosts. One that is unknown or missing is an error. */
export function installedHosts(names: readonly string[]): InstalledHost[] {
  const known = Object.keys(LIVE_HOSTS) as (keyof typeof LIVE_HOSTS)[];
  const unknown = names.find((name) => !Object.hasOwn(LIVE_HOSTS, name));
  if (unknown !== undefined)
    throw usageProblem(`"${unknown}" is not a host that can be run.`, didYouMean(unknown, known, "Those are"));
  const hosts = known
    .filter((id) => names.includes(id))
    .map((id) => ({ ...LIVE_HOSTS[id], id, program: onPath(LIVE_HOSTS[id].command) ?? "" }));
  const missing = hosts.filter(({ program }) => program === "");
  if (missing.length === 0) return hosts;
  throw usageProblem(
    missing.map(({ title, command }) => `${title} is not installed: "${command}" is not on PATH.`).join(" "),
    `Install with: npm install --global ${missing.map(({ npmPackage }) => npmPackage).join(" ")}`,
  );
}

function onPath(command: string): string | undefined {
  const { PATH = "", PATHEXT = ".EXE;.CMD" } = process.env;
  const endings = process.platform === "win32" ? PATHEXT.split(";") : [""];
  return PATH.split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .flatMap((folder) => endings.map((ending) => join(folder, command + ending)))
    .find((path) => kindOf(path) === "file");
}
