import { z } from "zod";

export const CAUSE_TYPES = ["auth", "placeholder", "discovery", "protocol", "assertion", "unknown"] as const;
export type CauseType = (typeof CAUSE_TYPES)[number];

const [text, count] = [z.string(), z.number()];

export const exceptionShape = z.object({ type: text.optional(), message: text, place: text.optional() });

const testShape = z.object({
  testId: text,
  status: z.enum(["passed", "failed", "skipped", "error"]),
  durationMs: count,
  assertionResults: z.array(z.object({ passed: z.boolean(), message: text.optional() })),
  error: text.optional(),
  problem: z.object({ code: text, evidence: z.array(z.object({ label: text, text })).optional() }).optional(),
  exception: exceptionShape.optional(),
  rawResult: z.unknown().optional(),
  frames: z.array(z.object({ from: text, text })).optional(),
  /** Set by `run_spec`, which also knows what the server listed. */
  cause: z.enum(CAUSE_TYPES).optional(),
});

/** The part of a Report that tells why its tests failed. */
export const runResultShape = z.object({
  total: count,
  passed: count,
  failed: count,
  skipped: count,
  errors: count,
  durationMs: count,
  interrupted: z.boolean().optional(),
  tests: z.array(testShape),
});

export type RunResult = z.infer<typeof runResultShape>;
export type RunTest = z.infer<typeof testShape>;

export function hasFailed({ status }: RunTest): boolean {
  return status === "failed" || status === "error";
}

export function reasonOf({ error, assertionResults }: RunTest): string {
  return assertionResults.find(({ passed }) => !passed)?.message ?? error ?? "No reason was recorded.";
}
