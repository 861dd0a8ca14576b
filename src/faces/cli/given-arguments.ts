import { addAbortSignal } from "node:stream";
import { buffer } from "node:stream/consumers";
import { decodeText, readText } from "../../base/files/read-text.js";
import { parseJsonAsTyped } from "../../base/json/codec.js";
import { isObject, type Json, type JsonObject } from "../../base/json/value.js";
import { messageOf, Problem, usageProblem } from "../../base/report/problem.js";
import { parseAssignment } from "../../base/schema/arguments/assignment.js";
import type { Invocation } from "../../services/client/invocation.js";
import type { Context } from "./context.js";
import { type ServerFlags, waysGiven } from "./target-flags.js";

/** The arguments of a call, from `--arguments` and from words that are JSON or `key=value`. */
export async function givenArguments(
  words: string[],
  context: Context<ServerFlags & { arguments?: string }>,
): Promise<Pick<Invocation, "pairs" | "args">> {
  const [pairs, { flags }] = [[...words], context];
  const whole = flags.arguments ?? (pairs[0]?.trimStart().startsWith("{") ? pairs.shift() : undefined);
  // Check for malformed pairs before the server starts. With no server given, the likelier mistake is a missing `--`.
  if (waysGiven(context).length > 0) for (const pair of pairs) parseAssignment(pair);
  return { pairs, args: whole === undefined ? undefined : await readArguments(whole, context.signal) };
}

/** The same from words alone. */
export function argumentsIn([...pairs]: string[]): Pick<Invocation, "pairs" | "args"> {
  const whole = pairs[0]?.startsWith("{") ? pairs.shift() : undefined;
  for (const pair of pairs) parseAssignment(pair);
  return { pairs, args: whole === undefined ? undefined : parseArguments(whole) };
}

/** Not a blocking read, which Ctrl-C could not end. */
async function readStdin(signal: AbortSignal): Promise<string> {
  const bytes = await buffer(addAbortSignal(signal, process.stdin)).catch((error: unknown) => {
    throw signal.aborted ? new Problem({ code: "cancelled", message: "Reading the arguments was cancelled." }) : error;
  });
  return decodeText(bytes, "stdin");
}

async function readArguments(source: string, signal: AbortSignal): Promise<JsonObject> {
  const text = source === "-" ? await readStdin(signal) : source.startsWith("@") ? readText(source.slice(1)) : source;
  return parseArguments(text);
}

function parseArguments(text: string): JsonObject {
  let value: Json;
  try {
    value = parseJsonAsTyped(text);
  } catch (error) {
    throw usageProblem(
      `The arguments are not valid JSON: ${messageOf(error)}`,
      "Put single quotes around JSON in a shell, or use key=value.",
    );
  }
  if (isObject(value)) return value;
  throw usageProblem("The arguments must be a JSON object.");
}
