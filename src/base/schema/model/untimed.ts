// The timer that bounds a check starts a thread, which costs more than most checks do. So a check is first tried
// without it, and gives up as soon as it is not sure to end soon.
const MOST_STEPS = 500;
const NEEDS_TIMER = new Error("the check needs a timer");

let stepsLeft = Infinity;

/** Undefined if the work gave up. */
export function untimed<T>(work: () => T): T | undefined {
  stepsLeft = MOST_STEPS;
  try {
    return work();
  } catch (error) {
    if (error !== NEEDS_TIMER) throw error;
    return undefined;
  } finally {
    stepsLeft = Infinity;
  }
}

export function takeStep(): void {
  if (--stepsLeft < 0) throw NEEDS_TIMER;
}

/** To be called before work of unknown length. */
export function requireTimer(): void {
  if (stepsLeft !== Infinity) throw NEEDS_TIMER;
}
