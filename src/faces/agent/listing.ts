import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import { z } from "zod";
import { errorShape } from "./results.js";
import type { Tool } from "./tool.js";

type ObjectSchema = ListedTool["inputSchema"];

/** A tool as `tools/list` gives it. */
export function listed({ name, description, group, annotations, input, output }: Tool): ListedTool {
  const outputSchema = group === "testing" ? schemaOf(output) : orError(output);
  return { name, description, inputSchema: schemaOf(input), outputSchema, annotations };
}

/** Some clients validate an error's structured content against the output schema too. */
function orError(output: z.ZodObject): ObjectSchema {
  const { required = [], ...schema } = schemaOf(output.extend({ error: errorShape.optional() }));
  return { ...schema, anyOf: [{ required }, { required: ["error"] }] };
}

/** Drops keywords that add no information, since each costs a model tokens. */
function schemaOf(shape: z.ZodObject): ObjectSchema {
  const { $schema: _, ...schema } = z.toJSONSchema(shape, {
    io: "input",
    override({ jsonSchema }) {
      delete jsonSchema.propertyNames;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (JSON.stringify(jsonSchema.additionalProperties) === "{}") delete jsonSchema.additionalProperties;
    },
  });
  return schema as ObjectSchema;
}
