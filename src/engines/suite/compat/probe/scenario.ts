import type { Place } from "../../../../base/files/shape/place.js";
import type { Outcome, Test } from "../../model.js";
import { attemptRequest } from "../../run/attempt.js";
import { plainTest, rawAct, type Step } from "../json-suite.js";

/** A test that takes its steps in order, until one does not pass. With none, it shows that the server can be reached. */
export function scenarioTest(name: string, at: Place, steps: Step[], acceptsToolErrors?: boolean): Test {
  const attempt: Test["attempt"] = async (test, context) => {
    const taken: Outcome[] = [];
    for (const step of steps) {
      taken.push(await attemptRequest({ ...test, ...step }, context, { acceptsToolErrors }));
      if (taken.at(-1)?.status !== "passed") break;
    }
    return {
      status: "passed",
      ...taken.at(-1),
      step: taken.length || undefined,
      earlierSteps: taken.slice(0, -1),
      durationMs: taken.reduce((sum, { durationMs }) => sum + durationMs, 0),
      assertionResults: taken.flatMap(({ assertionResults }) => assertionResults),
    };
  };
  const [first = { act: rawAct("", undefined, at), assertions: [] }] = steps;
  return { ...plainTest(name, { ...first, at }), attempt };
}
