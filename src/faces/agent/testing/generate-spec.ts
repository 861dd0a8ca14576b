import { z } from "zod";
import { masked } from "../../../base/secrets/boundary.js";
import { ArgumentsProblem, defineTool, NOTICE, notice, RUNS_SERVER, type Tool } from "../tool.js";
import { serverOf, type TestingContext, targetArguments } from "./context.js";

const CATEGORIES = ["tools", "resources", "prompts"] as const;
const MOST_WARNINGS = 5;
const categories = z.array(z.enum(CATEGORIES)).optional();
const texts = z.array(z.string());

export function generateSpec(context: TestingContext): Tool {
  return defineTool({
    name: "generate_spec",
    description:
      "Write a YAML test suite from what a server lists, for run_spec. Tests that may have side effects are skipped.",
    group: "testing",
    annotations: RUNS_SERVER,
    input: targetArguments(context).extend({
      include: categories.describe("Only these."),
      exclude: categories.describe("Not these."),
      depth: z.enum(["shallow", "deep"]).optional().describe("deep tries tools that look read-only."),
    }),
    output: z.object({
      notice,
      yaml: z.string(),
      testCount: z.number(),
      skippedCount: z.number(),
      warnings: texts,
      notes: texts,
    }),
    async run({ include, exclude, depth, ...given }, call) {
      const chosen = CATEGORIES.filter(
        (each) => (!include?.length || include.includes(each)) && !exclude?.includes(each),
      );
      if (chosen.length === 0) throw new ArgumentsProblem("include and exclude leave nothing to generate.");
      const { target, name: serverName } = await serverOf(context, given);
      const [{ generateSuite }, { TO_FILL }] = await Promise.all([
        import("../../../engines/suite/generate/generate.js"),
        import("../../../engines/suite/generate/sample-arguments.js"),
      ]);
      call.progress("Connecting");
      const options = { ...context.targets.options(call, given.timeoutMs), categories: chosen, depth, serverName };
      const { yaml, tests, skipped, notes, findings } = await generateSuite(target, options);
      // A placeholder is a whole value. The word also stands in reasons for a skip, and may in a description.
      const isPlaceholder = new RegExp(`(?:^- |: )${TO_FILL}$`);
      const lines = yaml.split("\n").map((line) => line.trim());
      const placeholders = [...new Set(lines.filter((line) => isPlaceholder.test(line)))];
      const { agent } = context.environment.messages;
      return {
        summary: [agent.generated(tests, skipped), placeholders.length > 0 && agent.placeholders, agent.notice]
          .filter(Boolean)
          .join("\n"),
        data: {
          notice: NOTICE,
          yaml,
          testCount: tests,
          skippedCount: skipped,
          warnings: placeholders.slice(0, MOST_WARNINGS),
          notes: masked(
            [...notes, ...findings.map(({ rule, message }) => `${rule}: ${message}`)],
            context.environment.redactor,
          ),
        },
      };
    },
  });
}
