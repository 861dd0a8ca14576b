import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { DEFAULT_LIMITS } from "../../base/util/limits.js";
import { marked, OUR_MARKS } from "./tree-mark.js";

const IS_WINDOWS = process.platform === "win32";
const EXIT_AFTER_TERM_MS = 1500;
// The part of `exitMs` that an idle server gets. Only Linux shows whether it is still at work after that.
const IDLE_SHARE = process.platform === "linux" ? 1 / 25 : 1 / 5;

// Waits for its stdin to close, which happens however we die. Then it kills the process groups that it was last given
// and, where /proc shows them, descendants that left those groups and processes that carry our marker.
const WATCHDOG = `
below() { for child in $(cat /proc/$1/task/*/children); do echo $child; below $child; done; }
marked() { grep -lF "$1" /proc/[0-9]*/environ | cut -d/ -f3; }
while read -r line; do targets=$line; done
[ -z "$targets" ] || kill -9 $targets $(for target in $targets; do below \${target#-}; done) $(marked "$1")`;

const running = new Set<ProcessTree>();
let watchdog: ChildProcess | undefined;

/** A server and all that it started. On POSIX the server must lead a process group of its own. */
export class ProcessTree {
  readonly #exited: Promise<void>;
  #strays: number[] = [];
  #wasTaskkilled = false;

  constructor(
    readonly child: ChildProcessWithoutNullStreams,
    readonly pid: number,
    private readonly mark?: string,
  ) {
    this.#exited = new Promise((resolve) => child.once("exit", () => resolve()));
    if (running.size === 0) process.on("exit", killAll);
    running.add(this);
    tellWatchdog();
  }

  /** Closes stdin, waits, terminates, waits, and kills. `isIdle` says that the server has no work to finish. */
  async stop({ readsStdin = true, isIdle = false, exitMs = DEFAULT_LIMITS.exitMs } = {}): Promise<void> {
    if (readsStdin && !this.#hasExited()) {
      this.#findStrays();
      tellWatchdog();
      this.child.stdin.end();
      const limit = performance.now() + exitMs;
      // Whoever raises the limit knows that the server needs the time.
      const isBrief = isIdle && exitMs <= DEFAULT_LIMITS.exitMs;
      do await this.#exitWithin(isBrief ? exitMs * IDLE_SHARE : exitMs);
      while (!this.#hasExited() && performance.now() < limit && [this.pid, ...this.#strays].some(isBusy));
    }
    const deadline = performance.now() + EXIT_AFTER_TERM_MS;
    if (this.signal("SIGTERM")) {
      // A launcher dies at once, while the server behind it may still be tidying up.
      await this.#exitWithin(EXIT_AFTER_TERM_MS);
      while (this.#isAlive() && performance.now() < deadline) await new Promise((wake) => setTimeout(wake, 10));
      this.signal("SIGKILL");
      await this.#exitWithin(EXIT_AFTER_TERM_MS);
    }
    running.delete(this);
    if (running.size === 0) process.off("exit", killAll);
    tellWatchdog();
  }

  /** Passes on a signal that was meant for the server. On Windows that would end a `.cmd` shim and leave the rest. */
  forward(signal: NodeJS.Signals): void {
    if (IS_WINDOWS) this.signal("SIGKILL");
    else this.child.kill(signal);
  }

  /** Returns whether any process was there to receive it. */
  signal(signal: "SIGTERM" | "SIGKILL"): boolean {
    if (IS_WINDOWS) {
      if (this.#hasExited()) return false;
      const { status } = spawnSync("taskkill", ["/pid", String(this.pid), "/t", "/f"], { windowsHide: true });
      this.#wasTaskkilled ||= status === 0;
      return status === 0;
    }
    this.#findStrays();
    if (this.mark) this.#strays = [...new Set([...this.#strays, ...marked(this.mark, this.pid)])];
    return this.targets.filter((pid) => kill(pid, signal)).length > 0;
  }

  /** How the server ended. Windows gives an exit code to one that we ended, and a trace would show that as a crash. */
  get ending(): { code: number | null; signal: NodeJS.Signals | null } {
    const { exitCode: code, signalCode: signal } = this.child;
    return this.#wasTaskkilled ? { code: null, signal: "SIGKILL" } : { code, signal };
  }

  /** The process group, as a negative number, and the descendants last seen. */
  get targets(): number[] {
    return [-this.pid, ...this.#strays];
  }

  #findStrays(): void {
    if (!this.#hasExited()) this.#strays = [...new Set([...this.#strays, ...descendants(this.pid)])];
  }

  #hasExited(): boolean {
    return this.child.exitCode !== null || this.child.signalCode !== null;
  }

  #isAlive(): boolean {
    if (!this.#hasExited()) return true;
    // In a container with no init, dead orphans stay in the group as zombies.
    if (process.platform === "linux") return this.#strays.some(isRunning);
    return !IS_WINDOWS && kill(-this.pid, 0);
  }

  #exitWithin(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      void this.#exited.then(() => resolve(clearTimeout(timer)));
    });
  }
}

function killAll(): void {
  for (const tree of running) tree.signal("SIGKILL");
}

function kill(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

function tellWatchdog(): void {
  if (IS_WINDOWS) return;
  if (!watchdog) {
    watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "sh", OUR_MARKS], {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
      env: {},
    });
    // Without a shell there is no watchdog, and only a SIGKILL of this process can leave a server behind.
    watchdog.on("error", () => {}).stdin?.on("error", () => {});
    watchdog.unref();
    (watchdog.stdin as Socket | null)?.unref();
  }
  watchdog.stdin?.write(`${[...running].flatMap(({ targets }) => targets).join(" ")}\n`);
}

/** On Linux, finds even those that left the process group. Elsewhere the group is all that we know. */
function descendants(pid: number): number[] {
  try {
    return readdirSync(`/proc/${pid}/task`)
      .flatMap((thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [])
      .flatMap((child) => [Number(child), ...descendants(Number(child))]);
  } catch {
    return [];
  }
}

/** Whether one of its threads is computing, or waiting for a processor or a disk. */
function isBusy(pid: number): boolean {
  try {
    const stateOf = (thread: string): string => readFileSync(`/proc/${pid}/task/${thread}/stat`, "utf8");
    return readdirSync(`/proc/${pid}/task`).some((thread) => /\) [RD] /.test(stateOf(thread)));
  } catch {
    return false;
  }
}

function isRunning(pid: number): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
