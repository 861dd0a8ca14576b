import { dirname, resolve } from "node:path";
import { kindOf } from "../../base/files/paths.js";
import { FIELDS, valueIn } from "./fields.js";
import { launchOf } from "./launch-of.js";
import type { StdioTarget, Target } from "./target.js";

/** Whatever may name a file that is read to start or reach this server, such as its script. */
export function filesOfTarget(target: Target): (string | undefined)[] {
  const named = FIELDS.filter(({ value }) => value === "file").map(
    (field) => valueIn(target, field) as string | undefined,
  );
  const launch = launchOf(target);
  if (!launch) return named;
  const { command, args = [], env = {}, cwd = "." } = launch;
  const values = args.map((word) => word.slice(word.indexOf("=") + 1));
  // Node finds server.js for `node server`.
  const scripts = args.map((word) => `${word}.js`);
  return [
    ...named,
    ...[command, ...args, ...values, ...scripts, ...Object.values(env)].map((word) => resolve(cwd, word)),
  ];
}

// Excludes data and logs, which a server may write while it is tested, restarting a watched run for ever.
export const SOURCE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|scala|cs|fs|rb|php|swift|exs?|dart|lua|zig|[ch](?:pp)?|cc|sh|toml|jar|dll)$|(?:^|[\\/])(?:package\.json|go\.mod)$/;

export const NOT_SOURCE_FOLDER = /^(?:\..+|node_modules|__pycache__|venv|site-packages|target|obj|vendor|coverage)$/;

// How uv, dotnet, npm and go are told where the project is.
const PROJECT_FLAG = /^(?:--directory|--project|--prefix|-C)$/;

/** Where a server's source may be: its working directory, its project, the folders of its scripts, and its program. */
export function sourcesOf(target: StdioTarget): string[] {
  const { command, args = [] } = target;
  const cwd = resolve(target.cwd ?? "");
  const projects = args
    .filter((_, index) => PROJECT_FLAG.test(args[index - 1] ?? ""))
    .map((word) => resolve(cwd, word));
  return [
    cwd,
    ...projects.filter((path) => kindOf(path) === "folder"),
    ...scriptsOf(target).map(dirname),
    ...(/[\\/]/.test(command) ? [resolve(cwd, command)] : []),
  ];
}

/** The source files on a server's command line. */
export function scriptsOf({ args = [], cwd = "" }: StdioTarget): string[] {
  return args.map((word) => resolve(cwd, word)).filter((path) => SOURCE.test(path) && kindOf(path) === "file");
}

/** The files that may be where a server begins, the likeliest first. A dependency's are not the author's. */
export function entryFiles(server: Target | undefined): string[] {
  const target = server && launchOf(server);
  if (!target) return [];
  const program = resolve(target.cwd ?? "", target.command);
  const files = [...scriptsOf(target), ...(kindOf(program) === "file" ? [program] : [])];
  return files.filter((file) => !/[\\/](?:node_modules|\.?venv)[\\/]/.test(file));
}
