import { type JsonObject, textAt } from "../../../base/json/value.js";
import { failsStrict } from "../../../base/report/finding.js";
import type { Evidence } from "../../../base/report/problem.js";
import { masked } from "../../../base/secrets/boundary.js";
import { callTool, getPrompt, type Invocation, readResource } from "../../../engines/explore/invoke.js";
import type { Connection } from "../../../services/client/connection.js";
import { printableLine } from "../../../services/reporters/common/printable.js";
import { drawEvidence } from "../../../services/reporters/terminal/explanation.js";
import { drawResult } from "../../terminal/result.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { givenArguments } from "../given-arguments.js";
import { type ExploreFlags, withConnection } from "../with-connection.js";

type InvokeContext = Context<ExploreFlags & { arguments?: string; force?: boolean }>;
export type Engine = (connection: Connection, invocation: Invocation) => Promise<JsonObject>;

export const callCommand = (context: InvokeContext): Promise<Exit> => invoke(callTool, context);
export const readCommand = (context: InvokeContext): Promise<Exit> => invoke(readResource, context);
export const promptCommand = (context: InvokeContext): Promise<Exit> => invoke(getPrompt, context);

interface Answer {
  result: JsonObject;
  /** What the server wrote during a call that reported an error. */
  stderr: Evidence[];
}

async function invoke(engine: Engine, context: InvokeContext): Promise<Exit> {
  const { flags, output } = context;
  const [name = "", ...words] = context.args;
  const invocation = { name, ...(await givenArguments(words, context)), force: flags.force };
  const work = (connection: Connection): Promise<Answer> => perform(engine, connection, invocation, context);
  const show = (answer: Answer): void => showResult(answer, context);
  const [answer, findings] = await withConnection(context, work, show, { checksForCrash: true });
  output.findings(findings);
  return answer.result.isError === true || (flags.strict && failsStrict(findings)) ? EXIT.failed : EXIT.ok;
}

/** Makes the request, with its warnings and progress on the terminal. */
export async function perform(
  engine: Engine,
  connection: Connection,
  invocation: Invocation,
  { flags, output, redactor, messages }: Context,
): Promise<Answer> {
  const { mark } = connection.log;
  const result = await engine(connection, {
    ...invocation,
    onWarning: (message) => output.warn(message),
    onProgress(progress) {
      const amount = [progress.progress, progress.total].filter((part) => part !== undefined).join("/");
      const line = `${messages.explore.progress} ${amount} ${textAt(progress, "message") ?? ""}`;
      if (!flags.json) output.status(output.style.dim(printableLine(masked(line, redactor), 200)));
    },
  });
  return { result, stderr: result.isError === true ? await connection.stderrSince(mark) : [] };
}

export function showResult(
  { result, stderr }: Answer,
  { flags, output, redactor, messages }: Context,
  { isOneLine = false } = {},
): void {
  output.status("");
  const { result: shown } = masked({ result }, redactor);
  if (!flags.json) output.print(drawResult(shown, output.style));
  else if (isOneLine) output.jsonLine(shown);
  else output.json(shown);
  if (shown !== result) output.warn(messages.explore.masked, "note");
  const style = output.errorStyle;
  if (result.isError === true)
    output.remark([style.red(messages.explore.toolError), ...drawEvidence(stderr, style)].join("\n"));
}
