import { isProblem } from "../../base/report/problem.js";
import { rekeyed, type Step } from "../suite/chains/step.js";
import type { Case } from "./cases.js";
import type { Observation } from "./fuzzed-server.js";
import { growingValues, shrinkCall, shrinkHistory, shrinkPrelude } from "./shrink.js";
import type { Conditions, Trials } from "./trials.js";

/** What it takes to reproduce a fault. */
export type Reproduction =
  /** One call, after those that create what it needs, reproduces it every time. */
  | { kind: "call"; calls: [Case]; isMinimal: boolean }
  /** The last call reproduces it only after the others. */
  | { kind: "sequence"; calls: Case[]; isMinimal: boolean }
  /** The call reproduced it in only some retries, perhaps none. */
  | { kind: "flaky"; calls: [Case]; hits: number; tries: number }
  /** There was no second try. */
  | { kind: "untried"; calls: [Case] };

/** Every call of a reproduction, in order. */
export function stepsOf({ calls }: Reproduction): Step[] {
  return calls.flatMap((call) => [...call.before, call]);
}

const FRESH: Conditions = { isFresh: true };
const REPLAY: Conditions = { isFresh: true, awaitsLateFaults: true };
const FRESH_TRIES = 3;
const FLAKY_TRIES = 10;

/** Finds out how to reproduce a fault. `history` is the calls sent so far, ending with the one that showed it. */
export async function investigate(trials: Trials, history: Case[]): Promise<Reproduction> {
  const { rule, seen } = trials.occurrence;
  const { call, isLate } = seen;
  const isCheap = !isLate && !isProblem(seen.failure, "closed", "network", "timeout");
  const quick =
    isCheap && (rule.id === "fuzz/escaped-exception" || call.before.length > 0) && (await inPlace(call, trials));
  if (quick) return quick;
  for (let attempt = 0; attempt < FRESH_TRIES; attempt++) {
    if (await trials.show([call], { isFresh: true, awaitsLateFaults: isLate })) return alone(call, trials, isLate);
  }
  return (await afterOthers(history, trials)) ?? flaky(call, trials, isLate);
}

/** A timeout may be due to a slow tool or a busy machine. If the call is answered after all, that is returned. */
export async function investigateSilence(trials: Trials, history: Case[]): Promise<Reproduction | Observation> {
  const { call, isLate } = trials.occurrence.seen;
  const patiently = { isFresh: true, isPatient: true, awaitsLateFaults: isLate };
  // If an argument sets the amount of work, this shrinks it to a call that is short enough to wait for.
  const lowered = await shrinkCall(call, trials, { awaitsLateFaults: isLate }, growingValues);
  const growsWithInput = trials.slowestMs > trials.setting.timeoutMs / 5;
  const { smallest, isMinimal } = growsWithInput
    ? { ...lowered, isMinimal: false }
    : await shrinkCall(lowered.smallest, trials, { awaitsLateFaults: isLate });
  if (await trials.show([smallest], patiently)) {
    return trials.last.isProgressing ? trials.last : { kind: "call", calls: [smallest], isMinimal };
  }
  if (trials.last.durationMs > trials.setting.timeoutMs / 2) return trials.last;
  if (!(await trials.show(history, patiently)) || trials.last.isProgressing) return trials.last;
  const patientSighting = trials.occurrence;
  const shrunk = await shrinkHistory(history, trials, REPLAY);
  trials.occurrence = patientSighting;
  const calls = await withoutUnrelatedCall(shrunk.smallest, trials);
  if (calls.length > 1) return { kind: "sequence", calls, isMinimal: shrunk.isMinimal };
  return { kind: "call", calls: [calls[0] ?? call], isMinimal: false };
}

/** Shrinks on the running server, since each try creates its own things. Only the result costs a restart. */
async function inPlace(call: Case, trials: Trials): Promise<Reproduction | undefined> {
  const first = trials.occurrence;
  let { smallest, isMinimal } = await shrinkCall(call, trials, {});
  if (call.before.length > 0) {
    const bare = trials.setting.cases.unchained(smallest);
    const needsNothing = bare !== undefined && (await trials.show([bare], {}));
    if (needsNothing && (await trials.show([bare], FRESH))) smallest = bare;
    // What the earlier tries have left behind may be enough, and then only a fresh server can tell.
    else ({ smallest, isMinimal } = await shrinkPrelude(smallest, trials, needsNothing ? FRESH : {}));
  }
  if (
    (await trials.show([smallest], FRESH)) &&
    ((await trials.always(3, [smallest], {})) || (await trials.always(2, [smallest], FRESH)))
  )
    return { kind: "call", calls: [smallest], isMinimal };
  trials.occurrence = first;
  return undefined;
}

/** The call has just shown the fault on a fresh server. */
async function alone(call: Case, trials: Trials, awaitsLateFaults?: boolean): Promise<Reproduction> {
  const fresh = { ...FRESH, awaitsLateFaults };
  const isCostly =
    awaitsLateFaults || trials.occurrence.seen.connection.ended || trials.occurrence.seen.failure?.code === "timeout";
  const repeats = await trials.always(isCostly ? 2 : FLAKY_TRIES, [call], { awaitsLateFaults });
  // Some faults occur once per process, such as a line that a library prints on first use.
  if (!repeats && !(await trials.always(2 * FRESH_TRIES, [call], fresh))) return flaky(call, trials, awaitsLateFaults);
  const { smallest, isMinimal } = await shrinkCall(call, trials, repeats ? { awaitsLateFaults } : fresh);
  if (await trials.show([smallest], fresh)) return { kind: "call", calls: [smallest], isMinimal };
  // The simpler call failed only because of state left by earlier calls.
  const again = await shrinkCall(call, trials, fresh);
  if (!(await trials.always(FRESH_TRIES, [again.smallest], fresh))) return flaky(call, trials, awaitsLateFaults);
  return { kind: "call", calls: [again.smallest], isMinimal: again.isMinimal };
}

async function afterOthers(history: Case[], trials: Trials): Promise<Reproduction | undefined> {
  if (!(await trials.always(2, history, REPLAY))) return undefined;
  const { smallest, isMinimal } = await shrinkHistory(history, trials, REPLAY);
  const calls = await withoutUnrelatedCall(smallest, trials);
  if (!(await trials.always(FRESH_TRIES, calls, REPLAY))) return undefined;
  const [first] = calls;
  const isAlone = calls.length === 1 && first?.tool === trials.setting.cases.tool.name;
  if (isAlone) return alone(first, trials, true);
  if (calls.every(({ before }) => before.length === 0)) return { kind: "sequence", calls, isMinimal };
  const whole = asOneCase(calls);
  const shrunk = await shrinkPrelude(whole, trials, REPLAY);
  return { kind: "sequence", calls: shrunk.smallest === whole ? calls : [shrunk.smallest], isMinimal };
}

/** So that single steps can be left out, and not only whole cases. */
function asOneCase(calls: Case[]): Case {
  const steps = calls.flatMap((call, index) => rekeyed([...call.before, call], ` in ${index}`));
  const before = steps.slice(0, -1).map((step) => ({ ...step, isVaried: false }));
  return { ...calls.at(-1), ...(steps.at(-1) as Step), before };
}

/** A call's late effects are first seen during a later call, which is not the cause. */
async function withoutUnrelatedCall(calls: Case[], trials: Trials): Promise<Case[]> {
  const earlier = calls.slice(0, -1);
  return earlier.length > 0 && (await trials.show(earlier, REPLAY)) ? earlier : calls;
}

async function flaky(call: Case, trials: Trials, awaitsLateFaults?: boolean): Promise<Reproduction> {
  const hits = await trials.count(FLAKY_TRIES, [call], { awaitsLateFaults });
  return { kind: "flaky", calls: [call], hits, tries: FLAKY_TRIES };
}
