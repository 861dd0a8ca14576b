import type { JsonObject } from "../../base/json/value.js";
import { Problem, type ProblemData } from "../../base/report/problem.js";
import type { Connection, ConnectionInfo } from "../../services/client/connection.js";
import { LIST_NAMES, LISTS, type ListName } from "../../wire/protocol/methods.js";
import { listSkills } from "./skills.js";

export type InspectedList = ListName | "skills";

/** All that a server says about itself. A list that failed outright is absent, never empty. */
export interface Inspection extends ConnectionInfo, Partial<Record<InspectedList, JsonObject[]>> {
  schemaVersion: 1;
  /** For each list that could not be read to its end, why. */
  incomplete?: Partial<Record<InspectedList, ProblemData>>;
}

export async function inspect(connection: Connection): Promise<Inspection> {
  const inspection: Inspection = { schemaVersion: 1, ...connection.info };
  // One at a time: if a list kills the server, the first failure names the right one.
  for (const name of [...LIST_NAMES, "skills" as const]) {
    const { mark } = connection.log;
    const wasOver = connection.ended !== undefined;
    const listing = await (name === "skills" ? listSkills(connection) : connection.list(name));
    if (!listing) continue;
    const { items, problem: failure } = listing;
    if (failure?.code === "cancelled") throw new Problem(failure);
    const problem = failure && wasOver && inspection.incomplete ? notSent(name) : failure;
    if (items.length > 0 || !problem) inspection[name] = items;
    if (problem)
      inspection.incomplete = { ...inspection.incomplete, [name]: await connection.withStderr(problem, mark) };
  }
  return inspection;
}

/** The list before it already says how the connection ended. */
function notSent(name: InspectedList): ProblemData {
  const method = name === "skills" ? "skills/list" : LISTS[name].method;
  return { code: "closed", message: `${method} was not sent: the connection had ended.` };
}
