import type { Json } from "../../../base/json/value.js";
import { isProblem } from "../../../base/report/problem.js";
import { compileValidator, SchemaError, type Violation } from "../../../base/schema/validate.js";

export interface Check {
  violations: Violation[];
  /** Why validation could not run. An empty list of violations then proves nothing. */
  unchecked?: string;
}

// A form is checked as it is typed, and every tab waits while that runs.
const LIMITS = { patternMs: 250 };
const MOST_VIOLATIONS = 50;

export async function checkValue(schema: Json, value: Json): Promise<Check> {
  try {
    return { violations: (await compileValidator(schema, LIMITS))(value).slice(0, MOST_VIOLATIONS) };
  } catch (error) {
    if (!(error instanceof SchemaError) && !isProblem(error)) throw error;
    return { violations: [], unchecked: error.message };
  }
}
