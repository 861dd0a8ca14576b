import { stringifyJson } from "../../base/json/codec.js";
import type { JsonObject } from "../../base/json/value.js";
import { isProblem, type Location, type Problem } from "../../base/report/problem.js";
import { type AssertionResult, assertionName } from "../../base/report/report.js";
import { HttpFailure, RpcError } from "../../services/client/answers.js";
import type { Connection } from "../../services/client/connection.js";
import { textsOf } from "../../wire/protocol/content.js";
import type { Iteration, Repetition } from "../suite/index.js";
import type { Marks } from "./marks.js";

/** The tool, or one test of a suite. */
export interface Operation {
  name: string;
  location?: Location;
  whyNotRun?(): string | undefined;
}

/** Why one call counts as an error. Nothing in it is masked yet. */
export interface Failure extends Omit<AssertionResult, "assertion" | "passed"> {
  kind: string;
  message: string;
  problem?: Problem;
}

export interface Sample {
  /** Its index in the workload's list. */
  operation: number;
  durationMs: number;
  failure?: Failure;
}

/** Makes one call after another, never two at once. */
export type Caller = () => Promise<Sample>;

export interface Workload {
  connection: Connection;
  operations: Operation[];
  arguments?: JsonObject;
  marks?: Marks;
  newCaller(): Caller;
}

export const CROSSED = "crossed";

/** One workload on several connections, which take the new callers in turn. */
export function spread(workloads: Workload[]): Workload {
  const first = workloads[0] as Workload;
  if (workloads.length === 1) return first;
  let callers = 0;
  return {
    ...first,
    /** One that was lost speaks for all. */
    get connection() {
      return (workloads.find(({ connection }) => connection.ended) ?? first).connection;
    },
    newCaller: () => (workloads[callers++ % workloads.length] as Workload).newCaller(),
  };
}

export function toolWorkload(connection: Connection, name: string, args: JsonObject, marks?: Marks): Workload {
  const caller: Caller = async () => {
    const marked = marks?.next(args);
    const startedAt = performance.now();
    let failure: Failure | undefined;
    try {
      const result = await connection.callTool(name, marked?.args ?? args);
      if (marked && marks?.isAnothers(result, marked.mark)) failure = crossed(marked.mark, result, connection);
      else if (result.isError === true) failure = toolError(result, connection);
    } catch (error) {
      if (!isProblem(error)) throw error;
      failure = failureOf(error);
    }
    return { operation: 0, durationMs: performance.now() - startedAt, failure };
  };
  return { connection, operations: [{ name }], arguments: args, marks, newCaller: () => caller };
}

export function suiteWorkload({ connection, tests, newIterator }: Repetition): Workload {
  return {
    connection,
    operations: tests,
    newCaller() {
      const takeTurn = newIterator();
      return async () => {
        const { index, outcome } = await takeTurn();
        return { operation: index, durationMs: outcome.durationMs, failure: failureOfTest(outcome) };
      };
    },
  };
}

function failureOfTest({
  status,
  result,
  failure,
  assertionResults,
  skipReason,
}: Iteration["outcome"]): Failure | undefined {
  if (status === "passed") return undefined;
  if (skipReason) return { kind: "not-sent", message: skipReason };
  const failed = assertionResults.filter(({ passed }) => !passed);
  const toolError = result?.isError === true && failed.find(({ assertion }) => assertion.kind === "executionError");
  const broken = toolError || failed[0];
  if (!broken) return failureOf(failure as Problem);
  const { assertion, passed, ...details } = broken;
  // If an assertion fails because the request failed, report the request's error.
  const kind = failure ? failureOf(failure).kind : toolError ? "tool-error" : "assertion";
  return { ...details, kind, message: `${assertionName(broken)}: ${broken.message}` };
}

function crossed(mark: string, result: JsonObject, { log }: Connection): Failure {
  return {
    kind: CROSSED,
    message: `The call with ${mark} got the result of another: ${log.excerpt(stringifyJson(log.redactor.json(result)))}`,
    help: "Keep nothing of a call in a shared variable, and give each client its own server and transport objects.",
  };
}

function toolError(result: JsonObject, { log }: Connection): Failure {
  const said = textsOf(result)[0] ?? stringifyJson(log.redactor.json(result));
  return { kind: "tool-error", message: `The tool reported an error: ${log.excerpt(said)}` };
}

function failureOf(problem: Problem): Failure {
  const { code, message, help, location } = problem.data;
  const isStatus = problem instanceof HttpFailure && problem.status >= 300;
  const number = isStatus ? problem.status : problem instanceof RpcError ? problem.error.code : undefined;
  const kind = typeof number === "number" ? `${isStatus ? "http" : code} ${number}` : code;
  return { kind, message, help, location, problem };
}
