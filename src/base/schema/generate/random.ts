import { jsonEqual } from "../../json/equal.js";
import { isObject, type Json, type Steps, valueAt } from "../../json/value.js";
import type { ValueGenerator } from "./generator.js";
import type { SeededRandom } from "./seeded-random.js";
import type { InvalidValue, Sweep } from "./sweep.js";

const TRIES = 6;
const WORK_PER_VALUE = 50_000;

/** Each call gives the next value, or undefined if the schema has none that can be found. */
export interface RandomValues {
  valid(): Json | undefined;
  invalid(): InvalidValue | undefined;
}

export function randomSource(generator: ValueGenerator, known: Sweep, rng: SeededRandom): RandomValues {
  const { root } = generator;
  const breaches = new Map<InvalidValue, Json | undefined>();
  function valid(): Json | undefined {
    for (let attempt = 0; attempt < TRIES; attempt++) {
      generator.allow(WORK_PER_VALUE);
      const value = generator.random(root, rng, 0);
      if (value !== undefined && generator.accepts(root, value)) return value;
    }
    return rng.pick(known.valid)?.value;
  }
  /** A known violation, injected into a random value. */
  function invalid(): InvalidValue | undefined {
    const fault = rng.pick(known.invalid);
    const host = fault && valid();
    if (!fault || host === undefined) return fault;
    const value = graft(host, fault.value, fault.steps) ?? fault.value;
    generator.allow(WORK_PER_VALUE);
    const meant = breaches.get(fault) ?? breachOf(fault.value);
    breaches.set(fault, meant);
    const found = breachOf(value);
    return found && jsonEqual(found, meant) ? { ...fault, value } : fault;
  }
  function breachOf(value: Json): Json | undefined {
    return generator.check(root, value)?.map(({ steps, message }) => [...steps, message]);
  }
  return { valid, invalid };
}

/** Copies the value of `donor` at `steps`, or its absence, into `host`. */
function graft(host: Json | undefined, donor: Json | undefined, [step, ...rest]: Steps): Json | undefined {
  if (step === undefined) return donor;
  const child = graft(valueAt(host, step), valueAt(donor, step), rest);
  if (typeof step === "number") {
    return Array.isArray(host) && step < host.length && child !== undefined ? host.with(step, child) : donor;
  }
  if (!isObject(host)) return donor;
  const { [step]: _replaced, ...others } = host;
  return child === undefined ? others : { ...host, [step]: child };
}
