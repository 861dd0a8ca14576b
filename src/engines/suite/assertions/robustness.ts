import { setTimeout as sleep } from "node:timers/promises";
import { boolean, integer, name } from "../../../base/files/shape/shape.js";
import { valueAt } from "../../../base/json/value.js";
import { isProblem } from "../../../base/report/problem.js";
import { didYouMean } from "../../../base/text/suggest.js";
import { endingOf, errorText } from "../../../services/client/ending.js";
import { describeThrown } from "../../../services/client/exceptions/thrown.js";
import { isRuleId, RULE_IDS, RULES } from "../../../wire/protocol/rules/index.js";
import { checkResult, kind, type Observation, quote } from "./check.js";

const AFTERMATH_MS = 200;
const within = integer(0).describe("How many milliseconds to keep watching after the answer. 200 by default.");

export const handled = kind(
  "The server dealt with the call: no internal error, and no uncaught exception.",
  { refused: boolean.describe("Whether it must have said no, with isError or a JSON-RPC error.").optional() },
  ({ refused }) =>
    async (seen) => {
      const { uncaughtDuring } = await import("../../../services/client/exceptions/uncaught.js");
      const uncaught = await uncaughtDuring(seen, valueAt(seen.params, "arguments"));
      // Some SDKs refuse invalid arguments in the same words with which they hide an exception.
      if (uncaught && !(uncaught.isHidden && refused)) {
        const what = seen.connection.log.excerpt(describeThrown(uncaught));
        const message = `Expected the call to be handled, but it ran into an exception: ${what}`;
        return { passed: false, actual: endingOf(seen) === "internal-error" ? "internal-error" : "exception", message };
      }
      const ending = endingOf(seen);
      const isHandled = ending === "success" || ending === "tool-error" || ending === "rejection";
      return checkResult(isHandled && refused !== (ending === "success"), ending, () => {
        const wanted = !isHandled ? "handled" : refused ? "refused" : "accepted";
        const got = seen.failure?.message ?? `it returned ${quote(seen, errorText(seen.result ?? {}) || seen.result)}.`;
        return { message: `Expected the call to be ${wanted}, but ${got}` };
      });
    },
);

export const stillAnswers = kind(
  "Whatever the answer was, the server is still there after it.",
  { within: within.optional() },
  (keys) => async (seen) => {
    const silence = await lateFailure(seen, keys.within);
    return checkResult(silence === undefined, undefined, () => ({ message: `After the call: ${silence}` }));
  },
);

// A rule that only a probe can check would never fail here.
const wireRuleId = name.map((id, at) => {
  if (isRuleId(id) && RULES[id].by === "wire") return id;
  const known = RULE_IDS.filter((each) => RULES[each].by === "wire");
  return at.fail(`"${id}" is not a rule that is judged from traffic.`, didYouMean(id, known));
});

export const followsRule = kind(
  "Nothing that the server sends during the act or just after it breaks a wire rule.",
  { rule: wireRuleId.describe("The id that a finding shows, such as tools/result-shape."), within: within.optional() },
  (keys) => async (seen) => {
    await lateFailure(seen, keys.within);
    const broken = seen.findings.find(({ rule }) => rule === keys.rule);
    return checkResult(!broken, undefined, () => ({ message: broken?.message, help: broken?.help }));
  },
);

/** Waits for the act's late effects, and returns why the server no longer answers, if it does not. */
async function lateFailure({ connection }: Observation, milliseconds = AFTERMATH_MS): Promise<string | undefined> {
  await sleep(milliseconds);
  try {
    await connection.ping();
    return undefined;
  } catch (error) {
    if (!isProblem(error)) throw error;
    return error.code === "rpc-error" ? undefined : error.message;
  } finally {
    await connection.judged();
  }
}
