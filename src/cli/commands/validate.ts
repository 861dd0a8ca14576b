import type { Outline } from "../../report/outline.js";
import { isProblem, type ProblemData } from "../../report/problem.js";
import { printableLine } from "../../reporters/printable.js";
import { findSuites } from "../../suite/find.js";
import { suiteJsonSchema } from "../../suite/format/yaml-suite.js";
import { forAll, loadSuite } from "../../suite/load.js";
import type { Suite } from "../../suite/model.js";
import { prepare } from "../../suite/run/prepare.js";
import type { Redactor } from "../../text/redact.js";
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
  const checked = suites.map((suite) => ({ suite, unmet: unmetInputs(suite, redactor) }));
  for (const { suite, unmet } of checked) {
    for (const { message, location } of unmet)
      output.warn(`${suite.file}:${location?.line ?? 1}: ${messages.suite.wouldNotRun} ${message}`);
  }
  output.findings(redactor.data(suites.flatMap(({ warnings = [] }) => warnings)));
  if (flags.json) {
    const files = checked.map(({ suite, unmet }) => outlineOf(suite, unmet, redactor));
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
function unmetInputs(suite: Suite, redactor: Redactor): ProblemData[] {
  try {
    prepare(suite, {}, redactor);
    return [];
  } catch (error) {
    if (!isProblem(error)) throw error;
    const { others = [], ...first } = error.data;
    return [first, ...others];
  }
}

function outlineOf({ file, server, tests, warnings = [] }: Suite, unmet: ProblemData[], redactor: Redactor): Outline {
  return {
    file,
    serverLine: server?.at.keyLocation.line,
    tests: tests.map(({ id, writtenId, at, description, tags, case: values }) => ({
      testId: id,
      line: at.location.line,
      description: description && redactor.text(description),
      tags,
      case: values && { of: writtenId, line: values.at.location.line },
    })),
    warnings: redactor.data(
      [...unmet, ...warnings].map(({ message, help, location }) => ({ message, help, location })),
    ),
  };
}
