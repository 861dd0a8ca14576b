import { basename, dirname, relative, resolve } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import { pathUnder } from "../../../base/files/path-under.js";
import { kindOf } from "../../../base/files/paths.js";
import { isProblem, messageOf, usageProblem } from "../../../base/report/problem.js";
import { isFailure, type Report } from "../../../base/report/report.js";
import { findSuites, isSuite } from "../../../engines/suite/find.js";
import { DEFAULT_SNAPSHOTS_DIR } from "../../../engines/suite/snapshots.js";
import { printableLine } from "../../../services/reporters/common/printable.js";
import { launchOf } from "../../../wire/target/launch-of.js";
import type { Target } from "../../../wire/target/target.js";
import { NOT_SOURCE_FOLDER, SOURCE, sourcesOf } from "../../../wire/target/target-files.js";
import { type Context, EXIT, type Exit } from "../context.js";
import type { ReportFlags } from "../reporting.js";
import { reportStop } from "../stopped-run.js";

// A save, or a build, is a burst of events.
const SETTLE_MS = 150;

// Editors' scratch files, and the temporary file of an atomic write.
const SCRATCH_FILE = /^[.#].*\.sw.$|^\.?#|~$|\.tmp$/;

/** Flags that override the given ones for one run. */
interface Request {
  updateSnapshots?: boolean;
  ids?: string[];
}

interface WatchFlags extends Request, ReportFlags {
  shard?: unknown;
  watchPath?: string[];
  snapshotsDir?: string;
}

interface Watched {
  paths: string[];
  /** The files that a run writes, which must not start the next one. */
  outputs: string[];
}

/** Runs, and runs again on each change. Every run restarts its servers. */
export async function watchCommand<Flags extends WatchFlags>(
  context: Context<Flags>,
  { paths, outputs }: Watched,
  once: (changed: { flags: Flags }, onTarget: (target: Target) => void) => Promise<{ exit: Exit; report: Report }>,
): Promise<Exit> {
  const { flags, output, messages, signal } = context;
  if (flags.json || flags.shard) throw usageProblem(`--watch does not go with ${flags.json ? "--json" : "--shard"}.`);
  const missing = flags.watchPath?.find((path) => !kindOf(path));
  if (missing) throw usageProblem(`--watch-path ${missing} does not exist.`);
  const named = new Set([...(await findSuites(paths)), ...(flags.watchPath ?? [])].map((path) => resolve(path)));
  const written = [...outputs, flags.snapshotsDir ?? DEFAULT_SNAPSHOTS_DIR];
  const changes = new Set<string>();
  const requests = new Requests(signal);
  let timer: NodeJS.Timeout | undefined;
  let hasWarned = false;
  const watchers = new Map<string, FSWatcher>();
  const scans: Promise<void>[] = [];
  const isGiven = (file: string): boolean => named.has(file) || isWithin(file, flags.watchPath ?? []);
  const mayCount = (file: string): boolean =>
    !isWithin(file, written) &&
    !SCRATCH_FILE.test(basename(file)) &&
    (isGiven(file) || SOURCE.test(file) || /\.(?:ya?ml|json)$/i.test(file));
  const add = (path: string): void => {
    const root = resolve(path);
    if (watchers.has(root)) return;
    const watcher = watchUnder(root, mayCount).on("all", (event, file) => {
      if (event.endsWith("Dir") || !mayCount(file)) return;
      if (!isGiven(file) && !SOURCE.test(file) && !(kindOf(file) && isSuite(file))) return;
      changes.add(file);
      clearTimeout(timer);
      timer = setTimeout(() => requests.add({}), SETTLE_MS);
    });
    watcher.on("error", (error) => {
      if (!hasWarned) output.warn(messages.suite.notWatched(root, messageOf(error)));
      hasWarned = true;
    });
    watchers.set(root, watcher);
    scans.push(new Promise((resolve) => watcher.once("ready", resolve).once("error", () => resolve())));
  };
  for (const path of [...named, ...paths.filter((each) => kindOf(each))]) add(path);
  const watchSource = (server: Target): void => {
    const target = launchOf(server);
    if (!target) return;
    if (/[\\/]/.test(target.command)) named.add(resolve(target.cwd ?? "", target.command));
    for (const path of flags.watchPath ? [] : sourcesOf(target)) add(path);
  };

  await Promise.all(scans);
  let [exit, rerunFailed]: [Exit, Request] = [EXIT.ok, {}];
  const stopKeys = onKeys({
    "\r": () => requests.add({}),
    f: () => requests.add(rerunFailed),
    u: () => requests.add({ updateSnapshots: true }),
    q: () => requests.end(),
  });
  for (let request: Request | undefined = {}; request; request = await requests.next()) {
    const [changed] = changes;
    changes.clear();
    if (changed)
      output.print(`${output.style.dim(messages.suite.changed(printableLine(relative(".", changed), 300)))}\n`);
    try {
      const run = await once({ flags: { ...flags, ...request } }, watchSource);
      [exit, rerunFailed] = [run.exit, onlyFailed(run.report)];
    } catch (error) {
      // A half-saved suite or a server that does not compile is what watching is for.
      if (!isProblem(error)) throw error;
      await reportStop(context, error.data);
      output.fatal(error.data);
      [exit, rerunFailed] = [EXIT.failed, {}];
    }
    await Promise.all(scans);
    const hint = process.stdin.isTTY ? ` ${messages.suite.watchKeys}` : "";
    if (!signal.aborted) output.print(`\n${output.style.cyan(messages.suite.watching)}${output.style.dim(hint)}\n`);
  }
  clearTimeout(timer);
  for (const watcher of watchers.values()) await watcher.close();
  stopKeys();
  return exit;
}

/** Starts from the parent, since editors replace files, and builds remove folders and make them again. */
function watchUnder(root: string, isWanted: (file: string) => boolean): FSWatcher {
  return watch(dirname(root), {
    ignoreInitial: true,
    ignored(given, stats) {
      const path = resolve(given);
      if (path === root || path === dirname(root)) return false;
      if (!isWithin(path, [root])) return true;
      return stats?.isFile() ? !isWanted(path) : stats !== undefined && NOT_SOURCE_FOLDER.test(basename(path));
    },
  });
}

function isWithin(file: string, paths: string[]): boolean {
  return paths.some((path) => pathUnder(path, file) !== undefined);
}

/** No filter can select a failed connection, setup or teardown, so then everything runs again. */
function onlyFailed({ tests }: Report): Request {
  const ids = tests.filter(isFailure).map(({ testId }) => testId);
  return ids.length === 0 || ids.some((id) => /^\(connect\)$|^(?:setup|teardown)[:-]/.test(id)) ? {} : { ids };
}

/** Holds one request, so that any number of changes during a run give one more run. */
class Requests {
  #pending: Request | undefined;
  #hasEnded = false;
  #wake = (): void => {};

  constructor(signal: AbortSignal) {
    this.#hasEnded = signal.aborted;
    signal.addEventListener("abort", () => this.end());
  }

  add(request: Request): void {
    this.#pending = request;
    this.#wake();
  }

  end(): void {
    this.#hasEnded = true;
    this.#wake();
  }

  async next(): Promise<Request | undefined> {
    if (!this.#pending && !this.#hasEnded)
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    const request = this.#hasEnded ? undefined : this.#pending;
    this.#pending = undefined;
    return request;
  }
}

function onKeys(actions: Record<string, () => void>): () => void {
  const { stdin } = process;
  if (!stdin.isTTY) return () => {};
  stdin.setRawMode(true).setEncoding("utf8");
  // In raw mode Ctrl-C is a key like any other.
  stdin.on("data", (key: string) =>
    key === "\x03" ? process.emit("SIGINT") : Object.hasOwn(actions, key) && actions[key]?.(),
  );
  return () => void stdin.setRawMode(false).pause();
}
