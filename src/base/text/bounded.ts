import { createContext, Script } from "node:vm";

export class TimeLimitError extends Error {}

let runner: { script: Script; context: { work?: () => unknown } } | undefined;

/** Runs synchronous work that a runaway regular expression could make endless; throws a TimeLimitError if it does. */
export function withinTime<T>(milliseconds: number, work: () => T): T {
  runner ??= { script: new Script("work()"), context: createContext({}) };
  runner.context.work = work;
  try {
    return runner.script.runInContext(runner.context, { timeout: milliseconds });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new TimeLimitError(`matching took more than ${milliseconds} ms`);
  } finally {
    runner.context.work = undefined;
  }
}
