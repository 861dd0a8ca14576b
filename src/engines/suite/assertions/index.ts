import { anyObject, type Shape, tagged } from "../../../base/files/shape/shape.js";
import { isObject, type JsonObject } from "../../../base/json/value.js";
import { messageOf } from "../../../base/report/problem.js";
import { RpcError } from "../../../services/client/answers.js";
import type { CustomAssertion } from "../../../services/config/plugin-api.js";
import type { ServerMessage } from "../../../wire/protocol/messages.js";
import { connectionRefused, httpStatus } from "./access.js";
import { type Check, type CheckResult, limitReached } from "./check.js";
import { contentType, duration, error, executionError, protocolError, size, status } from "./outcome.js";
import { followsRule, handled, stillAnswers } from "./robustness.js";
import { outputSchemaValid, schema } from "./schemas.js";
import { snapshot } from "./snapshot.js";
import { cancelled, notification, serverRequest } from "./traffic.js";
import { contains, count, equals, jsonpath, notEmpty, subset } from "./values.js";
import { viewCall, viewText } from "./view.js";

const BUILT_IN: Record<string, Shape<Check>> = {
  status,
  executionError,
  protocolError,
  error,
  httpStatus,
  connectionRefused,
  jsonpath,
  contains,
  equals,
  subset,
  notEmpty,
  count,
  contentType,
  schema,
  outputSchemaValid,
  snapshot,
  notification,
  serverRequest,
  cancelled,
  duration,
  size,
  handled,
  stillAnswers,
  followsRule,
  viewText,
  viewCall,
};

export const BUILT_IN_KINDS = Object.keys(BUILT_IN);

export function assertionShape(custom: readonly CustomAssertion[] = []): Shape<Check> {
  return tagged("kind", { ...Object.fromEntries(custom.map((each) => [each.kind, customShape(each)])), ...BUILT_IN });
}

function customShape(custom: CustomAssertion): Shape<Check> {
  return anyObject.map((assertion, at) => {
    try {
      const fault = custom.validate?.(assertion);
      if (fault) at.fail(fault);
    } catch (error) {
      at.fail(messageOf(error));
    }
    return async (seen) => {
      const { result, failure, durationMs } = seen;
      if (!result && !custom.acceptsError)
        return { passed: false, message: `There is no result to check: ${failure?.message}` };
      const error = failure instanceof RpcError ? failure.error : undefined;
      // A limit that dropped messages matters only to a check that reads them.
      let unknown: CheckResult | undefined;
      const read = (messages: ServerMessage[]): ServerMessage[] => {
        unknown ??= limitReached(seen, messages);
        return messages;
      };
      try {
        const returned = await custom.check({
          assertion,
          result,
          error,
          durationMs,
          get notifications() {
            return read(seen.notifications);
          },
          get requests() {
            return read(seen.requests);
          },
        });
        return unknown ?? readCheckResult(custom.kind, returned);
      } catch (thrown) {
        return { passed: false, message: messageOf(thrown) };
      }
    };
  });
}

/** Only an explicit true passes: a check that forgets to return must not turn a test green. */
function readCheckResult(kind: string, returned: unknown): CheckResult {
  const { passed, message, actual, expected }: JsonObject = isObject(returned)
    ? returned
    : { passed: returned as boolean };
  if (typeof passed !== "boolean")
    return {
      passed: false,
      message: `The check of "${kind}" returned no verdict.`,
      help: "It must return true or false, or an object with passed.",
    };
  return {
    passed,
    actual,
    expected,
    message: typeof message === "string" ? message : passed ? undefined : `"${kind}" did not hold.`,
  };
}
