import { z } from "zod";
import { stringifyJson } from "../../../base/json/codec.js";
import { textAt } from "../../../base/json/value.js";
import { isProblem } from "../../../base/report/problem.js";
import { masked } from "../../../base/secrets/boundary.js";
import { problemText } from "../results.js";
import { type Call, NOTICE, notice } from "../tool.js";
import { excerpt, firstWithin } from "./excerpt.js";
import type { OpenServer } from "./open-server.js";
import type { Workbench } from "./workbench.js";

const text = z.string();
export const statusShape = z.object({
  running: z.boolean(),
  protocolVersion: text.optional(),
  toolCount: z.number().optional(),
  /** For all that it lists, with the schemas. */
  detailId: text.optional(),
  notice,
  untrusted: z.object({ problems: z.array(text), name: text.optional(), tools: z.array(text).optional() }),
});

/** Starts the server if needed. A failure to start is reported as its status, not as a failed call. */
export async function statusOf(
  { resultStore, environment }: Workbench,
  server: OpenServer,
  call: Call,
): Promise<z.infer<typeof statusShape>> {
  try {
    const { connection, inspection: raw } = await server.open(call);
    const inspection = masked(raw, connection.log.redactor);
    const { protocolVersion, serverInfo, tools = [], incomplete = {} } = inspection;
    const breaches = connection.findings.filter(({ level }) => level === "error");
    const problems = [
      ...Object.values(incomplete).map(problemText),
      ...breaches.map(({ rule, message }) => `${rule}: ${message}`),
    ];
    return {
      running: connection.ended === undefined,
      protocolVersion,
      toolCount: tools.length,
      detailId: resultStore.addText(stringifyJson(inspection)),
      notice: NOTICE,
      untrusted: {
        problems: firstWithin(
          3000,
          problems.map((problem) => excerpt(problem, 1400)),
        ),
        name: excerpt(textAt(serverInfo, "name") ?? "", 200),
        tools: firstWithin(
          2000,
          tools.map((tool) => excerpt(String(tool.name), 200)),
        ),
      },
    };
  } catch (error) {
    if (!isProblem(error)) throw error;
    const problem = excerpt(problemText(masked(error.data, environment.redactor)), 5000);
    return { running: false, notice: NOTICE, untrusted: { problems: [problem] } };
  }
}
