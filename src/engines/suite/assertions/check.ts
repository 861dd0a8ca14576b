import type { Place } from "../../../base/files/shape/place.js";
import { type Fields, object, type Read, type Shape, text } from "../../../base/files/shape/shape.js";
import { stringifyJson } from "../../../base/json/codec.js";
import type { Json, JsonObject, Steps } from "../../../base/json/value.js";
import { raiseHint } from "../../../base/report/advice.js";
import type { Finding } from "../../../base/report/finding.js";
import { isProblem, type Problem } from "../../../base/report/problem.js";
import type { AssertionResult } from "../../../base/report/report.js";
import { truncate } from "../../../base/text/escape.js";
import type { Connection } from "../../../services/client/connection.js";
import type { ServerMessage } from "../../../wire/protocol/messages.js";
import type { Rendering } from "../../apps/rendering.js";
import type { SnapshotStore } from "../snapshots.js";

/** All that was seen while one act ran. Nothing in it is masked. */
export interface Observation {
  testId: string;
  test: { writtenId: string; at: Place };
  method: string;
  params: Json | undefined;
  /** The definition that the call was checked against, if it was. */
  tool?: JsonObject;
  /** Exactly one of `result` and `failure` is set. */
  result?: JsonObject;
  failure?: Problem;
  /** Set if the act rendered its result. */
  view?: Rendering;
  durationMs: number;
  /** The traffic log's position before the act. */
  mark: number;
  /** These keep growing while assertions run, since a change may be announced just after the answer. See `limitReached`. */
  notifications: ServerMessage[];
  requests: ServerMessage[];
  findings: Finding[];
  connection: Connection;
  snapshots: SnapshotStore;
  /** Set once all other assertions have passed. Only then may a snapshot be written. */
  hasHeld?: boolean;
}

export interface CheckResult extends Omit<AssertionResult, "assertion" | "location"> {
  /** The check must run again if all others pass. Otherwise it counts as a failure. */
  isPending?: boolean;
}

export type Check = (seen: Observation) => CheckResult | Promise<CheckResult>;

/** Defines an assertion kind: its keys, and how they become a check. `build` may refuse them through `at`. */
export function kind<F extends Fields>(
  description: string,
  fields: F,
  build: (keys: Read<F>, at: Place) => Check,
): Shape<Check> {
  const common = { kind: text, label: text.describe("The name to show for this assertion.").optional() };
  // An empty operator or path would silently weaken the check.
  return object({ ...common, ...fields }, undefined, "refused")
    .map((keys, at) => build(keys as Read<F>, at))
    .describe(description);
}

/** A check that fails when the act gave no result, since it would otherwise pass on nothing. */
export function onResult(check: (result: JsonObject, seen: Observation) => CheckResult | Promise<CheckResult>): Check {
  return (seen) => {
    if (seen.result) return check(seen.result, seen);
    return { passed: false, message: `There is no result to check: ${seen.failure?.message}` };
  };
}

/** Most checks are synchronous, and a promise for each would cost more than the check. */
export function runCheck(check: Check, seen: Observation): CheckResult | Promise<CheckResult> {
  try {
    const checkResult = check(seen);
    return checkResult instanceof Promise ? checkResult.catch(failedBy) : checkResult;
  } catch (error) {
    return failedBy(error);
  }
}

function failedBy(error: unknown): CheckResult {
  if (!isProblem(error)) throw error;
  return { passed: false, message: error.message, help: error.data.help };
}

/** `explain` is called only on a failure. */
export function checkResult(
  passed: boolean,
  actual: Json | undefined,
  explain: () => Omit<CheckResult, "passed">,
): CheckResult {
  return passed ? { passed, actual } : { passed, actual, ...explain() };
}

/** A value, masked for a report. */
export function masked(seen: Observation, value: Json, steps: Steps = []): Json {
  return seen.connection.log.redactor.part(value, steps);
}

/** Why these messages cannot all be checked, if they exceed the limit. One extra is kept to detect that. */
export function limitReached({ connection }: Observation, messages: ServerMessage[]): CheckResult | undefined {
  const limit = connection.log.limits.messages;
  if (messages.length <= limit) return undefined;
  const message = `This cannot be checked: the server sent more than ${limit} messages, and the rest were not kept.`;
  return { passed: false, message, help: raiseHint("messages") };
}

export const LONGEST_QUOTE = 200;

/** Formats a value for a message. */
export function quote(seen: Observation, value: Json | undefined, steps: Steps = []): string {
  return value === undefined ? "nothing" : truncate(stringifyJson(masked(seen, value, steps)), LONGEST_QUOTE);
}
