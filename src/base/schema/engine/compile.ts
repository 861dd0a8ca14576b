import { isObject, type Json, type JsonObject, listAt, type Steps } from "../../json/value.js";
import type { RefKeyword, SchemaDocument } from "../model/document.js";
import type { Violation } from "../model/violation.js";
import { refHidesSiblings, shapeOf } from "../model/vocabulary.js";
import { ARRAY_RULES } from "./array-rules.js";
import { OBJECT_RULES } from "./object-rules.js";
import { complaint, type Engine, errorsOf, type Fault, type FormatCheck, passes, type Rule } from "./rule.js";
import { UNEVALUATED_RULES } from "./unevaluated-rules.js";
import { UNION_RULES } from "./union-rules.js";
import { VALUE_RULES } from "./value-rules.js";

/** In the order in which their faults are listed. */
const RULES = new Map(
  Object.entries<Rule>({
    ...VALUE_RULES,
    ...OBJECT_RULES,
    ...ARRAY_RULES,
    $ref: reference("$ref"),
    $dynamicRef: reference("$dynamicRef"),
    $recursiveRef: reference("$recursiveRef"),
    allOf: (parts, visit) => listAt(parts).flatMap((part) => errorsOf(part, visit)),
    ...UNION_RULES,
    not: (schema, visit) => (passes(schema, visit) ? 'the value matches the schema that "not" forbids' : undefined),
    if: (condition, visit) => errorsOf(visit.schema[passes(condition, visit) ? "then" : "else"] ?? true, visit),
    ...UNEVALUATED_RULES,
  }).map(([keyword, rule], order) => [keyword, { keyword, rule, order }]),
);

/** An unbounded validator for the parts of a schema that has no faults. */
export function compileDocument(
  document: SchemaDocument,
  fitsFormat: FormatCheck | undefined,
): (schema: Json, value: Json) => Violation[] {
  const { dialect } = document;
  const plans = new WeakMap<JsonObject, { keyword: string; rule: Rule }[]>();
  const engine: Engine = { document, fitsFormat, faultsOf };

  function planOf(schema: JsonObject): { keyword: string; rule: Rule }[] {
    const known = plans.get(schema);
    if (known) return known;
    const keywords = refHidesSiblings(dialect) && schema.$ref !== undefined ? ["$ref"] : Object.keys(schema);
    const plan = keywords
      .map((keyword) => (schema[keyword] === undefined ? undefined : RULES.get(keyword)))
      .filter((entry) => entry !== undefined)
      .filter(({ keyword }) => shapeOf(keyword, dialect))
      .sort((a, b) => a.order - b.order);
    plans.set(schema, plan);
    return plan;
  }

  function faultsOf(schema: Json, value: Json, steps: Steps): Fault[] {
    if (schema === false) return [{ schema: {}, steps, message: "the schema allows no value here" }];
    if (!isObject(schema)) return [];
    const visit = { schema, value, steps, engine };
    const faults: Fault[] = [];
    for (const { keyword, rule } of planOf(schema)) {
      const found = rule(schema[keyword] as Json, visit);
      if (typeof found === "string") faults.push(complaint(visit, found, keyword));
      else if (found) for (const fault of found) faults.push(fault);
    }
    return faults;
  }

  return (schema, value) => faultsOf(schema, value, []).map(({ steps, message }) => ({ steps, message }));
}

function reference(keyword: RefKeyword): Rule {
  return (_, visit) => {
    const resolution = visit.engine.document.resolve(visit.schema, keyword);
    return resolution && ("target" in resolution ? errorsOf(resolution.target, visit) : resolution.fault);
  };
}
