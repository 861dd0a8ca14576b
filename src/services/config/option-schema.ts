import { z } from "zod";
import type { Kinds, Option, OptionTable, ValueOf } from "./options.js";

type Face = "agent" | "web";
type ShapeOf<Table extends OptionTable, Of extends Face> = {
  [Key in keyof Table as Table[Key] extends Record<Of, unknown> ? Key : never]: z.ZodOptional<
    z.ZodType<ValueOf<Table[Key]>, ValueOf<Table[Key]>>
  >;
};

/** The options that a face offers, as the fields of its input. */
export function inputShape<Table extends OptionTable, Of extends Face>(table: Table, face: Of): ShapeOf<Table, Of> {
  const offered = Object.entries(table).filter(([, option]) => option[face]);
  const fields = offered.map(([key, option]) => [key, schemaOf(option).optional().meta({ description: option.agent })]);
  return Object.fromEntries(fields);
}

function schemaOf({ flag, kind, choices }: Option): z.ZodType {
  const text = choices ? z.enum(choices) : z.string().min(1);
  const texts = z.array(choices ? text : z.string());
  const schemas: Partial<Record<keyof Kinds, z.ZodType>> = {
    ...{ switch: z.boolean(), text, texts, list: texts },
    ...{ count: z.int().min(1), amount: z.number().positive(), percent: z.number().min(0).max(100) },
  };
  if (!schemas[kind]) throw new Error(`${flag} is of a kind that has no JSON form.`);
  return schemas[kind];
}
