import { z } from "zod";
import { isSuccess } from "../../../base/report/report.js";
import { oneLine, truncate } from "../../../base/text/escape.js";
import { CHECKS } from "../../../engines/check/registry.js";
import { inputShape } from "../../../services/config/option-schema.js";
import { explainRun } from "../../../services/reporters/common/summary.js";
import { checkWords, commandLine } from "../command-line.js";
import { defineTool, NOTICE, notice, RUNS_SERVER, type Tool } from "../tool.js";
import { type TestingContext, withoutJoined } from "./context.js";
import { CAUSE_TYPES, hasFailed, reasonOf, runResultShape } from "./run-result.js";
import { shortened } from "./shortened.js";

const text = z.string();
const input = z.strictObject({
  specText: text.optional().describe("The suite's YAML."),
  specPath: text.optional().describe("Its file, if there is no specText."),
  server: text.optional().describe("A configured server's name, in place of the suite's."),
  ...inputShape(CHECKS.suite.options, "agent"),
});

export function runSpec(context: TestingContext): Tool {
  return defineTool({
    name: "run_spec",
    description: "Run a YAML test suite against the server that it names. Failed tests are part of a normal result.",
    group: "testing",
    annotations: RUNS_SERVER,
    input: withoutJoined(context, input, "server"),
    output: runResultShape.extend({
      notice,
      success: z.boolean(),
      reasons: z.array(text).optional(),
      reportId: text.optional(),
      /** Set if it was shortened: how many tests did not fit, and where the whole is. */
      omitted: z.number().optional(),
      detailId: text.optional(),
      failures: z.array(z.object({ testId: text, status: text, cause: z.enum(CAUSE_TYPES).optional(), reason: text })),
    }),
    async run(args, call) {
      const { messages } = context.environment;
      const { report, file, specText, server } = await (await import("./run-suite.js")).runSuite(context, args, call);
      const failures = report.tests.filter(hasFailed).map((test) => {
        const { testId, status, cause } = test;
        return { testId, status, cause, reason: truncate(oneLine(reasonOf(test)), 400) };
      });
      const reportId = context.joined?.resultStore.addReport({
        kind: "suite",
        report,
        subject: server?.label ?? file,
        commands: [await commandLine(checkWords("suite", args, file), server)],
        specText,
      });
      const reasons = explainRun(report).map(({ message }) => truncate(oneLine(message), 400));
      const whole = {
        notice: NOTICE,
        success: isSuccess(report),
        ...(reasons.length > 0 && { reasons }),
        reportId,
        failures,
        ...report,
        tests: report.tests.map(({ screenshot: _, ...test }) => test),
      };
      const data = context.joined ? shortened(whole, context.joined.resultStore) : whole;
      const lines = [
        messages.agent.counts(report),
        failures.length > 0 && messages.agent.explainIt,
        reasons.length > 0 && messages.agent.seeReasons,
        report.snapshotsUpdated > 0 && messages.agent.snapshotsUpdated(report.snapshotsUpdated),
        data !== whole && messages.agent.shortened,
        messages.agent.notice,
      ];
      return {
        summary: lines.filter(Boolean).join("\n"),
        data,
        png: report.tests.find((test) => test.screenshot && hasFailed(test))?.screenshot,
      };
    },
  });
}
