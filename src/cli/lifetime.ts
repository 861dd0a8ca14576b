import type { Output } from "./output/output.js";

const SIGNALS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };

/** The first signal asks the command to wind up, and carries the exit code. The second ends it. */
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
