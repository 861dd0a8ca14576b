import { stringifyJson } from "../../../base/json/codec.js";
import { isObject, type Json, listAt, mapChildren, textAt, valueAt } from "../../../base/json/value.js";
import { maskedPaths } from "../../../base/secrets/stored-masks.js";
import type { RecordedCall } from "../calls.js";

const MAY_REFUSE_A_MASK = /"(?:pattern|enum|const|format|minLength|maxLength|\$ref|number|integer)"/;

/** Clients validate results against the listed `outputSchema`, so fields that are replayed masked are unconstrained. */
export function openMaskedFields(calls: RecordedCall[]): void {
  const fields = new Map<string | undefined, Set<unknown>>();
  for (const { params, outcome } of calls) {
    for (const steps of maskedPaths(valueAt(outcome, "result", "structuredContent"))) {
      const [tool, field] = [textAt(params, "name"), steps.findLast((step) => typeof step === "string")];
      fields.set(tool, (fields.get(tool) ?? new Set()).add(field));
    }
  }
  const tools = calls.flatMap(({ method, outcome }) =>
    method === "tools/list" ? listAt(outcome, "result", "tools") : [],
  );
  for (const tool of tools.filter(isObject)) {
    const names = fields.get(textAt(tool, "name"));
    if (names && tool.outputSchema) tool.outputSchema = opened(tool.outputSchema, names);
  }
}

function opened(schema: Json, names: Set<unknown>, parent?: string | number): Json {
  return mapChildren(schema, (child, step) => {
    const isTight = parent === "properties" && names.has(step) && MAY_REFUSE_A_MASK.test(stringifyJson(child));
    return isTight ? {} : opened(child, names, step);
  });
}
