import { once } from "node:events";
import { resolve } from "node:path";
import type { Readable, Writable } from "node:stream";
import { learnSecrets, type StdioTarget } from "../../../wire/target/target.js";
import type { Frame } from "../../../wire/trace/events.js";
import { type LineSplitter, wholeLines } from "../../../wire/trace/line-splitter.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import { launch, spawnProblem } from "../../../wire/transport/launch.js";
import { StderrLines } from "../../../wire/transport/stderr-lines.js";
import { LAST_OUTPUT_MS } from "../../../wire/transport/stdio.js";
import { within } from "../../../wire/transport/timers.js";
import { cutFrame, toFrame } from "../../../wire/transport/transport.js";
import type { Recorder } from "./recorder.js";

export interface HostPipes {
  stdin: Readable;
  stdout: Writable;
  stderr: Writable;
}

export interface StdioProxy {
  signal(signal: NodeJS.Signals): void;
  /** How the server ended, once all that it wrote has been passed on. */
  ended: Promise<{ code: number | null; signal: NodeJS.Signals | null }>;
}

/** Starts the server, and joins its pipes to the host's. */
export async function proxyStdio(target: StdioTarget, host: HostPipes, recorder: Recorder): Promise<StdioProxy> {
  learnSecrets(recorder.redactor, target);
  const tree = await launch(target);
  const { child } = tree;
  // The host chose the folder, and a relative path in the command means nothing without it.
  const cwd = resolve(target.cwd ?? ".");
  const log = recorder.open({ ...target, transport: "stdio", cwd }, child.pid);
  const [input, output, errors] = [frameLines("client", log), frameLines("server", log), new StderrLines(log)];
  const relays = [
    relay(host.stdin, child.stdin, (chunk) => input.push(chunk)),
    relay(child.stdout, host.stdout, (chunk) => output.push(chunk)),
    relay(child.stderr, host.stderr, (chunk) => errors.push(chunk)),
  ];
  for (const event of ["end", "error"]) {
    host.stdin.once(event, () => {
      child.stdin.end();
      input.flush();
    });
  }

  async function finish(): StdioProxy["ended"] {
    const closed = new Promise((resolve) => child.once("close", resolve));
    await once(child, "exit").catch((error: unknown) => {
      // On Windows, a command that does not exist shows only now.
      throw spawnProblem(target, error);
    });
    const { code, signal } = tree.ending;
    for (const stopWaiting of relays.slice(1)) stopWaiting();
    await within(LAST_OUTPUT_MS, closed);
    await tree.stop();
    await new Promise(setImmediate);
    for (const lines of [input, output, errors]) lines.flush();
    log.add({ kind: "exit", code, signal });
    return { code, signal };
  }

  return { signal: (signal) => tree.forward(signal), ended: finish() };
}

/** Forwards bytes before parsing them. The returned function turns off backpressure. */
function relay(from: Readable, to: Writable, onPassed: (chunk: Buffer) => void): () => void {
  let waits = true;
  from.on("data", (chunk: Buffer) => {
    if (!to.write(chunk) && waits) from.pause();
    onPassed(chunk);
  });
  to.on("drain", () => from.resume());
  // The writer then meets a broken pipe, as it would without us.
  to.on("error", () => from.destroy());
  from.on("error", () => {});
  return () => {
    waits = false;
    from.resume();
  };
}

function frameLines(from: Frame["from"], log: TrafficLog): LineSplitter {
  return wholeLines(log.limits.frameBytes, (line, isWhole, isEnded) => {
    const frame = isWhole ? toFrame(from, line) : cutFrame(from, line, log);
    if (isWhole && !isEnded) frame.unterminated = true;
    log.add(frame);
  });
}
