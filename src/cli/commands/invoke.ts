import type { Connection } from "../../client/connection.js";
import { callTool, getPrompt, type Invocation, readResource } from "../../explore/invoke.js";
import { decodeText, readText } from "../../files/read-text.js";
import { isObject, type Json, type JsonObject, textAt } from "../../json/value.js";
import { failsStrict } from "../../report/finding.js";
import { messageOf, Problem, usageProblem } from "../../report/problem.js";
import { printableLine } from "../../reporters/printable.js";
import { drawEvidence } from "../../reporters/terminal/explanation.js";
import { parseAssignment, parseJsonAsTyped } from "../../schema/assignment.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { drawResult } from "../output/result.js";
import { waysGiven } from "../target-flags.js";
import { type ExploreFlags, withConnection } from "../with-connection.js";

type InvokeContext = Context<ExploreFlags & { arguments?: string; force?: boolean }>;
type Engine = (connection: Connection, invocation: Invocation) => Promise<JsonObject>;

export const callCommand = (context: InvokeContext): Promise<Exit> => invoke(callTool, context);
export const readCommand = (context: InvokeContext): Promise<Exit> => invoke(readResource, context);
export const promptCommand = (context: InvokeContext): Promise<Exit> => invoke(getPrompt, context);

async function invoke(engine: Engine, context: InvokeContext): Promise<Exit> {
  const { flags, output, redactor, messages } = context;
  const [name = "", ...pairs] = context.args;
  const whole = flags.arguments ?? (pairs[0]?.trimStart().startsWith("{") ? pairs.shift() : undefined);
  // A word that is no key=value is found before the server starts. With no server, it is likelier a missing `--`.
  if (waysGiven(context).length > 0) for (const pair of pairs) parseAssignment(pair);
  const invocation: Invocation = {
    name,
    pairs,
    args: whole === undefined ? undefined : await readArguments(whole, context.signal),
    force: flags.force,
    onWarning: (message) => output.warn(message),
    onProgress(progress) {
      const amount = [progress.progress, progress.total].filter((part) => part !== undefined).join("/");
      const line = `${messages.explore.progress} ${amount} ${redactor.text(textAt(progress, "message") ?? "")}`;
      if (!flags.json) output.status(output.style.dim(printableLine(line, 200)));
    },
  };
  const [{ result, stderr }, findings] = await withConnection(context, async (connection) => {
    const { mark } = connection.log;
    const answer = await engine(connection, invocation);
    return { result: answer, stderr: answer.isError === true ? await connection.stderrSince(mark) : [] };
  });
  output.status("");
  const shown = redactor.data(result);
  if (flags.json) output.json(shown);
  else output.print(drawResult(shown, output.style));
  if (shown !== result) output.warn(messages.explore.masked, "note");
  const isError = result.isError === true;
  const style = output.errorStyle;
  if (isError) output.remark([style.red(messages.explore.toolError), ...drawEvidence(stderr, style)].join("\n"));
  output.findings(findings);
  return isError || (flags.strict && failsStrict(findings)) ? EXIT.failed : EXIT.ok;
}

/** Not a blocking read, which Ctrl-C could not end. */
async function readStdin(signal: AbortSignal): Promise<string> {
  const chunks: Buffer[] = [];
  await new Promise((resolve, reject) => {
    signal.addEventListener("abort", () =>
      reject(new Problem({ code: "cancelled", message: "Reading the arguments was cancelled." })),
    );
    process.stdin
      .on("data", (chunk: Buffer) => chunks.push(chunk))
      .on("end", resolve)
      .on("error", reject);
  });
  return decodeText(Buffer.concat(chunks), "stdin");
}

async function readArguments(source: string, signal: AbortSignal): Promise<JsonObject> {
  const text = source === "-" ? await readStdin(signal) : source.startsWith("@") ? readText(source.slice(1)) : source;
  let value: Json;
  try {
    value = parseJsonAsTyped(text);
  } catch (error) {
    throw usageProblem(
      `The arguments are not valid JSON: ${messageOf(error)}`,
      "Put single quotes around JSON in a shell, or use key=value.",
    );
  }
  if (isObject(value)) return value;
  throw usageProblem("The arguments must be a JSON object.");
}
