import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { advice } from "../../base/report/advice.js";
import { type Evidence, Problem } from "../../base/report/problem.js";
import type { StdioTarget } from "../target/target.js";
import { LineSplitter } from "../trace/line-splitter.js";
import type { TrafficLog } from "../trace/traffic-log.js";
import { launch, launchEvidence, spawnProblem } from "./launch.js";
import type { ProcessTree } from "./process-tree.js";
import { StderrLines } from "./stderr-lines.js";
import { cutFrame, frameTooLarge, type Receiver, type SendOptions, type Transport, toFrame } from "./transport.js";

// An exit and the ends of the pipes arrive in any order, and a grandchild may hold a pipe open for ever.
export const LAST_OUTPUT_MS = 250;
const SENT = Promise.resolve(undefined);

export class StdioTransport implements Transport {
  readonly name = "stdio";
  readonly #tree: ProcessTree;
  private readonly child: ChildProcessWithoutNullStreams;
  readonly #stdout: LineSplitter;
  readonly #stderr: StderrLines;
  readonly #startMark: number;
  /** What a Content-Length header announced, while only headers and blank lines have followed it. */
  #announcedBytes: number | undefined;
  /** Writing is the most expensive part of a call, so the requests of one event-loop turn go out together. */
  #batch = "";
  #isOver = false;
  #closing: Promise<void> | undefined;

  static async open(target: StdioTarget, log: TrafficLog, receiver: Receiver): Promise<StdioTransport> {
    return new StdioTransport(target, await launch(target), log, receiver);
  }

  private constructor(
    private readonly target: StdioTarget,
    tree: ProcessTree,
    private readonly log: TrafficLog,
    private readonly receiver: Receiver,
  ) {
    const { child } = tree;
    this.#tree = tree;
    this.child = child;
    this.#startMark = log.add({ kind: "open", target: { ...target, transport: "stdio" }, pid: child.pid }).seq;
    this.#stdout = new LineSplitter(log.limits.frameBytes, (line, isWhole) => this.#onStdout(line, isWhole));
    this.#stderr = new StderrLines(log);
    child.stdout.on("data", (chunk: Buffer) => {
      this.#stdout.push(chunk);
      if (this.#announcedBytes !== undefined) this.#checkFraming();
    });
    child.stderr.on("data", (chunk: Buffer) => this.#stderr.push(chunk));
    child.stdout.on("end", () => this.#endSoon("closed its stdout"));
    child.stdin.on("error", () => this.#endSoon("closed its stdin"));
    child.on("error", (error) => this.#end(spawnProblem(target, error)));
    child.on("close", () => this.#endNow("exited"));
    child.on("exit", () => {
      log.add({ kind: "exit", ...tree.ending });
      this.#endSoon("exited");
    });
  }

  send(frame: string | Uint8Array, options?: SendOptions): Promise<undefined> {
    let taken = SENT;
    if (typeof frame === "string" && options?.isOneOfMany) {
      if (this.#batch === "") process.nextTick(() => this.#writeBatch());
      this.#batch += `${frame}\n`;
    } else {
      this.#writeBatch();
      const { stdin } = this.child;
      const line = typeof frame === "string" ? `${frame}\n` : Buffer.concat([frame, Buffer.from("\n")]);
      if (options?.isAnswer) taken = new Promise((resolve) => stdin.write(line, () => resolve(undefined)));
      else stdin.write(line);
    }
    const sent = toFrame("client", frame);
    sent.parsed = options?.parsed;
    // Logged after the write, so that the server works while the wire rules read this.
    this.log.add(sent);
    return taken;
  }

  /** Closes stdin and does no more, to see whether the server leaves by itself. */
  endInput(): void {
    this.#writeBatch();
    this.child.stdin.end();
  }

  unfinishedOutput(): Evidence[] {
    this.#stderr.flush();
    const text = this.#stdout.unfinished.toString("utf8", 0, 10_000);
    return text.trim() ? [{ label: "stdout with no newline after it", text: this.log.excerpt(text) }] : [];
  }

  close(_headers?: unknown, isIdle = false): Promise<void> {
    this.#isOver = true;
    this.#closing ??= this.#stop(isIdle);
    return this.#closing;
  }

  #writeBatch(): void {
    if (this.#batch !== "") this.child.stdin.write(this.#batch);
    this.#batch = "";
  }

  async #stop(isIdle: boolean): Promise<void> {
    this.#writeBatch();
    await this.#tree.stop({ isIdle, exitMs: this.log.limits.exitMs });
    // One more turn of the event loop reads what the server wrote as it left.
    if (!this.child.stdout.readableEnded || !this.child.stderr.readableEnded) await new Promise(setImmediate);
    for (const pipe of [this.child.stdin, this.child.stdout, this.child.stderr]) pipe.destroy();
    this.#stdout.flush();
    this.#stderr.flush();
  }

  #onStdout(line: Buffer, isWhole: boolean): void {
    if (!isWhole) {
      this.child.stdout.destroy();
      this.log.add(cutFrame("server", line, this.log));
      return void this.#end(frameTooLarge("a line", this.log.limits.frameBytes));
    }
    const frame = this.log.add(toFrame("server", line));
    if (frame.text.startsWith("{")) this.#announcedBytes = undefined;
    else this.#readHeader(frame.text);
    if (!this.#isOver) this.receiver.frame(frame);
  }

  #readHeader(line: string): void {
    const announced = /^content-length: *(\d+)\s*$/i.exec(line)?.[1];
    if (announced !== undefined) this.#announcedBytes = Number(announced);
    else if (!/^(?:content-type:|\s*$)/i.test(line)) this.#announcedBytes = undefined;
  }

  /** A body of exactly the announced length with no newline is LSP framing, so waiting is pointless. */
  #checkFraming(): void {
    if (this.#stdout.unfinishedBytes !== this.#announcedBytes) return;
    const body = this.#stdout.unfinished.toString();
    if (!body.includes('"jsonrpc"')) return;
    const text = this.log.excerpt(`Content-Length: ${this.#announcedBytes}\n\n${body}`);
    this.#end(
      new Problem({
        code: "bad-response",
        message: "The server frames its messages with Content-Length, as a language server does.",
        help: "MCP wants one JSON message per line, with no header.",
        evidence: [{ label: "stdout", text }],
      }),
    );
  }

  #endSoon(what: string): void {
    if (!this.#isOver) setTimeout(() => this.#endNow(what), LAST_OUTPUT_MS).unref();
  }

  #endNow(what: string): void {
    if (this.#isOver) return;
    this.#stdout.flush();
    this.#stderr.flush();
    const { exitCode, signalCode } = this.child;
    const how = signalCode ? `was killed by ${signalCode}` : exitCode !== null ? `exited with code ${exitCode}` : what;
    const evidence = [...launchEvidence(this.target), ...this.log.stderrSince(this.#startMark)];
    this.#end(new Problem({ code: "closed", message: `The server ${how}.`, help: this.#adviceOnEnd(), evidence }));
  }

  #adviceOnEnd(): string {
    const { exitCode, signalCode } = this.child;
    if (this.target.minimalEnv && exitCode)
      return advice`If it needs a variable that hosts do not pass on, add it with {env}.`;
    if (exitCode || signalCode) return "Its stderr may say why. If not, run the command by itself.";
    return "A stdio server must keep reading stdin and writing stdout until stdin ends.";
  }

  #end(problem: Problem): void {
    if (this.#isOver) return;
    void this.close();
    this.receiver.closed(problem);
  }
}
