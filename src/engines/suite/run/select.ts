import { advice } from "../../../base/report/advice.js";
import { usageProblem } from "../../../base/report/problem.js";
import { didYouMean } from "../../../base/text/suggest.js";
import { type Suite, type Test, variableNames } from "../model.js";
import type { RunOptions } from "./options.js";

type Filters = Pick<RunOptions, "ids" | "tags">;

export function hasFilters({ ids, tags }: Filters): boolean {
  return ids !== undefined || tags !== undefined;
}

/** The tests that the filters pick, and all that those need. */
export function selectTests({ tests }: Suite, filters: Filters): Set<Test> {
  const selected = new Set(tests.filter((test) => matches(test, filters)));
  // A set visits what is added while it is walked.
  for (const test of selected) if (!test.skipReason) for (const needed of test.needs) selected.add(needed);
  return selected;
}

/** A filter that picks nothing would otherwise be a green run. */
export function checkFilters(suites: readonly Suite[], filters: Filters): void {
  if (!hasFilters(filters)) return;
  if (filters.ids?.length === 0 || filters.tags?.length === 0)
    throw usageProblem(
      `The filter matches nothing: the list of ${filters.ids?.length === 0 ? "ids" : "tags"} is empty.`,
    );
  const tests = suites.flatMap((suite) => suite.tests);
  const ids = new Set(tests.flatMap(({ id, writtenId }) => [writtenId, id]));
  const tags = new Set(tests.flatMap((test) => test.tags));
  const refuse = (noun: string, name: string | undefined, known: Set<string>): void => {
    if (name === undefined) return;
    throw usageProblem(
      `The filter matches nothing: no test has the ${noun} "${name}".`,
      didYouMean(name, [...known], `The ${noun}s are`),
    );
  };
  refuse(
    "id",
    filters.ids?.find((id) => !ids.has(id)),
    ids,
  );
  // Tags are alternatives, and a script may name some that only other files have.
  if (!filters.tags?.some((tag) => tags.has(tag))) refuse("tag", filters.tags?.[0], tags);
  if (!tests.some((test) => matches(test, filters))) throw usageProblem(advice`No test matches both {ids} and {tags}.`);
}

/** A misspelt variable would silently leave the default in place. */
export function checkVariables(suites: readonly Suite[], names: string[]): void {
  const known = names.length > 0 ? [...new Set(suites.flatMap(variableNames))] : [];
  for (const name of names) {
    if (known.includes(name) || known.includes(name.split(".")[0] ?? "")) continue;
    throw usageProblem(`No suite has or uses the variable "${name}".`, didYouMean(name, known, "The variables are"));
  }
}

function matches(test: Test, { ids, tags }: Filters): boolean {
  const hasId = !ids || ids.includes(test.id) || ids.includes(test.writtenId);
  return hasId && (!tags || test.tags.some((tag) => tags.includes(tag)));
}
