import { once } from "node:events";
import type { Output } from "./output.js";

const IS_WINDOWS = process.platform === "win32";
const SIGNALS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129, ...(IS_WINDOWS && { SIGBREAK: 149 }) };

/** The first signal asks the command to shut down, and sets the exit code. The second ends it at once. */
export function interruptionBySignals(output: Output): AbortSignal {
  const interruption = new AbortController();
  for (const [signal, code] of Object.entries(SIGNALS)) {
    process.on(signal, () => {
      if (interruption.signal.aborted) process.exit(code);
      interruption.abort(code);
      setTimeout(() => output.remark(output.messages.common.stopping), 1000).unref();
    });
  }
  return interruption.signal;
}

/** For a command that wraps another program: forwards to that program the signals that ask a process to act. */
export function divertSignals(receive: (signal: NodeJS.Signals) => void): void {
  const others = IS_WINDOWS ? [] : ["SIGQUIT", "SIGUSR1", "SIGUSR2"];
  for (const signal of [...Object.keys(SIGNALS), ...others]) process.removeAllListeners(signal).on(signal, receive);
}

/** Returns if the signal is one that Node ignores. */
export function exitWithSignal(signal: NodeJS.Signals): void {
  process.removeAllListeners(signal).kill(process.pid, signal);
}

/** Resolves when the user stops a command that runs until then. */
export function stopped(signal: AbortSignal): Promise<unknown> {
  return signal.aborted ? Promise.resolve() : once(signal, "abort");
}
