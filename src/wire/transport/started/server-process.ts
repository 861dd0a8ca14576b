import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { advice } from "../../../base/report/advice.js";
import { type Evidence, Problem, type ProblemData } from "../../../base/report/problem.js";
import { formatDuration } from "../../../base/text/escape.js";
import type { HttpTarget, StdioTarget } from "../../target/target.js";
import { TrafficLog } from "../../trace/traffic-log.js";
import { Dialer, portOf } from "../dialer.js";
import { launch, launchEvidence } from "../launch.js";
import { NetworkProblem } from "../network-problem.js";
import type { ProcessTree } from "../process-tree.js";
import { StderrLines } from "../stderr-lines.js";
import { LAST_OUTPUT_MS } from "../stdio.js";
import { within } from "../timers.js";

const POLL_MS = 25;
const DIAL_MS = 1000;
const PORT_RELEASE_MS = 2000;

/** One start of an HTTP server. */
export class ServerProcess {
  /** Resolves when the port answers, or the process has ended. */
  readonly ready: Promise<void>;
  /** Resolves with `ending`. */
  readonly ended: Promise<ProblemData>;
  ending: ProblemData | undefined;
  /** Set if it ended by itself. */
  exit: ProcessTree["ending"] | undefined;
  /** Whether a connection has been told of its end, or there is nothing to tell. */
  isEndKnown = false;
  /** Each gets the lines of stderr. There is one for each open connection. */
  readonly #readers = new Set<(line: string) => void>();
  readonly #url: URL;
  readonly #stderr: TrafficLog;
  readonly #stdout: TrafficLog;
  readonly #lines: StderrLines[] = [];
  #readUpTo = 0;
  #tree: ProcessTree | undefined;
  #isListening = false;
  #stopping: Promise<void> | undefined;
  #announceEnd!: (ending: ProblemData) => void;

  constructor(
    private readonly target: HttpTarget,
    readonly command: StdioTarget,
    { limits, redactor }: TrafficLog,
    previous?: ServerProcess,
  ) {
    this.#url = new URL(target.url);
    const newLog = (): TrafficLog => new TrafficLog({ ...limits, logBytes: limits.stderrBytes }, redactor);
    [this.#stderr, this.#stdout] = [newLog(), newLog()];
    this.#stderr.listen(() => this.#passOn());
    this.ended = new Promise((resolve) => {
      this.#announceEnd = resolve;
    });
    this.ready = this.#start(previous).catch((error: unknown) =>
      this.#end((error instanceof Problem ? error : new NetworkProblem(this.#url, error)).data),
    );
  }

  get isInUse(): boolean {
    return this.#readers.size > 0;
  }

  /** The reader first gets what no connection has seen yet. Returns the function that removes it. */
  read(reader: (line: string) => void): () => void {
    this.#readers.add(reader);
    this.#passOn();
    return () => void this.#readers.delete(reader);
  }

  /** Logs a line that has not ended yet. */
  flush(): void {
    for (const lines of this.#lines) lines.flush();
  }

  notListeningAfter(milliseconds: number): ProblemData {
    return {
      code: "timeout",
      message: `The start-up timed out: nothing listened on ${this.#url.host} within ${formatDuration(milliseconds)}.`,
      help: advice`Check that the command serves HTTP, on the URL's host and port. If it is slow to start, raise {startupTimeout}.`,
      evidence: this.#evidence(),
    };
  }

  stop(): Promise<void> {
    this.isEndKnown = true;
    this.#end({ code: "closed", message: "The server was stopped." });
    return this.#kill();
  }

  async #start(previous: ServerProcess | undefined): Promise<void> {
    await previous?.stop();
    await new Dialer(this.target).allowed(this.#url);
    if (await this.#answers()) {
      throw new Problem({
        code: "spawn",
        message: `Port ${portOf(this.#url)} of ${this.#url.hostname} is already taken, so the server was not started.`,
        help: "Stop what listens there, or use another port. To test a server that is already running, give only its URL.",
        evidence: launchEvidence(this.command),
      });
    }
    if (this.ending) return;
    this.#tree = await launch(this.command);
    this.#follow(this.#tree);
    while (!this.ending && !(await this.#answers())) await sleep(POLL_MS);
    this.#isListening = !this.ending;
  }

  #follow(tree: ProcessTree): void {
    const { child } = tree;
    for (const name of ["stdout", "stderr"] as const) {
      const lines = new StderrLines(name === "stdout" ? this.#stdout : this.#stderr);
      this.#lines.push(lines);
      child[name].on("data", (chunk: Buffer) => lines.push(chunk));
    }
    child.stdin.on("error", () => {});
    const closed = new Promise((resolve) => child.once("close", resolve));
    child.once("exit", async () => {
      await within(LAST_OUTPUT_MS, closed);
      if (this.ending) return;
      this.exit = tree.ending;
      const { code, signal } = this.exit;
      const how = signal ? `was killed by ${signal}` : `exited with code ${code}`;
      const help =
        code === 0
          ? "A server that is started for a URL must serve HTTP, and stay in the foreground."
          : "Its output may say why. If not, run the command by itself.";
      this.#end({ code: "closed", message: `The server ${how}.`, help, evidence: this.#evidence() });
      void this.#kill();
    });
  }

  /** Once it serves, its stdout is mostly an access log. */
  #evidence(): Evidence[] {
    this.flush();
    const stdout = this.#isListening ? [] : this.#stdout.stderrSince(0).map(({ text }) => ({ label: "stdout", text }));
    return [...launchEvidence(this.command), ...stdout, ...this.#stderr.stderrSince(0)];
  }

  #passOn(): void {
    if (!this.isInUse) return;
    for (const entry of this.#stderr.since(this.#readUpTo))
      if (entry.kind === "stderr") for (const reader of this.#readers) reader(entry.text);
    this.#readUpTo = this.#stderr.mark;
  }

  #end(ending: ProblemData): void {
    this.ending ??= ending;
    this.#announceEnd(this.ending);
  }

  #kill(): Promise<void> {
    this.#stopping ??= this.ready.then(async () => {
      if (!this.#tree) return;
      await this.#tree.stop({ readsStdin: false });
      for (const pipe of this.#tree.child.stdio) pipe?.destroy();
      // A container gives up its port a moment after the command that ran it has ended.
      const deadline = performance.now() + PORT_RELEASE_MS;
      while (this.#isListening && performance.now() < deadline && (await this.#answers())) await sleep(POLL_MS);
    });
    return this.#stopping;
  }

  /** It sends nothing. A container's forwarded port accepts at once, and hangs up while nothing is behind it. */
  async #answers(): Promise<boolean> {
    const dialer = new Dialer(this.target);
    try {
      const socket = await within(DIAL_MS, dialer.open(this.#url));
      return socket !== undefined && !(await within(POLL_MS, once(socket.resume(), "close")));
    } catch {
      return false;
    } finally {
      dialer.close();
    }
  }
}
