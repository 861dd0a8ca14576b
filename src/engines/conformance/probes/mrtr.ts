import { jsonEqual } from "../../../base/json/equal.js";
import { entriesOf, type JsonObject, objectAt, setOwn, textAt } from "../../../base/json/value.js";
import { validValue } from "../../../base/schema/generate/index.js";
import { replyTo } from "../../../services/client/fixtures.js";
import { ERROR_CODES } from "../../../wire/protocol/messages.js";
import { breach, expectAll, skip, unexpected } from "../expect.js";
import { INVENTED } from "../invented.js";
import type { Answer } from "../link/answer.js";
import { HOST } from "../link/probe-client.js";
import type { Probes } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { CAPABLE, callTool, type ToolTrial, trials } from "../traffic/calls.js";
import { alterations } from "./alter-state.js";

/** What a client sends with its retry. */
type Retry = { inputResponses?: JsonObject; requestState?: string };

export const MRTR: Probes = {
  async "mrtr/missing-capability-error"(server) {
    const needy = (await trials(server)).filter(
      ({ bare, answer }) => bare?.code === ERROR_CODES.missingClientCapability || (bare?.error && asksForInput(answer)),
    );
    if (needy.length === 0) skip("No allowed tool was refused for lack of a client capability.");
    expectAll(
      needy.map(({ bare }) => {
        const named = entriesOf(objectAt(bare?.error, "data", "requiredCapabilities") ?? {});
        const isRight = bare?.code === ERROR_CODES.missingClientCapability && named.length > 0;
        return bare && !isRight && unexpected(bare, "error -32021 with what it needs in data.requiredCapabilities");
      }),
    );
  },

  async "mrtr/asks-again"(server) {
    for (const tool of await options(server)) {
      const answer = await retry(server, tool, "with none of its answers", (whole) => ({
        ...whole,
        inputResponses: {},
      }));
      expectAll([isFailure(answer) && unexpected(answer, "the question once more, and no failure")]);
    }
  },

  async "mrtr/extra-ignored"(server) {
    let isTried = false;
    for (const tool of await options(server)) {
      if (isFailure(await retry(server, tool, "with its answers"))) continue;
      isTried = true;
      const answer = await retry(server, tool, "with an answer too many", (whole) => ({
        ...whole,
        inputResponses: { ...whole.inputResponses, [INVENTED.name]: { action: "decline" } },
      }));
      expectAll([isFailure(answer) && unexpected(answer, "that answer to be ignored")]);
    }
    if (!isTried) skip("No allowed tool accepts our answers.");
  },

  async "mrtr/responses-validated"(server) {
    for (const tool of await options(server)) {
      const answer = await retry(server, tool, "with a number for each answer", (whole) => ({
        ...whole,
        inputResponses: Object.fromEntries(Object.keys(whole.inputResponses ?? {}).map((key) => [key, 1])),
      }));
      // Asking again treats the input as missing, which also shows that it was validated.
      expectAll([!answer.error && !asksForInput(answer) && unexpected(answer, "a JSON-RPC error")]);
    }
  },

  /** The state is known to matter only if changing it changes the result. */
  async "mrtr/state-verified"(server) {
    let isRefused = false;
    for (const tool of await trials(server)) {
      const state = textAt(tool.answer.result, "requestState");
      if (!asksForInput(tool.answer) || !state) continue;
      const usual = await retry(server, tool, "with its answers");
      if (isFailure(usual) || !isSameOutcome(usual, await retry(server, tool, "with its answers"))) continue;
      const answers: Answer[] = [];
      for (const index of alterations(state).keys()) {
        answers.push(
          await retry(server, tool, "with an altered requestState", (whole) => ({
            ...whole,
            requestState: alterations(whole.requestState ?? state).at(index),
          })),
        );
      }
      const accepted = answers.filter((answer) => !isFailure(answer) && !asksForInput(answer));
      const changed = accepted.find((answer) => !isSameOutcome(usual, answer));
      if (changed)
        breach(`An altered requestState was accepted, and changed what "${tool.name}" returned.`, usual, changed);
      isRefused ||= accepted.length === 0;
    }
    if (!isRefused) skip("No allowed tool has a requestState with an observable effect.");
  },
};

async function options(server: ServerUnderTest): Promise<ToolTrial[]> {
  const tools = (await trials(server)).filter(({ answer }) => asksForInput(answer) && questionsIn(answer).length > 0);
  return tools.length > 0 ? tools : skip("No allowed tool asked for input.");
}

/** Starts a new call, since state may be single-use, and sends a retry that `change` has modified. */
export async function retry(
  server: ServerUnderTest,
  tool: ToolTrial,
  how: string,
  change = (whole: Retry): Retry => whole,
): Promise<Answer> {
  const first = await callTool(server, tool, undefined, { meta: CAPABLE });
  if (!asksForInput(first)) skip(`"${tool.name}" does not always ask for input.`);
  const inputResponses: JsonObject = {};
  for (const [key, request] of questionsIn(first)) {
    const [method, params] = [textAt(request, "method") ?? "", objectAt(request, "params") ?? {}];
    const content = validValue(objectAt(params, "requestedSchema") ?? { type: "object" });
    const reply = replyTo({ method, params }, { ...HOST, elicitation: { action: "accept", content } }, {});
    if ("error" in reply) skip(`"${tool.name}" asks for input of an unknown kind.`);
    setOwn(inputResponses, key, reply.result);
  }
  const whole = { inputResponses, requestState: textAt(first.result, "requestState") };
  return callTool(server, tool, change(whole), {
    what: `A retry of "${tool.name}" ${how}`,
    meta: CAPABLE,
    isFaulty: true,
  });
}

export function asksForInput({ result }: Answer): boolean {
  return result?.resultType === "input_required";
}

export function questionsIn({ result }: Answer): ReturnType<typeof entriesOf> {
  return entriesOf(objectAt(result, "inputRequests") ?? {});
}

export function isFailure({ result }: Answer): boolean {
  return !result || result.isError === true;
}

export function isSameOutcome({ result: a }: Answer, { result: b }: Answer): boolean {
  return jsonEqual(a?.content, b?.content) && jsonEqual(a?.structuredContent, b?.structuredContent);
}
