import { stringifyJson } from "../../../base/json/codec.js";
import { excerpt } from "../live/excerpt.js";
import { ANSWER_BUDGET } from "../live/workbench.js";
import type { ResultStore } from "../result-store.js";
import { hasFailed, type RunResult, type RunTest } from "./run-result.js";

interface Answer extends RunResult {
  reasons?: string[];
  failures: object[];
  findings: object[];
  suites: object[];
}

const LISTS = ["reasons", "failures", "findings", "suites", "tests"] as const;
const LONGEST_FIELD = 400;

/** The answer of `run_spec` within the size limit. The counts stay whole, and each list keeps its start. */
export function shortened<Whole extends Answer>(
  whole: Whole,
  resultStore: ResultStore,
): Whole & { omitted?: number; detailId?: string } {
  const fits = (answer: object): boolean => stringifyJson(answer, 2).length <= ANSWER_BUDGET;
  if (fits(whole)) return whole;
  const tests = [...whole.tests.filter(hasFailed), ...whole.tests.filter((test) => !hasFailed(test))].map(briefly);
  const lists = { ...whole, tests };
  const small = Object.entries(whole).filter(([, value]) => stringifyJson(value ?? null).length <= LONGEST_FIELD);
  const answer: Record<string, unknown> = {
    ...Object.fromEntries(small),
    ...Object.fromEntries(LISTS.map((name) => [name, whole[name] && []])),
    omitted: tests.length,
    detailId: resultStore.addText(stringifyJson(whole)),
  };
  for (const name of LISTS) {
    const kept = answer[name] as unknown[];
    for (const item of lists[name] ?? []) {
      kept.push(item);
      if (!fits(answer) && kept.pop() !== undefined) break;
    }
  }
  return { ...answer, omitted: tests.length - (answer.tests as unknown[]).length } as Whole & { omitted: number };
}

function briefly({ testId, status, durationMs, assertionResults, error, exception, cause }: RunTest): RunTest {
  const failed = assertionResults.filter(({ passed }) => !passed).slice(0, 3);
  return {
    ...{ testId, status, durationMs, exception, cause },
    assertionResults: failed.map(({ passed, message }) => ({
      passed,
      message: message && excerpt(message, LONGEST_FIELD),
    })),
    error: error && excerpt(error, LONGEST_FIELD),
  };
}
