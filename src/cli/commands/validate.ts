import { isProblem } from "../../report/problem.js";
import { printableLine } from "../../reporters/printable.js";
import { findSuites } from "../../suite/find.js";
import { suiteJsonSchema } from "../../suite/format/yaml-suite.js";
import { forAll, loadSuite } from "../../suite/load.js";
import type { Suite } from "../../suite/model.js";
import { prepare } from "../../suite/run/prepare.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { pluginsFor } from "../load-plugins.js";
import { suitePaths } from "./run.js";

export async function validateCommand(context: Context<{ schema?: boolean; plugin?: string[] }>): Promise<Exit> {
  const { flags, output, redactor, messages } = context;
  const { assertions } = await pluginsFor(context, flags.plugin);
  if (flags.schema) {
    output.json(suiteJsonSchema({ assertions }));
    return EXIT.ok;
  }
  const suites = forAll(await findSuites(suitePaths(context)), (file) => loadSuite(file, { assertions, redactor }));
  for (const suite of suites) warnOfInputs(suite, context);
  output.findings(redactor.data(suites.flatMap(({ warnings = [] }) => warnings)));
  if (flags.json) {
    const files = suites.map(({ file, tests }) => ({
      file,
      tests: tests.map(({ id, at }) => ({ testId: id, line: at.location.line })),
    }));
    output.json({ schemaVersion: 1, valid: true, files });
    return EXIT.ok;
  }
  const { style } = output;
  for (const { file, tests } of suites) {
    output.print(`${style.green("✓")} ${printableLine(file, 300)}  ${style.dim(messages.suite.valid(tests.length))}`);
  }
  return EXIT.ok;
}

/** A variable that has no value here may have one where the suite runs, so that is no fault of the file. */
function warnOfInputs(suite: Suite, { redactor, output, messages }: Context): void {
  try {
    prepare(suite, {}, redactor);
  } catch (error) {
    if (!isProblem(error)) throw error;
    for (const { message, location } of [error.data, ...(error.data.others ?? [])]) {
      output.warn(`${suite.file}:${location?.line ?? 1}: ${messages.suite.wouldNotRun} ${message}`);
    }
  }
}
