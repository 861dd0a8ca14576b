import { loadPlugins, type Plugins } from "../../services/config/plugins.js";
import { printable } from "../../services/reporters/common/printable.js";
import type { Context } from "./context.js";

/** Those of the config file first, then those of `--plugin`. */
export async function pluginsFor(
  { config, output, redactor }: Pick<Context, "config" | "output" | "redactor">,
  given: string[] = [],
): Promise<Plugins> {
  const specifiers = [...(config.plugins ?? []), ...given];
  if (specifiers.length === 0) return { reporters: [], commands: [], assertions: [] };
  const { BUILT_IN_KINDS } = await import("../../engines/suite/assertions/index.js");
  const restoreConsole = divertConsole();
  return loadPlugins(specifiers, {
    log: (line) => output.remark(printable(redactor.text(line))),
    warn: (message) => output.warn(message),
    reserved: { commands: ["help", ...Object.keys(output.messages.commands)], assertions: BUILT_IN_KINDS },
  }).finally(restoreConsole);
}

/** Sends a plugin's stray console.log to stderr, where it cannot spoil a document. Returns how to undo that. */
export function divertConsole(): () => void {
  const { log, info, debug } = console;
  console.log = console.info = console.debug = console.error;
  return () => void Object.assign(console, { log, info, debug });
}
