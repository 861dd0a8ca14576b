import { isObject, type Json, type Steps } from "../../../../base/json/value.js";
import type { Arrival, Check } from "../context.js";
import type { Judge } from "../judge.js";

const RULE = "jsonrpc/client-readable";
const MEMBERS = ["jsonrpc", "id", "method", "params", "result", "error"];
// Of the JSON parser in pydantic.
const PYTHON_NESTING = 200;
const ESCAPED_SURROGATE = /\\u[dD][89a-fA-F]/;

interface Refusal {
  steps: Steps;
  complaint: string;
}

/** What the official clients refuse in any message. What they demand of single fields is in the shapes. */
export function clientReadableRules(judge: Judge): Check {
  // A server may hand back what it was given, also in a later call.
  let wasSentSuch = false;

  function report(arrival: Arrival, { steps, complaint }: Refusal): void {
    const { body, request } = arrival;
    const [member, ...inner] = steps;
    if (inner.length === 0) return void judge.at(RULE, arrival, { root: body, steps }, "a message", complaint);
    const owner = typeof body.method === "string" ? judge.show(body.method) : (request?.method ?? "a request");
    judge.at(
      RULE,
      arrival,
      { root: body[String(member)] ?? null, steps: inner },
      `the ${member} of ${owner}`,
      complaint,
    );
  }

  return {
    clientRequest({ params, frame }) {
      wasSentSuch ||= refusedByPython({ params }, frame.text) !== undefined;
    },

    message(arrival) {
      const { body, frame } = arrival;
      judge.rule(RULE, arrival);
      const extra = Object.keys(body).find((key) => !MEMBERS.includes(key));
      const complaint = "is no member of JSON-RPC, and the TypeScript client refuses that";
      if (extra !== undefined && body.jsonrpc === "2.0") report(arrival, { steps: [extra], complaint });
      const refusal = !wasSentSuch && refusedByPython(body, frame.text);
      if (refusal) report(arrival, refusal);
    },
  };
}

function refusedByPython(message: Json, text: string): Refusal | undefined {
  const mayHaveHalf = ESCAPED_SURROGATE.test(text);
  return mayHaveHalf || text.length > 2 * PYTHON_NESTING ? search(message, 0, mayHaveHalf) : undefined;
}

function search(value: Json | undefined, depth: number, mayHaveHalf: boolean): Refusal | undefined {
  if (depth > PYTHON_NESTING) {
    return { steps: [], complaint: `is nested over ${PYTHON_NESTING} levels deep, and the Python client refuses that` };
  }
  if (typeof value === "string") return mayHaveHalf ? halfCharacterIn(value) : undefined;
  if (!Array.isArray(value) && !isObject(value)) return undefined;
  for (const step of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const inKey = mayHaveHalf && typeof step === "string" && halfCharacterIn(step);
    if (inKey) return inKey;
    const found = search(Reflect.get(value, step), depth + 1, mayHaveHalf);
    if (found) return { ...found, steps: [step, ...found.steps] };
  }
  return undefined;
}

function halfCharacterIn(text: string): Refusal | undefined {
  const complaint =
    "has half of a character (a lone surrogate, as when text is cut inside an emoji), and the Python client refuses that";
  return /\p{Surrogate}/u.test(text) ? { steps: [], complaint } : undefined;
}
