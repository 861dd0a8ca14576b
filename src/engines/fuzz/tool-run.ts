import { stringifyJson } from "../../base/json/codec.js";
import { jsonEqual } from "../../base/json/equal.js";
import { entriesOf, valueAt } from "../../base/json/value.js";
import { type Evidence, isProblem, type ProblemData } from "../../base/report/problem.js";
import { oneLine } from "../../base/text/escape.js";
import { endingOf, errorText } from "../../services/client/ending.js";
import type { Case, Cases } from "./cases.js";
import { type Fault, faultsOf, isCrash, isHang, isToFix, needsHost } from "./faults.js";
import { type FuzzedServer, isTurnedAway, type Observation } from "./fuzzed-server.js";
import { investigate, investigateSilence, type Reproduction, stepsOf } from "./investigate.js";
import type { ToolState } from "./learn-state.js";
import { DEFAULTS, type FuzzOptions } from "./options.js";
import { planCalls } from "./plan.js";
import { type Setting, Trials } from "./trials.js";

/** A fault with all its repeats. */
export interface Failure {
  fault: Fault;
  repro: Reproduction;
  count: number;
  stderr: Evidence[];
}

/** The results of fuzzing one tool. */
export interface Tally {
  calls: number;
  successes: number;
  /** Valid calls that got an answer of any kind. */
  answered: number;
  /** Those of them that ran into an exception, which has its own finding. */
  exceptions: number;
  /** Calls that we abandoned, though the tool is only slow. */
  abandoned: number;
  /** The error of the first valid call that did not succeed. */
  firstRefusal?: string;
  /** The first limit of ours that the answer to a valid call ran into. */
  limit?: ProblemData;
  /** A valid call failed for lack of roots, sampling or elicitation. */
  needsHost?: boolean;
  /** Why some planned calls were not made. */
  cutShort?: string;
  /** Time ran out before calls that a pass stands for. */
  isUnfinished?: boolean;
  /** What stopped the run entirely. */
  problem?: ProblemData;
  failures: Failure[];
}

const MOST_TIMEOUTS = 4;
const MOST_RESTARTS = { sweep: 30, random: 8 };
// Messages that quote the input can make one fault look like many.
const MOST_PER_RULE = 4;
const PROGRESS_EVERY_MS = 80;

/** Fuzzes one tool: makes its calls, and looks into each new fault as it comes. */
export class ToolRun {
  readonly #tally: Tally = { calls: 0, successes: 0, answered: 0, exceptions: 0, abandoned: 0, failures: [] };
  readonly #byIdentity = new Map<string, Failure>();
  readonly #setting: Setting;
  readonly #budgetMs: number;
  /** Looking into faults has a budget of its own, so that the first fault does not hide the next. */
  #investigatedMs = 0;
  #timeouts = 0;
  #restarts = 0;
  #waitMs: number;
  #waitsInFull = false;
  #isSlow = false;
  #shownAt = 0;

  constructor(
    private readonly server: FuzzedServer,
    private readonly cases: Cases,
    private readonly options: FuzzOptions,
    private readonly state?: ToolState,
  ) {
    this.#budgetMs = options.timeBudgetMs ?? DEFAULTS.timeBudgetMs;
    const deadline = performance.now() + this.#budgetMs;
    this.#waitMs = server.timeoutMs;
    this.#setting = { server, cases, timeoutMs: server.timeoutMs, deadline };
  }

  async run(seed: string): Promise<Tally> {
    try {
      for (const { seen, history } of this.state?.sightings ?? []) await this.#judge(seen, history);
      if (this.state?.scenarios?.seesAll) await this.#offTheClock(() => this.server.refresh());
      await this.#makeCalls(seed);
      const after = await this.server.awaitLateFaults(this.server.hangTimeoutMs);
      if (after) await this.#judge(after);
      this.#tally.failures = this.#tally.failures.filter(({ fault }) => !this.#errorBehind(fault));
    } catch (error) {
      if (!isProblem(error)) throw error;
      this.#tally.problem = error.data;
    }
    return this.#tally;
  }

  async #makeCalls(seed: string): Promise<void> {
    const tally = this.#tally;
    const {
      planned: sweep,
      random,
      total,
      leftOut,
    } = planCalls(this.cases, this.state?.scenarios, seed, this.options.calls);
    if (leftOut > 0) tally.cutShort = `the limit on calls left out ${leftOut} of the sweep`;
    let ahead: Case | undefined;
    for (let done = 0; done < total; done++) {
      const call = sweep[done] ?? ahead ?? random();
      ahead = undefined;
      if (!call) return;
      const isRandom = done >= sweep.length;
      if (this.#restarts >= MOST_RESTARTS[isRandom ? "random" : "sweep"]) {
        tally.cutShort = `${this.#restarts} calls ended the server`;
        return;
      }
      if (tally.calls > 0 && performance.now() > this.#setting.deadline) {
        tally.cutShort = `its time was up, with up to ${total - done} to go`;
        // Random calls for as long as the user says are all that was asked for.
        tally.isUnfinished = !isRandom || this.options.timeBudgetMs === undefined;
        return;
      }
      // Invalid calls are refused at once even by a slow tool, so the rest of those is still worth making.
      if (this.#timeouts >= MOST_TIMEOUTS && (isRandom || !call.violation || this.#timeouts >= 2 * MOST_TIMEOUTS)) {
        tally.cutShort = `${this.#timeouts} calls timed out`;
        if (isRandom) return;
        continue;
      }
      this.#showProgress(done, total);
      if (this.#repeatsHarm(call, isRandom)) continue;
      const answer = this.server.call(call, this.#waitMs);
      // Generate the next call while the server works on this one.
      if (isRandom) ahead = random();
      const seen = await answer;
      if (seen.sent || seen.failure) tally.calls++;
      await this.#judge(seen);
    }
  }

  #showProgress(done: number, total: number): void {
    const now = performance.now();
    if (done > 0 && now - this.#shownAt < PROGRESS_EVERY_MS) return;
    this.#shownAt = now;
    this.options.onEvent?.({ type: "progress", testId: this.cases.tool.name, done, total });
  }

  /** Whether a call has all the values that are known to cause a timeout or a restart. */
  #repeatsHarm({ args, violation }: Case, isRandom: boolean): boolean {
    return this.#tally.failures.some(({ fault, repro }) => {
      const isCostly = fault.seen.failure?.code === "timeout" || (isRandom && isCrash(fault));
      if (
        !isCostly ||
        repro.kind !== "call" ||
        repro.calls[0].before.length > 0 ||
        violation ||
        repro.calls[0].violation
      )
        return false;
      const known = entriesOf(repro.calls[0].args);
      return known.length > 0 && known.every(([key, value]) => jsonEqual(value, valueAt(args, key)));
    });
  }

  async #judge(seen: Observation, calls = this.server.history): Promise<void> {
    this.#count(seen);
    const faults = faultsOf(seen, this.cases.tool);
    const history = faults.length > 0 ? [...calls] : [];
    for (const fault of faults) {
      const sameRule = this.#tally.failures.filter(
        ({ fault: { rule } }) => rule.id === fault.rule.id && rule.level === fault.rule.level,
      );
      const known = this.#byIdentity.get(fault.identity) ?? this.#errorBehind(fault) ?? sameRule[MOST_PER_RULE - 1];
      if (known) known.count++;
      else if (isHang(fault)) await this.#onSilence(fault, history);
      else await this.#onFault(fault, history);
    }
  }

  /** An exception that valid arguments also raise is not worth a warning of its own. */
  #errorBehind({ cause, rule }: Fault): Failure | undefined {
    if (cause === undefined || rule.level === "error") return undefined;
    return this.#tally.failures.find(({ fault }) => fault.cause === cause && fault.rule.level === "error");
  }

  #count(seen: Observation): void {
    const { call, result, failure, connection } = seen;
    const tally = this.#tally;
    if (isTurnedAway(failure)) throw failure;
    if (failure?.code === "timeout") this.#timeouts++;
    if (connection.ended) this.#restarts++;
    if (call.violation || !seen.sent) return;
    const ending = endingOf(seen);
    if (ending) tally.answered++;
    if (ending && seen.uncaught) tally.exceptions++;
    if (failure?.code === "limit") tally.limit ??= failure.data;
    tally.needsHost ||= needsHost(failure);
    if (ending === "success" && !seen.uncaught) tally.successes++;
    else tally.firstRefusal ??= connection.log.excerpt(oneLine(failure?.message ?? errorText(result ?? {})), 300);
  }

  async #onFault(fault: Fault, history: Case[]): Promise<void> {
    // Record it first, so that it is reported even if the server does not come back.
    const failure = await this.#record(fault, { kind: "untried", calls: [fault.seen.call] });
    if (!isToFix(fault)) return;
    const trials = this.#trialsOf(fault);
    failure.repro = await this.#offTheClock(() => investigate(trials, history));
    failure.fault = trials.occurrence;
    failure.stderr = await stderrOf(trials.occurrence);
    const twin = this.#tally.failures.find((other) => other !== failure && keyOf(other) === keyOf(failure));
    if (!twin) return;
    twin.count++;
    this.#tally.failures.pop();
    this.#byIdentity.set(fault.identity, twin);
  }

  async #onSilence(fault: Fault, history: Case[]): Promise<void> {
    const { server } = this;
    const { call, isProgressing } = fault.seen;
    const hasSucceeded = this.#tally.successes > 0;
    this.#isSlow ||= isProgressing === true && hasSucceeded;
    if (this.#isSlow) return void this.#tally.abandoned++;
    const trials = this.#trialsOf(fault);
    const outcome = await this.#offTheClock(() => investigateSilence(trials, history));
    if ("kind" in outcome) return void (await this.#record(trials.occurrence, outcome));
    if (outcome.durationMs > server.timeoutMs / 2) {
      this.#isSlow = true;
      // A tool that is slow from the first call needs a longer timeout for all its calls.
      const needed = Math.min(server.hangTimeoutMs, 2 * Math.max(outcome.durationMs, server.timeoutMs));
      this.#waitMs = this.#setting.timeoutMs = hasSucceeded || outcome.failure ? server.timeoutMs : needed;
      if (outcome.call !== call && !outcome.failure) this.#tally.abandoned++;
    } else if (this.#waitsInFull) {
      await this.#record(fault, { kind: "flaky", calls: [call], hits: 0, tries: 1 });
    } else {
      // Either a busy machine or an intermittent hang. Waiting out the next silence will show which.
      this.#waitMs = server.hangTimeoutMs;
      this.#waitsInFull = true;
    }
    await this.#judge(outcome);
  }

  #trialsOf(fault: Fault): Trials {
    return new Trials({ ...this.#setting, deadline: performance.now() + this.#budgetMs - this.#investigatedMs }, fault);
  }

  /** Takes the time from the second budget, and once that is spent from the calls' own. */
  async #offTheClock<T>(work: () => Promise<T>): Promise<T> {
    const startedAt = performance.now();
    const value = await work();
    const spentMs = Math.min(performance.now() - startedAt, this.#budgetMs - this.#investigatedMs);
    this.#investigatedMs += spentMs;
    this.#setting.deadline += spentMs;
    return value;
  }

  async #record(fault: Fault, repro: Reproduction): Promise<Failure> {
    const failure = { fault, repro, count: 1, stderr: await stderrOf(fault) };
    this.#tally.failures.push(failure);
    this.#byIdentity.set(fault.identity, failure);
    return failure;
  }
}

function stderrOf({ seen }: Fault): Promise<Evidence[]> {
  return seen.connection.stderrSince(seen.mark);
}

/** Two faults of one rule that shrink to the same calls are one. */
function keyOf({ fault, repro }: Failure): string {
  return stringifyJson([fault.rule.id, stepsOf(repro).map(({ tool, args }) => [tool, args])]);
}
