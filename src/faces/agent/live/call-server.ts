import { z } from "zod";
import { stringifyJson } from "../../../base/json/codec.js";
import type { JsonObject } from "../../../base/json/value.js";
import { type Finding, mergeFindings } from "../../../base/report/finding.js";
import { isProblem, Problem } from "../../../base/report/problem.js";
import { roundTime } from "../../../base/report/report.js";
import { learnArguments } from "../../../base/schema/arguments/password-fields.js";
import { masked } from "../../../base/secrets/boundary.js";
import { en } from "../../../base/text/locales/en/index.js";
import type { Messages } from "../../../base/text/messages.js";
import type { Connection } from "../../../services/client/connection.js";
import { describeThrown } from "../../../services/client/exceptions/thrown.js";
import { exceptionDuring } from "../../../services/client/exceptions/uncaught.js";
import { evidenceText, explainFinding, explanationText } from "../../../services/reporters/common/explain.js";
import { problemText } from "../results.js";
import { timeoutShape } from "../targets.js";
import {
  ArgumentsProblem,
  type Call,
  defineTool,
  NOTICE,
  notice,
  type Reply,
  RUNS_SERVER,
  type Tool,
} from "../tool.js";
import { excerpt, firstWithin } from "./excerpt.js";
import type { Restart } from "./open-server.js";
import { ANSWER_BUDGET, chosenServer, REVEALED, serverArgument, type Workbench } from "./workbench.js";

const MOST_FINDINGS = 100;
const MOST_QUESTIONS = 20;
const FILES_BUDGET = 300;
const text = z.string();
const input = z.strictObject({
  tool: text.optional().describe("The tool to call."),
  resource: text.optional().describe("Or the URI, or URI template, to read."),
  prompt: text.optional().describe("Or the prompt to get."),
  arguments: z.looseObject({}).optional().describe("They are sent even if they break the schema."),
  elicit: z
    .union([z.looseObject({}), z.enum(["accept", "decline", "cancel"])])
    .optional()
    .describe("The answer if the server asks the user: a form's values, or an action. By default cancel."),
  meta: z.looseObject({}).optional().describe("Added to the request's _meta."),
  force: z.boolean().optional().describe("Send a name that the server does not list."),
  timeoutMs: timeoutShape,
  server: serverArgument,
});
const output = z.object({
  outcome: z.enum(["success", "tool_error", "failed"]),
  restarted: z.literal(true).optional(),
  /** The first of those that it was restarted for. */
  changedFiles: z.array(text).optional(),
  durationMs: z.number(),
  /** Set if something was cut. */
  detailId: text.optional(),
  notice,
  untrusted: z.object({
    problems: z.array(text),
    questions: z.array(text).optional(),
    result: z.looseObject({}).optional(),
    resultStart: text.optional(),
  }),
});

type Arguments = z.output<typeof input>;

export function callServer(workbench: Workbench): Tool {
  return defineTool({
    name: "call_server",
    description:
      "Call a tool, read a resource or get a prompt of the server under test, on a connection that stays open. If its source has changed, it is restarted first.",
    ...REVEALED,
    annotations: RUNS_SERVER,
    input,
    output,
    async run(args, call) {
      const [name, ...others] = [args.tool, args.resource, args.prompt].filter((given) => given !== undefined);
      if (name === undefined || others.length > 0)
        throw new ArgumentsProblem("Give exactly one of tool, resource and prompt.");
      const server = workbench.servers.use(await chosenServer(workbench, args.server));
      return server.inTurn(args.elicit !== undefined, async () => {
        const { connection, restart } = await server.open(call);
        const exchange = await perform(connection, name, args, call).catch((error: unknown) => {
          // The edit may be why the name is unknown, and the state is lost all the same.
          if (!restart || !isProblem(error)) throw error;
          throw new Problem({ ...error.data, message: `${error.message} ${restartNews(en, restart)}` });
        });
        return replyOf(workbench, exchange, restart, args.elicit !== undefined);
      });
    },
  });
}

/** What one request came to. It is masked. */
interface Exchange {
  result?: JsonObject;
  problems: string[];
  findingCount: number;
  /** The params of each elicitation, as JSON. */
  questions: string[];
  durationMs: number;
}

async function perform(connection: Connection, name: string, given: Arguments, call: Call): Promise<Exchange> {
  const { tool, prompt, elicit = "cancel", force, timeoutMs } = given;
  const [args, meta] = [given.arguments, given.meta] as (JsonObject | undefined)[];
  const { callTool, getPrompt, readResource } = await import("../../../engines/explore/invoke.js");
  const engine = tool !== undefined ? callTool : prompt !== undefined ? getPrompt : readResource;
  const [{ mark, redactor }, startedAt] = [connection.log, performance.now()];
  const [problems, warnings, findings, asked]: [string[], string[], Finding[], JsonObject[]] = [[], [], [], []];
  const content = typeof elicit === "string" ? undefined : (elicit as JsonObject);
  connection.fixtures = { elicitation: content ? { action: "accept", content } : { action: String(elicit) } };
  redactor.addData([content ?? null, meta ?? null]);
  const listeners = [
    connection.onFinding((finding) => findings.length < MOST_FINDINGS && findings.push(finding)),
    connection.onServerRequest(({ method, params }) => {
      if (method !== "elicitation/create" || asked.length >= MOST_QUESTIONS) return;
      learnArguments(redactor, content, params.requestedSchema);
      asked.push(params);
    }),
  ];
  let result: JsonObject | undefined;
  let failure: Problem | undefined;
  try {
    result = await engine(connection, {
      ...{ name, args, meta, force, timeoutMs, signal: call.signal },
      onWarning: (warning) => warnings.push(warning),
      onProgress: () => call.progress("The server reports progress"),
    });
    const stderr = result.isError === true ? await connection.stderrSince(mark) : [];
    if (stderr.length > 0) problems.push(evidenceText(stderr));
  } catch (error) {
    if (!isProblem(error) || error.code === "usage") throw error;
    failure = error;
    problems.push(problemText(masked(await connection.withStderr(error.data, mark), redactor)));
  } finally {
    if (given.elicit !== undefined) connection.fixtures = { elicitation: { action: "cancel" } };
    await connection.judged();
    for (const unlisten of listeners) unlisten();
  }
  const durationMs = roundTime(performance.now() - startedAt);
  const hasFailed = failure !== undefined || result?.isError === true;
  const thrown = hasFailed ? await exceptionDuring({ result, failure, connection, mark }, args) : undefined;
  const exception = thrown ? [`The server threw ${describeThrown(thrown)}`] : [];
  const shown = masked({ findings: mergeFindings(findings), warnings, exception, result, asked }, redactor);
  problems.unshift(...shown.exception);
  problems.push(...shown.findings.map(findingText), ...shown.warnings);
  const questions = shown.asked.map(({ _meta, ...params }) => stringifyJson(params));
  return { result: shown.result, problems, findingCount: findings.length, questions, durationMs };
}

function replyOf(
  workbench: Workbench,
  exchange: Exchange,
  restart: Restart | undefined,
  hasAnswer: boolean,
): Reply<z.input<typeof output>> {
  const { messages } = workbench.environment;
  const { result, findingCount, questions, durationMs } = exchange;
  const outcome = !result ? "failed" : result.isError === true ? "tool_error" : "success";
  const lines = [
    messages.agent.outcomes[outcome],
    findingCount > 0 && messages.agent.findings(findingCount),
    restart && restartNews(messages, restart),
    questions.length > 0 && !hasAnswer && messages.agent.unanswered,
    messages.agent.notice,
  ];
  const changedFiles = restart?.changedFiles.length ? firstWithin(FILES_BUDGET, restart.changedFiles) : undefined;
  return {
    summary: lines.filter(Boolean).join("\n"),
    data: {
      outcome,
      restarted: restart && true,
      changedFiles,
      durationMs,
      notice: NOTICE,
      ...bounded(workbench, exchange),
    },
  };
}

function restartNews({ agent }: Messages, { changedFiles }: Restart): string {
  return changedFiles.length > 0 ? agent.sourceChanged : agent.restarted;
}

function findingText(finding: Finding): string {
  return `${finding.level} ${finding.rule}: ${explanationText(explainFinding(finding), 600)}`;
}

function bounded(
  { resultStore }: Workbench,
  exchange: Exchange,
): Pick<z.input<typeof output>, "detailId" | "untrusted"> {
  const { problems: all, questions: asked, result } = exchange;
  const untrusted = { problems: all, questions: asked.length > 0 ? asked : undefined, result };
  const whole = stringifyJson(untrusted);
  const room = ANSWER_BUDGET - 500 - FILES_BUDGET;
  if (whole.length <= room) return { untrusted };
  const within = (budget: number, texts: string[]): string[] =>
    firstWithin(
      budget,
      texts.map((each) => excerpt(each, (budget * 2) / 3)),
    );
  const [problems, questions] = [within(room / 2, all), untrusted.questions && within(room / 3, asked)];
  const resultStart = result && excerpt(stringifyJson(result), room - stringifyJson({ problems, questions }).length);
  return { detailId: resultStore.addText(whole), untrusted: { problems, questions, resultStart } };
}
