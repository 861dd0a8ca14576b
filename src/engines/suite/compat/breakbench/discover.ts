import { setTimeout as sleep } from "node:timers/promises";
import type { JsonObject } from "../../../../base/json/value.js";
import { isProblem, Problem } from "../../../../base/report/problem.js";
import { formatDuration } from "../../../../base/text/escape.js";
import type { Connection } from "../../../../services/client/connection.js";

/** The tools, not yet masked, as each connection listed them at its start. */
export const discovered = new WeakMap<Connection, JsonObject[]>();

/** Lists every tool, with one deadline for all pages. Throws unless each has a unique name. */
export async function discoverTools(connection: Connection, timeoutMs: number): Promise<void> {
  const late = `tools/list timed out: the list was not complete after ${formatDuration(timeoutMs)}.`;
  try {
    connection.require("tools/list");
    const tools = await Promise.race([connection.listTools(), sleep(timeoutMs, undefined, { ref: false })]);
    if (!tools) throw new Problem({ code: "timeout", message: late });
    const names = new Set<unknown>();
    const repeat = tools.find(({ name }) => names.has(name) || !names.add(name));
    if (repeat) throw new Problem({ code: "bad-response", message: `The tool "${repeat.name}" is listed twice.` });
    discovered.set(connection, tools);
  } catch (error) {
    throw isProblem(error) ? new Problem(await connection.withStderr(error.data, 0)) : error;
  }
}
