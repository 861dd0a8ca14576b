import { type Json, type JsonObject, listAt, textAt, valueAt } from "../../json/value.js";

/** A prompt's list of arguments, as a schema. */
export function promptSchema(prompt: JsonObject): JsonObject {
  const declared = listAt(prompt, "arguments").filter((argument) => textAt(argument, "name") !== undefined);
  const nameOf = (argument: Json): string => textAt(argument, "name") ?? "";
  return {
    type: "object",
    properties: Object.fromEntries(
      declared.map((argument) => [nameOf(argument), { type: "string", ...notesOf(argument) }]),
    ),
    required: [...new Set(declared.filter((argument) => valueAt(argument, "required") === true).map(nameOf))],
  };
}

function notesOf(argument: Json): JsonObject {
  const [title, description] = [textAt(argument, "title"), textAt(argument, "description")];
  return { ...(title && { title }), ...(description && { description }) };
}
