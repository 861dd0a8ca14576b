import { realpathSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { readJsonDocument } from "../../../base/files/json-document.js";
import { pathUnder } from "../../../base/files/path-under.js";
import type { Place } from "../../../base/files/shape/place.js";
import { anyJson, boolean, name, needsOneOf, type Shape } from "../../../base/files/shape/shape.js";
import { formatSteps } from "../../../base/json/steps.js";
import { type Json, type Steps, textAt, valueAt } from "../../../base/json/value.js";
import { formatLocation, isProblem } from "../../../base/report/problem.js";
import { acceptsAnything } from "../../../base/schema/accepts-anything.js";
import {
  checkSchema,
  compileResultValidator,
  misspeltKeywords,
  SchemaError,
  type Violation,
} from "../../../base/schema/validate.js";
import { STATELESS } from "../../../wire/protocol/revisions.js";
import { type Check, checkResult, kind, type Observation, onResult } from "./check.js";
import { valueKind } from "./negation.js";
import { allHold, onSelection, type Selecting, selecting } from "./selection.js";

const STAY_INSIDE = "A schema file must lie in the suite's folder or below it.";

/** The content of a schema file. It is confined, so that a suite from elsewhere cannot quote the user's other files. */
export const schemaFile: Shape<Json> = name
  .map((path, at) => {
    if (path.split(/[\\/]/).includes("..")) return at.fail(`The path "${path}" holds "..".`, STAY_INSIDE);
    const folder = dirname(resolve(at.reading.document.file));
    const file = resolve(folder, path);
    if (pathUnder(realPath(folder), realPath(file, realPath(folder), path)) === undefined)
      return at.fail(`"${path}" lies outside the suite's folder.`, STAY_INSIDE);
    try {
      return readJsonDocument(relative(".", file)).value;
    } catch (error) {
      if (!isProblem(error)) throw error;
      const { location } = error.data;
      return at.fail(
        error.message,
        location ? `See ${formatLocation(location)}.` : "The path starts at the suite's folder.",
      );
    }
  })
  .describe("A JSON Schema file in the suite's folder or below it.");

/** Resolves links. For a missing file, resolves the part of the path that exists. */
function realPath(path: string, ...otherwise: string[]): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path, ...otherwise);
  }
}

export const ACCEPTS_ANYTHING = "This schema accepts anything, so the assertion cannot fail.";
const MOST_VIOLATIONS_SHOWN = 10;

export const schema = valueKind(
  "Every match conforms to a JSON Schema.",
  {
    ...selecting,
    schema: anyJson.describe("A JSON Schema: 2020-12, unless its $schema names another draft.").optional(),
    file: schemaFile.optional(),
  },
  (keys, at) => {
    if (keys.schema !== undefined && keys.file !== undefined)
      at.child("file").fail('Give "schema" or "file", not both.');
    const given = keys.schema === undefined ? keys.file : keys.schema;
    if (given === undefined) return at.fail('The key "schema" is missing, or else "file".', undefined, "key");
    checkWritten(given, at.child(keys.schema === undefined ? "file" : "schema"));
    return conformsTo(keys, given);
  },
  ({ schema, file = null }, at) => {
    const given = schema ?? file;
    const negated = valueAt(given, "not");
    if (given === false || (negated !== undefined && acceptsAnything(negated)))
      at.child("not").fail("This schema accepts nothing, so the assertion cannot fail.");
    return { expectation: () => "not to conform to the schema" };
  },
).constrain(needsOneOf("schema", "file"));

export function conformsTo(keys: Selecting, schema: Json, compile = compileResultValidator): Check {
  return onSelection(
    keys,
    async (selection) => {
      const validate = await compile(schema, selection.seen.connection.log.limits);
      return allHold(selection, ({ value, steps }, { name, shown }) => {
        const violations = validate(value);
        return checkResult(violations.length === 0, shown[0], () => ({
          message: `Expected ${name} to conform to the schema:${listed(violations, steps)}`,
        }));
      });
    },
    true,
  );
}

export const outputSchemaValid = kind(
  "Whether structuredContent conforms to the outputSchema that the tool declares.",
  { equals: boolean },
  ({ equals }) =>
    onResult(async (result, seen) => {
      const name = seen.method === "tools/call" ? textAt(seen.params, "name") : undefined;
      if (name === undefined) return { passed: false, message: "Only the result of a tools/call has an outputSchema." };
      const tool = await currentTool(seen, name);
      if (!tool) {
        const { problem } = await seen.connection.list("tools");
        const why = problem?.message ?? "The server does not list it.";
        return { passed: false, message: `The outputSchema of "${name}" is not known. ${why}` };
      }
      if (tool.outputSchema === undefined || tool.outputSchema === null) {
        const message = `The tool "${name}" declares no outputSchema, so there is nothing to check its result against.`;
        return { passed: false, message, help: "Declare one, or assert a schema of your own with the kind schema." };
      }
      try {
        const validate = await compileResultValidator(tool.outputSchema, seen.connection.log.limits);
        const missing = {
          steps: [],
          message: result.isError === true ? "it is missing, as the tool failed" : "it is missing",
        };
        const violations = result.structuredContent === undefined ? [missing] : validate(result.structuredContent);
        const conforms = violations.length === 0;
        return checkResult(conforms === equals, conforms, () => ({
          expected: equals,
          message: conforms
            ? `Expected structuredContent to break the outputSchema of "${name}", but it conforms.`
            : `Expected structuredContent to conform to the outputSchema of "${name}":${listed(violations, ["structuredContent"])}`,
        }));
      } catch (error) {
        if (!(error instanceof SchemaError)) throw error;
        return {
          passed: false,
          message: `The outputSchema of "${name}" is not usable:${listed(error.violations, [])}`,
        };
      }
    }),
);

async function currentTool({ connection }: Observation, name: string): ReturnType<typeof connection.findTool> {
  // In the stateless era, schema changes are announced only to subscribers.
  if (connection.info.protocolVersion === STATELESS) await connection.list("tools", { fresh: true });
  return connection.findTool(name);
}

function checkWritten(schema: Json, at: Place): void {
  const [faults, slips] = [checkSchema(schema), misspeltKeywords(schema)];
  for (const { steps, message } of faults) at.child(...steps).fail(`The schema is not valid: ${message}`);
  for (const { steps, message } of slips) at.child(...steps).fail(`In the schema, ${message}`, undefined, "key");
  if (faults.length + slips.length === 0 && acceptsAnything(schema)) at.fail(ACCEPTS_ANYTHING);
}

function listed(violations: Violation[], base: Steps): string {
  const lines = violations.map(({ steps, message }) => `\n${formatSteps([...base, ...steps])}: ${message}`);
  const more = lines.length - MOST_VIOLATIONS_SHOWN;
  return lines.slice(0, MOST_VIOLATIONS_SHOWN).join("") + (more > 0 ? `\n… and ${more} more` : "");
}
