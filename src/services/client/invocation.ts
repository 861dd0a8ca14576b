import { formatSteps } from "../../base/json/steps.js";
import type { Json, JsonObject } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import { isProblem, Problem, usageProblem } from "../../base/report/problem.js";
import { buildArguments } from "../../base/schema/arguments/arguments.js";
import { learnArguments } from "../../base/schema/arguments/password-fields.js";
import { compileValidator, SchemaError } from "../../base/schema/validate.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { Connection } from "./connection.js";

/** One call as a person gives it. */
export interface Invocation {
  /** A tool's or prompt's name, or a resource's URI or template. */
  name: string;
  /** `key=value` words, converted by the declared types. */
  pairs?: string[];
  /** Complete arguments, which the pairs override. */
  args?: JsonObject;
  /** Send it even if the server does not list the name. */
  force?: boolean;
  onProgress?: (progress: JsonObject) => void;
  /** Called when something looks wrong. It is still sent, since that is a test too. */
  onWarning?: (message: string) => void;
}

export async function toolArguments(connection: Connection, invocation: Invocation): Promise<JsonObject> {
  const tool = await findListed(connection, "tools", invocation);
  return argumentsFor(tool?.inputSchema, connection, invocation);
}

/** A near miss is suggested and never run: it could be a tool that does something else. */
export async function findListed(
  connection: Connection,
  list: "tools" | "prompts",
  invocation: Invocation,
): Promise<JsonObject | undefined> {
  const { name, force, onWarning } = invocation;
  connection.require(`${list}/list`);
  const { items, problem } = await connection.list(list);
  const [found, twin] = items.filter((item) => item.name === name);
  if (twin) onWarning?.(`The server lists "${name}" more than once. The arguments are typed by the first.`);
  if (found || force) return found;
  if (problem && (connection.ended || problem.code === "cancelled")) throw new Problem(problem);
  if (problem) return void onWarning?.(`${problem.message} The types of the arguments are not known.`);
  const hint =
    didYouMean(
      name,
      items.map((item) => String(item.name)),
      "It has",
    ) ?? "It has none.";
  throw usageProblem(
    `The server has no ${list.slice(0, -1)} "${name}".`,
    advice`${hint} To send the name anyway, add {force}.`,
  );
}

export async function argumentsFor(
  schema: Json | undefined,
  { log }: Connection,
  { pairs = [], args, onWarning }: Invocation,
): Promise<JsonObject> {
  const built = buildArguments(pairs, schema, args);
  learnArguments(log.redactor, built.arguments, schema);
  for (const warning of built.warnings) onWarning?.(warning);
  if (built.warnings.length > 0 || schema === undefined) return built.arguments;
  try {
    for (const { steps, message } of (await compileValidator(schema, log.limits))(built.arguments).slice(0, 5)) {
      onWarning?.(`The arguments are not valid at ${formatSteps(steps)}: ${message}. Sending them anyway.`);
    }
  } catch (error) {
    if (!(error instanceof SchemaError) && !isProblem(error)) throw error;
    onWarning?.(`The arguments were not checked. ${error.message}`);
  }
  return built.arguments;
}
