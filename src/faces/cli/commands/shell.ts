import { textAt } from "../../../base/json/value.js";
import { isProblem, messageOf, usageProblem } from "../../../base/report/problem.js";
import { masked } from "../../../base/secrets/boundary.js";
import { didYouMean } from "../../../base/text/suggest.js";
import type { Reuse } from "../../../engines/recording/calls.js";
import { printableLine } from "../../../services/reporters/common/printable.js";
import { withConnectionOptions } from "../connection-flags.js";
import { EXIT, type Exit } from "../context.js";
import { COMMANDS } from "../shell/commands.js";
import { complete } from "../shell/completion.js";
import { addToHistory, readHistory } from "../shell/history.js";
import { Input, isInteractive } from "../shell/input.js";
import { Shell, type ShellContext } from "../shell/shell.js";
import { type Scope, typedWords } from "../shell/words.js";
import { sieveFor } from "../sieve.js";
import { requireTarget } from "../target-flags.js";
import { hostOptions } from "../with-connection.js";

const NAMES = Object.keys(COMMANDS);
// Nothing tells whether the values in these lines are secrets.
const NEVER_STORED = /^(?:set|answer)\b/;

export async function shellCommand(context: ShellContext): Promise<Exit> {
  const { flags, output, messages, redactor, signal } = context;
  const [target, sieve, host] = [await requireTarget(context), await sieveFor(context), hostOptions(context)];
  return withConnectionOptions(context, async (options) => {
    let running = new AbortController();
    let isBusy = true;
    signal.addEventListener("abort", () => running.abort());
    const history = isInteractive() ? orWarn(context, readHistory) : undefined;
    const input = new Input({
      history: history ?? [],
      signal,
      complete: async (line) => (shell.current ? complete(line, NAMES, shell.current, shell.variables) : [[], line]),
      interrupt() {
        running.abort();
        return isBusy;
      },
    });
    const shell: Shell = new Shell(context, target, { ...options, ...host }, input, sieve);
    const [failed, worthStoring]: [number[], string[]] = [[], []];
    let hasEndedInFailure = false;
    try {
      const { serverInfo, protocolVersion } = masked((await shell.start(running.signal)).info, redactor);
      const name = printableLine(textAt(serverInfo, "name") ?? messages.explore.unnamed, 100);
      if (isInteractive()) output.remark(messages.shell.welcome(name, protocolVersion));
      await shell.showNewFindings();
      for (let line = 1; !(flags.bail && failed.length > 0); line++) {
        output.flush();
        isBusy = false;
        const text = (await input.read("mcp› ", "command", signal))?.trim();
        if (text === undefined && isInteractive()) output.remark("");
        if (text === undefined || /^(?:exit|quit)(?:$|\s+#)/.test(text)) break;
        if (text === "" || text.startsWith("#")) continue;
        [isBusy, running] = [true, new AbortController()];
        const outcome = await runLine(shell, text, line, running.signal);
        if (outcome !== "succeeded") failed.push(line);
        if (outcome !== "refused" && !NEVER_STORED.test(text)) worthStoring.unshift(text);
        hasEndedInFailure = outcome === "failed" && !shell.current;
        await shell.showNewFindings();
      }
    } finally {
      input.close();
      if (history) orWarn(context, () => addToHistory(worthStoring, redactor, shell.secretParameters));
      await shell.close({ checksForCrash: !hasEndedInFailure });
    }
    // A person has seen each failure, and gone on.
    const hasFailed = failed.length > 0 && (!isInteractive() || flags.bail);
    if (hasFailed && !flags.json)
      output.remark(output.errorStyle.red(messages.shell.failed(failed.slice(0, 50).join(", "))));
    return hasFailed || shell.hasFailedStrict ? EXIT.failed : EXIT.ok;
  });
}

/** A line that is refused was not understood, so nothing is known of the secrets in it. */
async function runLine(
  shell: Shell,
  text: string,
  line: number,
  signal: AbortSignal,
): Promise<"succeeded" | "failed" | "refused"> {
  const { variables, context } = shell;
  const reuses: Reuse[] = [];
  const scope: Scope = {
    knows: (reference) => variables.knows(reference),
    valueOf(reference, key) {
      const [held] = variables.find(reference);
      if (held.line !== undefined) reuses.push({ ...held, line: held.line, key });
      return held.value;
    },
  };
  try {
    const [name = "", ...words] = typedWords(text);
    if (!Object.hasOwn(COMMANDS, name))
      throw usageProblem(`There is no command "${name}".`, didYouMean(name, NAMES, "The commands are"));
    const { usage, takes, run } = COMMANDS[name as keyof typeof COMMANDS];
    if (words.length < takes[0] || words.length > takes[1]) throw usageProblem(`Write it as: ${name} ${usage}`.trim());
    return (await run(shell, { line, words, scope, reuses, signal })) === false ? "failed" : "succeeded";
  } catch (error) {
    if (!isProblem(error)) throw error;
    context.output.fatal(error.data);
    if (!isInteractive()) forgetStale(shell, text);
    return ["usage", "capability"].includes(error.code) || error.data.unreachable ? "refused" : "failed";
  }
}

/** A script goes on after a failed line. It must not act on an older value, or give this line's answer to the next. */
function forgetStale({ variables, questions }: Shell, text: string): void {
  const assigned = /^set\s/.test(text) ? (text.match(/(?<=\s)\w+(?=:?=)/g) ?? []) : [];
  for (const name of ["last", ...assigned]) variables.empty(name);
  questions.prepared.length = 0;
}

/** The shell works without its history. */
function orWarn<T>({ output }: ShellContext, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    return void output.warn(messageOf(error));
  }
}
