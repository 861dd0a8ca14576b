import type { Scope } from "../../../base/files/shape/template.js";
import { type JsonObject, valueAt } from "../../../base/json/value.js";
import type { Status } from "../../../base/report/report.js";
import { RpcError } from "../../../services/client/answers.js";
import type { Outcome, Test } from "../model.js";

/** The call did its work, so what it returned can be used although the test failed. */
export function failedOnlySnapshots({ status, result, assertionResults = [] }: Partial<Outcome>): boolean {
  if (status !== "failed" || !result) return false;
  return assertionResults.every(({ passed, assertion }) => passed || assertion.kind === "snapshot");
}

/** How the tests of one connection have ended so far, and what they stored. */
export class History {
  readonly #statuses = new Map<Test, Status>();
  readonly #sent = new Set<Test>();
  readonly #usable = new Set<Test>();
  readonly #stored = new Map<Test, JsonObject>();

  /** `before` has the results of earlier tests, such as those of the setup. */
  constructor(private readonly before?: History) {}

  /** An error that the test expected is stored as `error`. */
  record(test: Test, status: Status, outcome: Partial<Outcome> = {}): void {
    const { act, result, failure } = outcome;
    if (failedOnlySnapshots(outcome)) this.#usable.add(test);
    else this.#usable.delete(test);
    this.#statuses.set(test, status);
    if (act) this.#sent.add(test);
    const value = failure instanceof RpcError && status === "passed" ? { error: failure.error } : result;
    if (test.storeAs && value) this.#stored.set(test, value);
  }

  scopeFor(test: Test, outer: Scope): Scope {
    return (name) => {
      const source = test.inputs.get(name);
      return source ? this.storedBy(source) : outer(name);
    };
  }

  /** Why a test cannot run. Teardown may use the result of a failed test, since what it created must be removed. */
  unmetNeed(test: Test, isTeardown: boolean): string | undefined {
    const isMet = (needed: Test): boolean =>
      this.statusOf(needed) === "passed" ||
      (this.#isUsable(needed) && [...test.inputs.values()].includes(needed)) ||
      (isTeardown && this.#hadEffect(needed));
    const unmet = test.needs.find((needed) => !isMet(needed));
    if (!unmet) return undefined;
    const what = this.statusOf(unmet) === "skipped" ? "was skipped" : "failed";
    const [input] = [...test.inputs].find(([, source]) => source === unmet) ?? [];
    return input
      ? `Its input "${input}" comes from "${unmet.id}", which ${what}.`
      : `It needs "${unmet.id}", which ${what}.`;
  }

  statusOf(test: Test): Status | undefined {
    return this.#statuses.get(test) ?? this.before?.statusOf(test);
  }

  storedBy(test: Test): JsonObject | undefined {
    return this.#stored.get(test) ?? this.before?.storedBy(test);
  }

  #isUsable(test: Test): boolean {
    return this.#statuses.has(test) || !this.before ? this.#usable.has(test) : this.before.#isUsable(test);
  }

  #hadEffect(test: Test): boolean {
    if (!test.storeAs) return this.#sent.has(test);
    return this.#stored.has(test) && valueAt(this.#stored.get(test), "isError") !== true;
  }
}
