import type { JsonObject } from "../../../../base/json/value.js";
import { isProblem, Problem } from "../../../../base/report/problem.js";
import { formatDuration } from "../../../../base/text/escape.js";
import type { Connection } from "../../../../services/client/connection.js";

/** The tools, not yet masked, as each connection listed them at its start. */
export const discovered = new WeakMap<Connection, JsonObject[]>();

/** Lists every tool, with one deadline for all pages. Throws unless each has a unique name. */
export async function discoverTools(connection: Connection, timeoutMs: number): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    const message = `tools/list timed out: the list was not complete after ${formatDuration(timeoutMs)}.`;
    timer = setTimeout(() => reject(new Problem({ code: "timeout", message })), timeoutMs);
  });
  try {
    connection.require("tools/list");
    discovered.set(connection, withoutRepeats(await Promise.race([connection.listTools(), deadline])));
  } catch (error) {
    throw isProblem(error) ? new Problem(await connection.withStderr(error.data, 0)) : error;
  } finally {
    clearTimeout(timer);
  }
}

function withoutRepeats(tools: JsonObject[]): JsonObject[] {
  const names = new Set<unknown>();
  for (const { name } of tools) {
    if (names.has(name)) throw new Problem({ code: "bad-response", message: `The tool "${name}" is listed twice.` });
    names.add(name);
  }
  return tools;
}
