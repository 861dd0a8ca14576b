import { entriesOf, type Json, type JsonObject, textAt } from "../../base/json/value.js";
import { isProblem, Problem, usageProblem } from "../../base/report/problem.js";
import { parseAssignment } from "../../base/schema/arguments/assignment.js";
import { promptSchema } from "../../base/schema/arguments/prompt.js";
import { expandTemplate, templateFault, variablesOf } from "../../base/schema/arguments/uri-template.js";
import { closest, didYouMean } from "../../base/text/suggest.js";
import type { CallOptions } from "../../services/client/call.js";
import type { Connection } from "../../services/client/connection.js";
import { argumentsFor, findListed, type Invocation as Named, toolArguments } from "../../services/client/invocation.js";

export type Invocation = Named & CallOptions;

export async function callTool(connection: Connection, invocation: Invocation): Promise<JsonObject> {
  return connection.callTool(invocation.name, await toolArguments(connection, invocation), invocation);
}

export async function getPrompt(connection: Connection, invocation: Invocation): Promise<JsonObject> {
  const prompt = await findListed(connection, "prompts", invocation);
  const args = await argumentsFor(prompt && promptSchema(prompt), connection, invocation);
  return connection.getPrompt(invocation.name, args, invocation);
}

/** Any URI is sent, since a server need not list all that it can read. */
export async function readResource(connection: Connection, invocation: Invocation): Promise<JsonObject> {
  const uri = await expandUri(connection, invocation);
  try {
    return await connection.readResource(uri, invocation);
  } catch (error) {
    if (!isProblem(error, "rpc-error")) throw error;
    const listed = (await connection.list("resources")).items.map((resource) => String(resource.uri));
    const nearest = listed.includes(uri) ? undefined : closest(uri, listed);
    throw nearest ? new Problem({ ...error.data, help: `Did you mean "${nearest}"?` }) : error;
  }
}

/** The URI to read. `name` is a URI, an RFC 6570 template, or the name of a listed resource or template. */
async function expandUri(
  connection: Connection,
  { name, pairs = [], args = {} }: { name: string; pairs?: string[]; args?: JsonObject },
): Promise<string> {
  const template = /[:{]/.test(name) ? name : ((await uriNamed(connection, name)) ?? name);
  const words = pairs.map(parseAssignment).map(({ key, text, json = text }): [string, Json] => [key, json]);
  const given = [...entriesOf(args).filter(([key]) => !words.some(([other]) => other === key)), ...words];
  if (!/[{}]/.test(template) && given.length === 0) return template;
  const fault = templateFault(template);
  if (fault)
    throw usageProblem(`${template} is not a valid URI template: ${fault}.`, "For a literal brace, write %7B or %7D.");
  const variables = variablesOf(template);
  const names = variables.map((variable) => variable.name);
  const values = new Map<string, Json>();
  for (const [key, value] of given) {
    if (!names.includes(key))
      throw usageProblem(`${template} has no variable "${key}".`, didYouMean(key, names, "It has"));
    const earlier = values.get(key);
    values.set(key, earlier === undefined ? value : [earlier, value].flat());
  }
  const missing = variables.find((variable) => !variable.isOptional && !values.has(variable.name));
  if (missing)
    throw usageProblem(`${template} needs a value for "${missing.name}".`, `Add ${missing.name}=… after it.`);
  return expandTemplate(template, Object.fromEntries(values));
}

async function uriNamed(connection: Connection, name: string): Promise<string | undefined> {
  const listings = [await connection.list("resources"), await connection.list("resourceTemplates")];
  const entry = listings.flatMap(({ items }) => items).find((item) => item.name === name);
  return textAt(entry, "uri") ?? textAt(entry, "uriTemplate");
}
