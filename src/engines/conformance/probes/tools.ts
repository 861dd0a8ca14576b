import { entriesOf, isObject, objectAt, valueAt } from "../../../base/json/value.js";
import type { FindingDetails } from "../../../base/report/finding.js";
import { type InvalidValue, invalidValues } from "../../../base/schema/generate/index.js";
import { distinctBy } from "../../../base/util/distinct.js";
import { ERROR_CODES, URL_ELICITATION_REQUIRED } from "../../../wire/protocol/messages.js";
import { expectAll, skip, unexpected } from "../expect.js";
import type { Probes } from "../probe.js";
import { CAPABLE, callTool, trials } from "../traffic/calls.js";

const MOST_INVALID_CALLS = 4;
// These say that the request was at fault, not that the tool failed.
const PROTOCOL_ERRORS: unknown[] = [
  ERROR_CODES.invalidParams,
  ERROR_CODES.headerMismatch,
  ERROR_CODES.missingClientCapability,
  URL_ELICITATION_REQUIRED,
];
// To drop an unknown property, or to take a format as a mere annotation, is a reasonable way to validate.
const LENIENT_KEYWORDS = ["additionalProperties", "unevaluatedProperties", "format", "uniqueItems"];

export const TOOL_CALLS: Probes = {
  async "tools/errors-in-result"(server) {
    const all = await trials(server);
    expectAll(
      all.map(({ name, answer }) => {
        const isThrown = answer.error !== undefined && !PROTOCOL_ERRORS.includes(answer.code);
        return isThrown && { ...unexpected(answer, "a result with isError, which the model can read"), tool: name };
      }),
    );
    if (!all.some(({ answer }) => answer.result?.isError === true)) skip("No allowed tool failed.");
  },

  async "tools/input-validated"(server) {
    const faults: FindingDetails[] = [];
    let isShown = false;
    for (const tool of await trials(server)) {
      // Hangs and crashes belong to other rules, and say nothing about validation.
      if (!tool.answer.response) continue;
      for (const { value, steps, why } of plainlyInvalid(invalidValues(tool.definition.inputSchema ?? {}))) {
        const what = `A call of "${tool.name}" with invalid arguments (${why})`;
        const kept = entriesOf(tool.given ?? {}).filter(([key]) => key !== steps[0]);
        const invalid = { ...tool, arguments: { ...objectAt(value), ...Object.fromEntries(kept) } };
        const meta = server.isStateless ? CAPABLE : undefined;
        const answer = await callTool(server, invalid, undefined, { what, meta });
        if (answer.result?.resultType === "input_required") continue;
        if (!answer.response) break;
        if (!answer.error && answer.result?.isError !== true) {
          faults.push({ ...unexpected(answer, "an error, or a result with isError"), tool: tool.name });
          break;
        }
        // A tool that rejects valid arguments too proves nothing.
        isShown ||= tool.answer.result !== undefined && tool.answer.result.isError !== true;
      }
    }
    expectAll(faults);
    if (!isShown) skip("No allowed tool both works and has a constraint to break.");
  },
};

/** One for each keyword, and none that a validator may repair, as by reading "5" for 5. */
function plainlyInvalid(all: InvalidValue[]): InvalidValue[] {
  const plain = all.filter(({ value, keyword, steps }) => {
    if (!isObject(value) || steps.length === 0 || LENIENT_KEYWORDS.includes(keyword)) return false;
    const part = valueAt(value, ...steps);
    if (keyword === "required" || keyword.startsWith("min") || keyword.startsWith("max")) return true;
    if (keyword === "enum" || keyword === "const" || keyword === "pattern") return typeof part === "string";
    return keyword === "type" && isObject(part);
  });
  return distinctBy(plain.toReversed(), ({ keyword }) => keyword).slice(-MOST_INVALID_CALLS);
}
