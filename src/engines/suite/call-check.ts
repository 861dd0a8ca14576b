import { compareText } from "../../base/json/sort.js";
import { type Json, type JsonObject, textAt, valueAt } from "../../base/json/value.js";
import { Problem } from "../../base/report/problem.js";
import { checkSchema, compileValidator, type Violation } from "../../base/schema/validate.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { Connection } from "../../services/client/connection.js";

export type Refusal = "tool-missing" | "input-schema" | "arguments" | "output-schema";

/** A call that failed validation. The server never saw it, so no assertion on an error accepts it. */
export class CallNotSent extends Problem {
  constructor(
    tool: string,
    readonly refusal: Refusal,
    readonly detail: string,
    help?: string,
  ) {
    const why = {
      "tool-missing": "",
      "input-schema": "its inputSchema is not usable: ",
      arguments: "the arguments break its inputSchema: ",
      "output-schema": "its outputSchema is not usable: ",
    }[refusal];
    super({ code: "not-sent", message: `"${tool}" was not called: ${why}${detail}.`, help });
  }
}

export function notAllowed(tool: string): string {
  return `The tool "${tool}" is not on the allowlist.`;
}

/** The tool's definition, if the call is valid for it. `listed` replaces the server's current list. */
export async function checkCall(
  connection: Connection,
  params: Json | undefined,
  listed?: JsonObject[],
): Promise<JsonObject> {
  const name = textAt(params, "name") ?? "";
  const tool = listed ? listed.find((each) => each.name === name) : await connection.findTool(name);
  if (!tool) {
    const names = (listed ?? (await connection.listTools())).flatMap((each) => textAt(each, "name") ?? []);
    const help = names.length > 0 ? didYouMean(name, names, "Its tools are") : undefined;
    throw new CallNotSent(name, "tool-missing", "the server does not list the tool", help);
  }
  const refuse = (refusal: Refusal, detail: string): void => {
    if (detail) throw new CallNotSent(name, refusal, detail);
  };
  const { inputSchema = null, outputSchema = null } = tool;
  refuse("input-schema", violationsText(checkSchema(inputSchema)));
  refuse("arguments", await mismatchText(inputSchema, valueAt(params, "arguments") ?? {}, connection));
  if (outputSchema !== null) refuse("output-schema", violationsText(checkSchema(outputSchema)));
  return tool;
}

/** How a value breaks a schema; empty if it fits. A part that holds a secret is not quoted, since quotes are cut short. */
export async function mismatchText(schema: Json, value: Json, { log }: Connection): Promise<string> {
  const violations = (await compileValidator(schema, log.limits))(value).map(({ steps, message }) => {
    const part = valueAt(value, ...steps) ?? null;
    return { steps, message: log.redactor.part(part, steps) === part ? message : message.replace(/, got .*/s, "") };
  });
  return violationsText(violations);
}

/** On one line, in an order that does not depend on the validator. */
function violationsText(violations: Violation[]): string {
  return violations
    .map(({ steps, message }) => ({ path: steps.join("/"), message }))
    .sort((a, b) => compareText(a.path, b.path))
    .map(({ path, message }) => `${path || "$"}: ${message}`)
    .join("; ");
}
