import { entriesOf, type JsonObject, listAt, objectAt, textAt, valueAt } from "../../../base/json/value.js";
import { validValue } from "../../../base/schema/generate/index.js";
import { headerMarkFault, parameterHeaders } from "../../../wire/protocol/headers.js";
import { ERROR_CODES } from "../../../wire/protocol/messages.js";
import { expectAll, skip, unexpected } from "../expect.js";
import type { Answer } from "../link/answer.js";
import type { Probes } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { CAPABLE, type CallableTool, callTool, trials } from "../traffic/calls.js";
import { isMismatchError } from "./headers.js";

export const PARAMETER_HEADERS: Probes = {
  async "headers/param-matches-body"(server) {
    const answers: Answer[] = [];
    for (const tool of await validlyMarked(server)) {
      const filled = { ...tool, arguments: { ...markedValues(tool), ...tool.arguments } };
      const [header] = Object.keys(parameterHeaders(tool.definition.inputSchema, filled.arguments));
      if (header === undefined) continue;
      const faults = {
        "with no": undefined,
        "with a differing": "=?base64?AAEC?=",
        "with a malformed": "=?base64?!?=",
      };
      for (const [how, value] of Object.entries(faults)) {
        const what = `A call of "${tool.name}" ${how} ${header}`;
        answers.push(
          await callTool(server, filled, undefined, {
            what,
            meta: CAPABLE,
            headers: { [header]: value },
            isFaulty: true,
          }),
        );
      }
    }
    if (answers.length === 0) skip("No allowed tool has an argument marked with x-mcp-header.");
    expectAll(answers.map((answer) => !isMismatchError(answer) && unexpected(answer, "HTTP 400 and error -32020")));
  },

  async "headers/param-absent-ok"(server) {
    const answers: Answer[] = [];
    for (const tool of await validlyMarked(server)) {
      const required = listAt(tool.definition, "inputSchema", "required");
      const optional = marked(tool).flatMap(([key]) => (required.includes(key) ? [] : key));
      if (optional.length === 0) continue;
      const without = Object.fromEntries(entriesOf(tool.arguments).filter(([key]) => !optional.includes(key)));
      const what = `A call of "${tool.name}" with neither an optional argument nor its header`;
      answers.push(
        await callTool(server, { ...tool, arguments: without }, undefined, { what, meta: CAPABLE, isFaulty: true }),
      );
    }
    if (answers.length === 0) skip("No allowed tool has an optional argument marked with x-mcp-header.");
    expectAll(
      answers.map(
        (answer) => answer.code === ERROR_CODES.headerMismatch && unexpected(answer, "no complaint about headers"),
      ),
    );
  },
};

async function validlyMarked(server: ServerUnderTest): Promise<CallableTool[]> {
  return (await trials(server)).filter(({ definition }) => !headerMarkFault(definition.inputSchema));
}

function marked({ definition }: CallableTool): ReturnType<typeof entriesOf> {
  const properties = entriesOf(objectAt(definition, "inputSchema", "properties") ?? {});
  return properties.filter(([, schema]) => textAt(schema, "x-mcp-header") !== undefined);
}

function markedValues(tool: CallableTool): JsonObject {
  const absent = marked(tool).filter(([key]) => valueAt(tool.arguments, key) === undefined);
  return Object.fromEntries(absent.map(([key, schema]) => [key, validValue(schema)]));
}
