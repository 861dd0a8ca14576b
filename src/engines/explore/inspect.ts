import type { JsonObject } from "../../base/json/value.js";
import { Problem, type ProblemData } from "../../base/report/problem.js";
import type { Connection, ConnectionInfo } from "../../services/client/connection.js";
import { LIST_NAMES, LISTS, type ListName } from "../../wire/protocol/methods.js";

/** All that a server says about itself. A list that failed outright is absent, never empty. */
export interface Inspection extends ConnectionInfo, Partial<Record<ListName, JsonObject[]>> {
  schemaVersion: 1;
  /** For each list that could not be read to its end, why. */
  incomplete?: Partial<Record<ListName, ProblemData>>;
}

export async function inspect(connection: Connection): Promise<Inspection> {
  const inspection: Inspection = { schemaVersion: 1, ...connection.info };
  // One at a time: if a list kills the server, the first failure names the right one.
  for (const name of LIST_NAMES) {
    const { mark } = connection.log;
    const wasOver = connection.ended !== undefined;
    const { items, problem: failure } = await connection.list(name);
    if (failure?.code === "cancelled") throw new Problem(failure);
    const problem = failure && wasOver && inspection.incomplete ? notSent(name) : failure;
    if (items.length > 0 || !problem) inspection[name] = items;
    if (problem)
      inspection.incomplete = { ...inspection.incomplete, [name]: await connection.withStderr(problem, mark) };
  }
  return inspection;
}

/** The list before it already says how the connection ended. */
function notSent(name: ListName): ProblemData {
  return { code: "closed", message: `${LISTS[name].method} was not sent: the connection had ended.` };
}
