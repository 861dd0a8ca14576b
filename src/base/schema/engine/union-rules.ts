import { toPointer } from "../../json/steps.js";
import { listAt } from "../../json/value.js";
import { truncateJson } from "../../text/escape.js";
import { declaredTypes } from "../model/types.js";
import { expectedGot } from "../model/violation.js";
import { complaint, errorsOf, type Fault, type Rule, type Visit } from "./rule.js";

/** When no alternative matches, these report the errors of the one that was most likely meant. */
export const UNION_RULES: Record<string, Rule> = {
  anyOf: (branches, visit) => {
    const failures: Fault[][] = [];
    for (const branch of listAt(branches)) {
      const errors = errorsOf(branch, visit);
      if (errors.length === 0) return undefined;
      failures.push(errors);
    }
    return explain(failures, visit);
  },
  oneOf: (branches, visit) => {
    const results = listAt(branches).map((branch) => errorsOf(branch, visit));
    const matches = results.flatMap((errors, index) => (errors.length === 0 ? [index] : []));
    if (matches.length === 0) return explain(results, visit);
    return matches.length > 1
      ? `expected one "oneOf" alternative to match, but ${matches.join(" and ")} do`
      : undefined;
  },
};

function explain(failures: Fault[][], visit: Visit): Fault[] {
  const depth = visit.steps.length;
  const isWrongType = ({ keyword, steps }: Fault): boolean => keyword === "type" && steps.length === depth;
  const isWrongTag = ({ keyword, steps }: Fault): boolean =>
    (keyword === "const" || keyword === "enum") && steps.length === depth + 1;

  const ofThisType = failures.filter((errors) => !errors.some(isWrongType));
  if (ofThisType.length === 0) {
    const wrongTypes = failures.flat().filter(isWrongType);
    const type = [...new Set(wrongTypes.flatMap(({ schema }) => declaredTypes(schema)))];
    // It carries the types as its schema, so that a union around this one can list them too.
    return [complaint({ ...visit, schema: { type } }, expectedGot(type.join(" or "), visit.value), "type")];
  }
  const withThisTag = ofThisType.filter((errors) => !errors.some(isWrongTag));
  const candidates = withThisTag.length > 0 ? withThisTag : ofThisType;
  if (candidates.length === 1) return candidates.flat();
  const reasons = candidates.flatMap((errors) => errors.find(isWrongTag) ?? errors.slice(0, 1));
  const clauses = reasons.map(({ steps, message }) => {
    const inner = toPointer(steps.slice(depth)).slice(1);
    return inner === "" ? message : `${inner}: ${message}`;
  });
  return [complaint(visit, `no alternative matches (${truncateJson([...new Set(clauses)].join("; "), 300)})`)];
}
