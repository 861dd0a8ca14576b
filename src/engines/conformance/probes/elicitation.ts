import { entriesOf, type JsonObject, objectAt, textAt } from "../../../base/json/value.js";
import { ERROR_CODES } from "../../../wire/protocol/messages.js";
import { breach, expectAll, skip, unexpected } from "../expect.js";
import type { Answer } from "../link/answer.js";
import type { Probes } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { type ToolTrial, trials } from "../traffic/calls.js";
import { asksForInput, isFailure, isSameOutcome, questionsIn, retry } from "./mrtr.js";

export const ELICITATION: Probes = {
  async "elicitation/refusal"(server) {
    for (const tool of await eliciting(server)) {
      for (const action of ["decline", "cancel"]) {
        const answer = await answering(server, tool, `with the action "${action}"`, () => ({ action }));
        expectAll([answer.code === ERROR_CODES.internal && unexpected(answer, "the server to handle that")]);
      }
    }
  },

  async "elicitation/validated"(server) {
    const tools = (await eliciting(server)).filter((tool) => formsOf(tool).some(([, fields]) => fields.length > 0));
    if (tools.length === 0) skip("No allowed tool has a form with a field.");
    for (const tool of tools) {
      // No field may be an object, so no validator can convert one.
      const answer = await answering(server, tool, "with an object in each field of its form", (fields) => ({
        action: "accept",
        content: Object.fromEntries(fields.map((name) => [name, {}])),
      }));
      if (isFailure(answer) || asksForInput(answer)) continue;
      // Taking a bad answer for a refusal is validation too.
      const declined = await answering(server, tool, "that declines", () => ({ action: "decline" }));
      if (!isSameOutcome(answer, declined)) breach(`${answer.what} succeeded.`, answer);
    }
  },
};

/** The key of each elicitation, with the names of its fields. */
function formsOf({ answer }: ToolTrial): [key: string, fields: string[]][] {
  return questionsIn(answer)
    .filter(([, question]) => textAt(question, "method") === "elicitation/create")
    .map(([key, question]) => [key, Object.keys(objectAt(question, "params", "requestedSchema", "properties") ?? {})]);
}

/** The tools that elicit, and whose failure would be due to our answer. */
async function eliciting(server: ServerUnderTest): Promise<ToolTrial[]> {
  const tools: ToolTrial[] = [];
  for (const tool of await trials(server)) {
    if (!asksForInput(tool.answer) || formsOf(tool).length === 0) continue;
    if ((await retry(server, tool, "with its answers")).result) tools.push(tool);
  }
  return tools.length > 0 ? tools : skip("No allowed tool asked the user for input.");
}

function answering(
  server: ServerUnderTest,
  tool: ToolTrial,
  how: string,
  replyOf: (fields: string[]) => JsonObject,
): Promise<Answer> {
  const forms = new Map(formsOf(tool));
  return retry(server, tool, how, (whole) => {
    const replies = entriesOf(whole.inputResponses ?? {}).map(([key, reply]) => {
      const fields = forms.get(key);
      return [key, fields ? replyOf(fields) : reply];
    });
    return { ...whole, inputResponses: Object.fromEntries(replies) };
  });
}
