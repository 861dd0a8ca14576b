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
type Engine = (connection: Connection, invocation: Invocation) => Promise<JsonObject>;

export const callCommand = (context: InvokeContext): Promise<Exit> => invoke(callTool, context);
export const readCommand = (context: InvokeContext): Promise<Exit> => invoke(readResource, context);
export const promptCommand = (context: InvokeContext): Promise<Exit> => invoke(getPrompt, context);

async function invoke(engine: Engine, context: InvokeContext): Promise<Exit> {
  const { flags, output, redactor, messages } = context;
  const [name = "", ...words] = context.args;
  const invocation: Invocation = {
    name,
    ...(await givenArguments(words, context)),
    force: flags.force,
    onWarning: (message) => output.warn(message),
    onProgress(progress) {
      const amount = [progress.progress, progress.total].filter((part) => part !== undefined).join("/");
      const line = `${messages.explore.progress} ${amount} ${textAt(progress, "message") ?? ""}`;
      if (!flags.json) output.status(output.style.dim(printableLine(masked(line, redactor), 200)));
    },
  };
  const work = async (connection: Connection): Promise<{ result: JsonObject; stderr: Evidence[] }> => {
    const { mark } = connection.log;
    const answer = await engine(connection, invocation);
    return { result: answer, stderr: answer.isError === true ? await connection.stderrSince(mark) : [] };
  };
  const [{ result, stderr }, findings] = await withConnection(context, work, { checksForCrash: true });
  output.status("");
  const { result: shown } = masked({ result }, redactor);
  if (flags.json) output.json(shown);
  else output.print(drawResult(shown, output.style));
  if (shown !== result) output.warn(messages.explore.masked, "note");
  const isError = result.isError === true;
  const style = output.errorStyle;
  if (isError) output.remark([style.red(messages.explore.toolError), ...drawEvidence(stderr, style)].join("\n"));
  output.findings(findings);
  return isError || (flags.strict && failsStrict(findings)) ? EXIT.failed : EXIT.ok;
}
