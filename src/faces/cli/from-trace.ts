import { usageProblem } from "../../base/report/problem.js";
import { firstGiven } from "../terminal/flag-values.js";

/** Rejects the flags that need a running server. */
export function refuseWithTrace(flags: Record<string, unknown>): void {
  const mismatch = firstGiven(flags);
  if (mismatch) throw usageProblem(`--from reads a trace and runs no server, so ${mismatch} does not go with it.`);
}
