import type { Outline } from "../../../base/report/outline.js";
import { isProblem, type ProblemData, problemsOf } from "../../../base/report/problem.js";
import { masked } from "../../../base/secrets/boundary.js";
import { Redactor } from "../../../base/secrets/redact.js";
import { parseSuite } from "../../../engines/suite/load.js";
import { outlineOf, unmetInputs } from "../../../engines/suite/outline.js";
import type { Target } from "../../../wire/target/target.js";
import type { Workspace } from "../workspace.js";

export interface CheckedSuite extends Pick<Outline, "tests" | "warnings"> {
  /** The mistakes that would keep it from running. With any, there are no tests. */
  errors: ProblemData[];
}

/** What `validate` says about this text. `target` replaces the file's server. */
export function checkSuite(workspace: Workspace, file: string, text: string, target?: Target): CheckedSuite {
  const redactor = suiteRedactor(workspace);
  const { assertions, config } = workspace;
  const servers = { target, defaultServer: config.server };
  try {
    const suite = parseSuite(text, file, { ...servers, assertions, hasOwnServer: !!target, redactor });
    const { tests, warnings } = masked(outlineOf(suite, unmetInputs(suite, redactor, servers)), redactor);
    return { tests, warnings, errors: [] };
  } catch (error) {
    if (!isProblem(error)) throw error;
    return { tests: [], warnings: [], errors: problemsOf(masked(error.data, redactor)) };
  }
}

/** A redactor never forgets. A half-typed `redact: [a]` must not mask every "a" in the whole app. */
export function suiteRedactor({ redactor: shared }: Workspace): Redactor {
  const redactor = new Redactor(shared.masks);
  redactor.addEnvironment(process.env);
  return redactor;
}
