import { stringifyJson } from "../../../json/codec.js";
import { jsonEqual } from "../../../json/equal.js";
import { formatSteps } from "../../../json/steps.js";
import { entriesOf, isObject, type Json, type JsonObject, listAt } from "../../../json/value.js";
import { documentOf } from "../../../schema/document.js";
import { findFaults } from "../../../schema/faults.js";
import { resolveRef } from "../../../schema/resolve.js";
import { declaredTypes, hasType } from "../../../schema/types.js";
import type { Violation } from "../../../schema/violation.js";
import { KEYWORDS } from "../../../schema/vocabulary.js";
import { TimeLimitError, withinTime } from "../../../text/bounded.js";
import { MASK } from "../../../text/redact.js";
import type { Hit } from "../rule.js";
import type { SchemaNode } from "../schema-tree.js";
import type { Server, Tool } from "../subjects.js";

const ASK_NOTHING = new Set(["default", "description", "title", "examples", "format", "deprecated", "$comment"]);
const MOST_VISITS = 200;

/** Loads the validator only for the defaults that are not plainly right, which in most servers is none. */
export function invalidDefaults({ input }: Tool, server: Server): Hit[] | Promise<Hit[]> {
  const doubtful = input.nodes.filter(
    ({ schema }) =>
      schema.default !== undefined &&
      !plainlyFits(schema.default, schema, input.root) &&
      !stringifyJson(schema.default).includes(MASK),
  );
  // A faulty schema judges nothing, and has a finding of its own.
  if (doubtful.length === 0 || findFaults(input.root).length > 0) return [];
  return validateDefaults(doubtful, input.root, server);
}

async function validateDefaults(nodes: SchemaNode[], root: JsonObject, server: Server): Promise<Hit[]> {
  const { compileDocument } = await import("../../../schema/engine/compile.js");
  const document = documentOf(root);
  const validate = compileDocument(document);
  const check = ({ schema, steps }: SchemaNode): Hit[] => {
    const value = schema.default ?? null;
    const [violation] = document.places.has(schema) ? validate(schema, value) : [];
    if (!violation) return [];
    // The reason quotes the start of the value, and half a secret could no longer be masked.
    const reason = server.redactor.json(value) === value ? `: ${explain(violation)}` : "";
    return [{ steps: [...steps, "default"], detail: `The default is not valid${reason}.` }];
  };
  try {
    return withinTime(server.patternMs, () => nodes.flatMap(check));
  } catch (error) {
    if (!(error instanceof TimeLimitError || error instanceof RangeError)) throw error;
    const detail = "Checking the defaults does not end: a pattern backtracks, or a $ref leads back to itself.";
    return [{ steps: ["inputSchema"], detail }];
  }
}

function explain({ steps, message }: Violation): string {
  return steps.length > 0 ? `at ${formatSteps(steps)}, ${message}` : message;
}

/** True only if the value is surely valid. False leaves the question to the validator. */
function plainlyFits(whole: Json, top: JsonObject, root: JsonObject): boolean {
  let visits = 0;
  const fits = (value: Json, schema: Json | undefined): boolean =>
    schema === true ||
    (isObject(schema) &&
      ++visits <= MOST_VISITS &&
      entriesOf(schema).every(([keyword, demand]) => meets(value, keyword, demand, schema)));
  function meets(value: Json, keyword: string, demand: Json, schema: JsonObject): boolean {
    switch (keyword) {
      case "type":
        return declaredTypes(schema).some((type) => hasType(value, type));
      case "enum":
        return listAt(demand).some((choice) => jsonEqual(choice, value));
      case "const":
        return jsonEqual(demand, value);
      case "anyOf":
        return listAt(demand).some((branch) => fits(value, branch));
      case "$ref":
        return fits(value, resolveRef(schema, root));
      case "items":
        return listAt(value).every((item) => fits(item, demand));
      default:
        return ASK_NOTHING.has(keyword) || !KEYWORDS.has(keyword) || isWithinBound(value, keyword, demand);
    }
  }
  return fits(whole, top);
}

function isWithinBound(value: Json, keyword: string, bound: Json): boolean {
  if (typeof bound !== "number") return false;
  if (typeof value === "number") {
    if (keyword === "minimum" || keyword === "maximum") return keyword === "minimum" ? value >= bound : value <= bound;
    return keyword === "exclusiveMinimum" ? value > bound : keyword === "exclusiveMaximum" && value < bound;
  }
  if (typeof value !== "string" && !Array.isArray(value)) return false;
  const { length } = [...value];
  if (keyword === "minLength" || keyword === "minItems") return length >= bound;
  return (keyword === "maxLength" || keyword === "maxItems") && length <= bound;
}
