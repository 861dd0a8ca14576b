import { RpcError } from "../../client/answers.js";
import type { Scope } from "../../files/template.js";
import { type JsonObject, valueAt } from "../../json/value.js";
import type { Status } from "../../report/report.js";
import type { Test } from "../model.js";
import type { Outcome } from "./attempt.js";

/** How the tests of one connection have ended so far, and what they stored. */
export class History {
  readonly #statuses = new Map<Test, Status>();
  readonly #stored = new Map<Test, JsonObject>();

  /** Returns what the test stored, if it did. An error that the test expected is stored as `error`. */
  record(test: Test, status: Status, { result, failure }: Partial<Outcome> = {}): JsonObject | undefined {
    this.#statuses.set(test, status);
    const value = failure instanceof RpcError && status === "passed" ? { error: failure.error } : result;
    if (!test.storeAs || !value) return undefined;
    this.#stored.set(test, value);
    return value;
  }

  scopeFor(test: Test, outer: Scope): Scope {
    return (name) => {
      const source = test.inputs.get(name);
      return source ? this.#stored.get(source) : outer(name);
    };
  }

  /** Why a test cannot run. Teardown also takes the result of a test that failed: what that made has to be removed. */
  unmetNeed(test: Test, isTeardown: boolean): string | undefined {
    const isMet = (needed: Test): boolean =>
      this.#statuses.get(needed) === "passed" || (isTeardown && this.#hadEffect(needed));
    const unmet = test.needs.find((needed) => !isMet(needed));
    if (!unmet) return undefined;
    const what = this.#statuses.get(unmet) === "skipped" ? "was skipped" : "failed";
    const [input] = [...test.inputs].find(([, source]) => source === unmet) ?? [];
    return input
      ? `Its input "${input}" comes from "${unmet.id}", which ${what}.`
      : `It needs "${unmet.id}", which ${what}.`;
  }

  #hadEffect(test: Test): boolean {
    if (!test.storeAs) return this.#statuses.get(test) !== "skipped";
    return this.#stored.has(test) && valueAt(this.#stored.get(test), "isError") !== true;
  }
}
