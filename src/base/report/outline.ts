import type { ProblemData } from "./problem.js";

/** What `validate --json` says about a valid suite: enough for an editor to show it without knowing its format. */
export interface Outline {
  file: string;
  server?: { line: number };
  tests: OutlinedTest[];
  /** Problems that are not errors in the file, such as a variable that is not set here. */
  warnings: Pick<ProblemData, "message" | "help" | "location">[];
}

export interface OutlinedTest {
  testId: string;
  line: number;
  description?: string;
  tags: string[];
  /** For an entry of `cases`: the id that is written in the file, and the entry's own line. */
  case?: { of: string; line: number };
}
