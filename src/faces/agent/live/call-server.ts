import { z } from "zod";
import { stringifyJson } from "../../../base/json/codec.js";
import type { JsonObject } from "../../../base/json/value.js";
import { type Finding, mergeFindings } from "../../../base/report/finding.js";
import { isProblem } from "../../../base/report/problem.js";
import { roundTime } from "../../../base/report/report.js";
import { masked } from "../../../base/secrets/boundary.js";
import { evidenceText, explainFinding, explanationText } from "../../../services/reporters/common/explain.js";
import { problemText } from "../results.js";
import { timeoutShape } from "../targets.js";
import { ArgumentsProblem, defineTool, NOTICE, notice, RUNS_SERVER, type Tool } from "../tool.js";
import { excerpt, firstWithin } from "./excerpt.js";
import { ANSWER_BUDGET, chosenServer, REVEALED, serverArgument, type Workbench } from "./workbench.js";

const MOST_FINDINGS = 100;
const text = z.string();
const input = z.strictObject({
  tool: text.optional().describe("The tool to call."),
  resource: text.optional().describe("Or the URI, or URI template, to read."),
  prompt: text.optional().describe("Or the prompt to get."),
  arguments: z.looseObject({}).optional().describe("They are sent even if they break the schema."),
  force: z.boolean().optional().describe("Send a name that the server does not list."),
  timeoutMs: timeoutShape,
  server: serverArgument,
});
const output = z.object({
  outcome: z.enum(["success", "tool_error", "failed"]),
  restarted: z.literal(true).optional(),
  durationMs: z.number(),
  /** Set if something was cut. */
  detailId: text.optional(),
  notice,
  untrusted: z.object({ problems: z.array(text), result: z.looseObject({}).optional(), resultStart: text.optional() }),
});

export function callServer(workbench: Workbench): Tool {
  const { messages } = workbench.environment;
  return defineTool({
    name: "call_server",
    description:
      "Call a tool, read a resource or get a prompt of the server under test, on a connection that stays open.",
    ...REVEALED,
    annotations: RUNS_SERVER,
    input,
    output,
    async run({ tool, resource, prompt, arguments: args, force, timeoutMs, server }, call) {
      const [name, ...others] = [tool, resource, prompt].filter((given) => given !== undefined);
      if (name === undefined || others.length > 0)
        throw new ArgumentsProblem("Give exactly one of tool, resource and prompt.");
      const { connection, wasLost } = await workbench.servers.use(await chosenServer(workbench, server)).open(call);
      const { callTool, getPrompt, readResource } = await import("../../../engines/explore/invoke.js");
      const engine = tool !== undefined ? callTool : prompt !== undefined ? getPrompt : readResource;
      const [{ mark, redactor }, startedAt] = [connection.log, performance.now()];
      const [problems, warnings, findings]: [string[], string[], Finding[]] = [[], [], []];
      const unlisten = connection.onFinding((finding) => findings.length < MOST_FINDINGS && findings.push(finding));
      let result: JsonObject | undefined;
      try {
        result = await engine(connection, {
          ...{ name, force, timeoutMs, signal: call.signal },
          args: args as JsonObject | undefined,
          onWarning: (warning) => warnings.push(warning),
          onProgress: () => call.progress("The server reports progress"),
        });
        const stderr = result.isError === true ? await connection.stderrSince(mark) : [];
        if (stderr.length > 0) problems.push(evidenceText(stderr));
      } catch (error) {
        if (!isProblem(error) || error.code === "usage") throw error;
        problems.push(problemText(masked(await connection.withStderr(error.data, mark), redactor)));
      } finally {
        await connection.judged();
        unlisten();
      }
      const durationMs = roundTime(performance.now() - startedAt);
      const shown = masked({ findings: mergeFindings(findings), warnings, result }, redactor);
      problems.push(...shown.findings.map(findingText), ...shown.warnings);
      const outcome = !result ? "failed" : result.isError === true ? "tool_error" : "success";
      const lines = [
        messages.agent.outcomes[outcome],
        findings.length > 0 && messages.agent.findings(findings.length),
        wasLost && messages.agent.restarted,
        messages.agent.notice,
      ];
      const { detailId, untrusted } = bounded(workbench, problems, shown.result);
      return {
        summary: lines.filter(Boolean).join("\n"),
        data: { outcome, restarted: wasLost || undefined, durationMs, detailId, notice: NOTICE, untrusted } as const,
      };
    },
  });
}

function findingText(finding: Finding): string {
  return `${finding.level} ${finding.rule}: ${explanationText(explainFinding(finding), 600)}`;
}

function bounded(
  { resultStore }: Workbench,
  all: string[],
  result: JsonObject | undefined,
): Pick<z.input<typeof output>, "detailId" | "untrusted"> {
  const whole = stringifyJson({ problems: all, result });
  const room = ANSWER_BUDGET - 500;
  if (whole.length <= room) return { untrusted: { problems: all, result } };
  const problems = firstWithin(
    room / 2,
    all.map((problem) => excerpt(problem, room / 3)),
  );
  const resultStart = result && excerpt(stringifyJson(result), room - stringifyJson(problems).length);
  return { detailId: resultStore.addText(whole), untrusted: { problems, resultStart } };
}
