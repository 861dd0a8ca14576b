import type { JsonObject } from "../../base/json/value.js";
import { isProblem, Problem } from "../../base/report/problem.js";
import { promptSchema } from "../../base/schema/arguments/prompt.js";
import { closest } from "../../base/text/suggest.js";
import type { CallOptions } from "../../services/client/call.js";
import type { Connection } from "../../services/client/connection.js";
import { argumentsFor, findListed, type Invocation as Named, toolArguments } from "../../services/client/invocation.js";
import { expandUri } from "./expand-uri.js";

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
