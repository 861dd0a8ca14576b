import { z } from "zod";
import { oneLine, plural, truncate } from "../../../base/text/escape.js";
import { en } from "../../../base/text/locales/en/index.js";
import { groupBy } from "../../../base/util/group-by.js";
import { lastException } from "../../../services/client/exceptions/uncaught.js";
import { ArgumentsProblem, defineTool, NOTICE, notice, READS, readArguments, type Tool } from "../tool.js";
import { type TestingContext, withoutJoined } from "./context.js";
import {
  CAUSE_TYPES,
  type CauseType,
  exceptionShape,
  hasFailed,
  type RunResult,
  type RunTest,
  reasonOf,
  runResultShape,
} from "./run-result.js";

const MOST_EXAMPLES = 5;
const text = z.string();
const output = z.object({
  summary: text,
  causes: z.array(
    z.object({
      type: z.enum(CAUSE_TYPES),
      count: z.number(),
      description: text,
      examples: z.array(z.object({ testId: text, reason: text, exception: exceptionShape.optional() })),
    }),
  ),
  recommendations: z.array(text),
  notice,
});

// The whole shape would cost more tokens than any other tool, and the model only hands a result back.
const runResult = z.looseObject({}).describe("The whole JSON result of run_spec.");
const input = z.strictObject({
  runResult: runResult.optional(),
  reportId: text.optional().describe("From run_spec, in place of runResult."),
});

export function explainFailure(context: TestingContext): Tool {
  const { environment, joined } = context;
  const name = "explain_failure";
  return defineTool({
    name,
    description: "Sort the failures of a run_spec result by cause, with the server's exception and what to do.",
    group: "testing",
    annotations: READS,
    input: joined
      ? input
      : (withoutJoined(context, input, "reportId").extend({ runResult }) as z.ZodObject as typeof input),
    output,
    async run({ runResult: given, reportId }) {
      // A result that was shortened may lack some of its failures.
      const id = given ? given.omitted !== undefined && given.reportId : reportId;
      const report = (typeof id === "string" ? joined?.resultStore.report(id).report : undefined) ?? given;
      if (!report) throw new ArgumentsProblem("Give runResult or reportId.");
      const run = readArguments(
        { name, input: z.object({ runResult: runResultShape }) },
        { runResult: report },
      ).runResult;
      const { classify } = await import("./classify.js");
      const data = environment.redactor.data(explanationOf(run, (test) => test.cause ?? classify(test)));
      const { agent } = environment.messages;
      const lines = data.causes.map(
        ({ type, count }) => `- ${type} (${count}): ${agent.causes[type].description} ${agent.causes[type].advice}`,
      );
      return { data, summary: [agent.counts(run), ...lines, ...(lines.length > 0 ? [agent.notice] : [])].join("\n") };
    },
  });
}

/** A server that never started has only its stderr to tell it. */
function exceptionOf({ exception, problem }: RunTest): RunTest["exception"] {
  const thrown = exception ?? lastException(problem?.evidence?.find(({ label }) => label === "stderr")?.text ?? "");
  return thrown && { type: thrown.type, message: truncate(thrown.message, 400), place: thrown.place };
}

function explanationOf(run: RunResult, causeOf: (test: RunTest) => CauseType): z.input<typeof output> {
  const failures = run.tests.filter(hasFailed);
  const byType: Map<CauseType, RunTest[]> = groupBy(failures, causeOf);
  // A result whose tests were trimmed away still counts its failures.
  const unlisted = Math.max(0, run.failed + run.errors - failures.length);
  if (unlisted > 0) byType.set("unknown", byType.get("unknown") ?? []);
  const causes = [...byType].map(([type, tests]) => ({
    type,
    count: tests.length + (type === "unknown" ? unlisted : 0),
    description: en.agent.causes[type].description,
    examples: tests.slice(0, MOST_EXAMPLES).map((test) => ({
      testId: test.testId,
      reason: truncate(oneLine(reasonOf(test)), 400),
      exception: exceptionOf(test),
    })),
  }));
  const withoutFailures = run.interrupted
    ? "The run was interrupted"
    : run.passed > 0
      ? "All tests passed"
      : "No tests ran";
  return {
    summary: causes.map(({ type, count }) => plural(count, `${type} failure`)).join(", ") || withoutFailures,
    causes,
    recommendations: causes.map(({ type }) => en.agent.causes[type].advice),
    notice: NOTICE,
  };
}
