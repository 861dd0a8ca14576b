import { formatSteps } from "../../../base/json/steps.js";
import { isProblem } from "../../../base/report/problem.js";
import { documentOf } from "../../../base/schema/model/document.js";
import { compileParts, SchemaError, type Violation } from "../../../base/schema/validate.js";
import { holdsMask } from "../../../base/secrets/stored-masks.js";
import type { Hit } from "../rule.js";
import type { Server, Tool } from "../subjects.js";

export function invalidDefaults({ input: { root, nodes } }: Tool, { patternMs, beforeCutting }: Server): Hit[] {
  const holders = nodes.filter(
    ({ schema }) => schema.default !== undefined && !holdsMask(schema.default) && documentOf(root).places.has(schema),
  );
  if (holders.length === 0) return [];
  try {
    const validate = compileParts(root, { patternMs });
    return holders.flatMap(({ schema, steps }): Hit[] => {
      const value = schema.default ?? null;
      const [violation] = validate(schema, value);
      if (!violation) return [];
      // The reason quotes the start of the value, and half a secret could no longer be masked.
      const reason = beforeCutting(value) === value ? `: ${explain(violation)}` : "";
      return [{ steps: [...steps, "default"], detail: `The default is not valid${reason}.` }];
    });
  } catch (error) {
    // An invalid schema cannot validate anything, and has its own finding.
    if (error instanceof SchemaError) return [];
    if (!isProblem(error, "limit")) throw error;
    return [{ steps: ["inputSchema"], detail: `The defaults could not be checked. ${error.message}` }];
  }
}

function explain({ steps, message }: Violation): string {
  return steps.length > 0 ? `at ${formatSteps(steps)}, ${message}` : message;
}
