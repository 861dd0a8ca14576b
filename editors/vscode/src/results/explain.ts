import type { ProblemData } from "../../../../src/base/report/problem.js";
import { type Explanation, explanationText } from "../../../../src/services/reporters/common/explain.js";

/** Omits the location, since the editor points at it. */
export function describe(explanation: Explanation, longestPart?: number): string {
  return explanationText({ ...explanation, location: undefined }, longestPart);
}

/** A short form, for a notification. */
export function briefly({ message, help }: ProblemData): string {
  return help ? `${message} ${help}` : message;
}
