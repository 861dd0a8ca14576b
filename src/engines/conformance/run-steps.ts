import type { FindingDetails } from "../../base/report/finding.js";
import { isProblem, type Problem, type ProblemData } from "../../base/report/problem.js";
import { RULES, type RuleId } from "../../wire/protocol/rules/index.js";
import { Breach, Skip } from "./expect.js";
import type { ServerUnderTest } from "./server-under-test.js";
import { STEPS, type Step } from "./steps.js";

/** How a step ended, apart from its findings. With neither field, it completed. */
export interface Outcome {
  skipReason?: string;
  /** There was no answer to judge. */
  problem?: ProblemData;
  durationMs: number;
}

// These compare connections themselves, and a race that they have seen need not recur.
const SELF_CONFIRMING = /\/(?:list-stable|clients-apart|session-affinity)$/;

export const CUT_SHORT = "The check could not go on.";

/** Runs the steps that these rules need. What they find is reported to `server`. */
export async function runSteps(server: ServerUnderTest, rules: ReadonlySet<RuleId>): Promise<Map<Step, Outcome>> {
  const needsTraffic = [...rules].some((id) => RULES[id].by === "wire" || id === "jsonrpc/request-answered");
  const outcomes = new Map<Step, Outcome>();
  for (const step of STEPS.filter(({ rule }) => (rule ? rules.has(rule) : needsTraffic))) {
    if (step.rule) server.settings.onEvent?.({ type: "started", suite: server.revision, testId: step.rule });
    const startedAt = performance.now();
    const ending = await runStep(server, step).catch((error: unknown) =>
      server.settings.signal?.aborted ? {} : Promise.reject(error),
    );
    if (server.settings.signal?.aborted) break;
    outcomes.set(step, { ...ending, durationMs: performance.now() - startedAt });
  }
  return outcomes;
}

async function runStep(
  server: ServerUnderTest,
  { rule = "jsonrpc/request-answered", run }: Step,
): Promise<Partial<Outcome>> {
  const { reported, epoch } = server;
  let failure = await attempt(server, run);
  if (failure instanceof Breach && server.reported === reported && needsConfirming(server, rule, failure)) {
    await blameIfGone(server, rule, true);
    if (server.reported === reported && (await server.renew())) {
      server.epoch = {};
      const again = await attempt(server, run);
      if (again) server.epoch = epoch;
      else for (const details of failure.findings) server.report(rule, unconfirmed(details), "note");
      // Only a pass clears the rule. A probe that could not be repeated shows nothing.
      if (!again || again instanceof Breach) failure = again;
    }
  }
  if (failure instanceof Breach) for (const details of failure.findings) server.report(rule, details);
  await blameIfGone(server, rule, failure instanceof Breach);
  if (failure instanceof Skip) return { skipReason: failure.message };
  if (!isProblem(failure)) return {};
  return failure === server.obstacle ? { skipReason: CUT_SHORT } : { problem: failure.data };
}

function attempt(server: ServerUnderTest, run: Step["run"]): Promise<Breach | Skip | Problem | undefined> {
  return run(server).then(
    () => undefined,
    (error: unknown) =>
      error instanceof Breach || error instanceof Skip || isProblem(error) ? error : Promise.reject(error),
  );
}

/** An error may be due to what earlier probes did to the connection, so it has to show on a fresh one too. */
function needsConfirming(server: ServerUnderTest, rule: RuleId, { findings }: Breach): boolean {
  if (SELF_CONFIRMING.test(rule) || findings.some(({ isFatal }) => isFatal)) return false;
  return findings.some((details) => server.ruleOf(rule, details).level === "error");
}

function unconfirmed(details: FindingDetails): FindingDetails {
  return { ...details, message: `${details.message} On a fresh connection the rule held.` };
}

/** A server may answer a request and then crash because of it. */
async function blameIfGone(server: ServerUnderTest, rule: RuleId, isBlamed: boolean): Promise<void> {
  const { latest } = server;
  server.latest = undefined;
  if (!latest) return;
  const silence = await server.stillAnswers();
  if (silence === true || (isBlamed && latest.problem?.code === "closed")) return;
  // We closed the connection ourselves.
  if (silence.problem?.code === "limit") return;
  // A server that refuses what follows, as by ending the session, is still there.
  const isFatal = silence.status === undefined;
  const effect = silence.hasEndedServer ? "ended the server" : "left the server unable to answer";
  const evidence = [...latest.evidence.slice(0, 1), ...silence.evidence.slice(1)];
  server.report(rule, { message: `${latest.what} ${effect}.`, evidence, isFatal });
}
