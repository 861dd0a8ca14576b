import { groupBy } from "../../../base/util/group-by.js";
import type { Hit } from "../rule.js";
import { perServer, type Server, type Tool } from "../subjects.js";

/** The keys under which a tool may meet another: its own name, and its name in each host. */
function namesOf(tool: Tool, server: Server): { host?: string; name: string }[] {
  return [...server.namesInHosts(tool), { name: tool.name }];
}

const neighboursByName = perServer(({ neighbours }) =>
  groupBy(
    neighbours.flatMap((server) =>
      server.tools.flatMap((tool) => namesOf(tool, server).map((key) => ({ key, server, tool }))),
    ),
    ({ key }) => `${key.host} ${key.name}`,
  ),
);

export function nameCollisions(tool: Tool, server: Server): Hit[] {
  if (server.neighbours.length === 0) return [];
  for (const { host, name } of namesOf(tool, server)) {
    const [other] = neighboursByName(server).get(`${host} ${name}`) ?? [];
    if (!other) continue;
    if (host === undefined)
      return [
        { steps: ["name"], level: "note", detail: `The server "${other.server.name}" has a tool of this name too.` },
      ];
    const detail = `${host} names it ${name}, as it does "${other.tool.name}" of the server "${other.server.name}".`;
    return [{ steps: ["name"], detail }];
  }
  return [];
}
