import { fullFormats } from "ajv-formats/dist/formats.js";
import { isNumber, type Json } from "../../json/value.js";

const FORMATS = new Map(Object.entries(fullFormats));

export function isClientFormat(name: string): boolean {
  return (FORMATS.get(name) ?? true) !== true;
}

/** Uses the same format table that the official TypeScript client gives Ajv. An unknown format allows anything. */
export function fitsClientFormat(name: string, value: Json): boolean {
  const format = FORMATS.get(name);
  if (format === undefined || format === true) return true;
  const { type = "string", validate } =
    typeof format === "object" && "validate" in format ? format : { validate: format };
  if (type === "number") return !isNumber(value) || (validate as (value: number) => boolean)(Number(value));
  if (typeof value !== "string") return true;
  return validate instanceof RegExp ? validate.test(value) : (validate as (value: string) => boolean)(value);
}
