import { usageProblem } from "../../base/report/problem.js";
import { firstGiven } from "./flag-values.js";

/** For the flags that need a running server, by name, with what was given for each. */
export function refuseWithTrace(flags: Record<string, unknown>): void {
  const misfit = firstGiven(flags);
  if (misfit) throw usageProblem(`--from reads a trace and runs no server, so ${misfit} does not go with it.`);
}
