import { stringifyJson } from "../../../base/json/codec.js";
import type { Json } from "../../../base/json/value.js";
import { Problem, type ProblemData } from "../../../base/report/problem.js";
import type { TestResult } from "../../../base/report/report.js";
import { rawAct } from "../../../engines/suite/compat/json-suite.js";
import { scenarioTest } from "../../../engines/suite/compat/probe/step.js";
import { runSuites } from "../../../engines/suite/run/run-suites.js";
import type { Shell } from "../program.js";
import { type ConnectFlags, offering, runOptionsOf } from "./flags.js";
import { mutate } from "./mutations.js";
import { inOwnTerms } from "./scenarios.js";
import { loadProbeSuite } from "./suites.js";

const MOST_SHOWN = 5;

interface FuzzFlags extends ConnectFlags {
  config: string;
  iterations: number;
  seed: string;
}

/** Fails on a crash, and if nothing was ever answered. Silence alone does not: servers may drop a malformed request. */
export async function fuzz(flags: FuzzFlags, shell: Shell): Promise<number> {
  const { output, redactor } = shell;
  const suite = offering(loadProbeSuite(flags.config, redactor), flags);
  const [first] = suite.tests;
  // Every step has an assertion.
  if (!first?.assertions.length) {
    const message = `${flags.config} has nothing to fuzz: its first scenario needs a step.`;
    throw new Problem({ code: "file", message, location: first?.at.location });
  }
  const original = first.act.fill(() => undefined);
  const requests = Array.from({ length: flags.iterations }, (_, index) => mutate(original, index, flags.seed));
  const { at } = first;
  const tests = requests.map(({ method, params }, index) =>
    scenarioTest(String(index), at, [{ at, act: rawAct(method, params, at), assertions: [] }], true),
  );
  const report = await runSuites([{ ...suite, isServerPerTest: true, tests }], runOptionsOf(flags, shell));

  const rpcErrors = report.tests.filter(({ problem }) => problem?.code === "rpc-error");
  const unanswered = report.tests.filter(({ problem }) => problem && problem.code !== "rpc-error");
  const crashes = unanswered.filter(({ problem }) => problem && isCrash(problem));
  const wasAnswered = report.passed + rpcErrors.length > 0;
  const explain = ({ testId, problem, evidence = [] }: TestResult): ProblemData => {
    const sent = stringifyJson(redactor.json({ ...requests[Number(testId)] } as Json));
    const input = problem?.unreachable ? [] : [{ label: "request", text: sent }];
    return {
      code: problem?.code ?? "internal",
      message: `iteration ${testId} (seed ${flags.seed}): ${problem?.message}`,
      help: inOwnTerms(problem?.help),
      evidence: [...input, ...(problem?.evidence ?? []), ...evidence],
    };
  };
  const failures = wasAnswered ? crashes : unanswered;
  const [worst, ...others] = failures.slice(0, wasAnswered ? MOST_SHOWN : 1).map(explain);
  if (worst) output.fatal({ ...worst, others });
  const counts = `successes=${report.passed} rpc_errors=${rpcErrors.length} transport_errors=${unanswered.length}`;
  output.remark(`fuzz complete: iterations=${report.total - report.skipped} ${counts}`);
  return worst ? 1 : 0;
}

/** An HTTP error status is a refusal, and a slow start may be the machine's doing. */
function isCrash({ code, unreachable }: ProblemData): boolean {
  return unreachable ? code !== "timeout" : code === "closed" || code === "network";
}
