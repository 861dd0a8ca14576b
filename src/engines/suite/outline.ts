import type { Outline } from "../../base/report/outline.js";
import { isProblem, type ProblemData, problemsOf } from "../../base/report/problem.js";
import type { Redactor } from "../../base/secrets/redact.js";
import type { Suite } from "./model.js";
import type { RunOptions } from "./run/options.js";
import { prepare } from "./run/prepare.js";

/** A variable that has no value here may have one where the suite runs, so that is not a fault of the file. */
export function unmetInputs(
  suite: Suite,
  redactor: Redactor,
  servers: Pick<RunOptions, "target" | "defaultServer">,
): ProblemData[] {
  try {
    prepare(suite, servers, redactor);
    return [];
  } catch (error) {
    if (!isProblem(error)) throw error;
    return problemsOf(error.data);
  }
}

export function outlineOf({ file, server, tests, warnings = [] }: Suite, unmet: ProblemData[]): Outline {
  return {
    file,
    server: server && { line: server.at.keyLocation.line },
    tests: tests.map(({ id, writtenId, at, description, tags, case: values }) => ({
      testId: id,
      line: at.location.line,
      description,
      tags,
      case: values && { of: writtenId, line: values.at.location.line },
    })),
    warnings: [...unmet, ...warnings].map(({ message, help, location }) => ({ message, help, location })),
  };
}
