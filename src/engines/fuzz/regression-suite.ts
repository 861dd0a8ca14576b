import type { JsonObject } from "../../base/json/value.js";
import type { Line } from "../suite/chains/script.js";
import { literal } from "../suite/generate/literal.js";
import { type TestDraft, writeSuite } from "../suite/index.js";
import { linesOf, type Origin } from "./describe.js";
import { isCrash, isHang } from "./faults.js";
import type { Failure } from "./tool-run.js";

// With this many repeats, a fault that shows once in ten tries is missed once in two hundred runs.
const FLAKY_REPEATS = 50;
// Without it, a tool that refuses the call would fail its test.
const HANDLED = { kind: "handled" };
const SURVIVES = { kind: "stillAnswers" };

/** A suite with a test for each failure. It passes once the tool copes, whether by succeeding or by refusing. */
export function regressionSuite(
  failures: Failure[],
  seed: string,
  origin: Origin,
  apps?: true,
): { yaml: string; notes: string[] } {
  const { target, options, secrets } = origin;
  const { protocolVersion, logLevel, fixtures = {} } = options;
  const taken = new Map<string, number>();
  const tests = failures
    .toSorted((a, b) => placeInSuite(a) - placeInSuite(b))
    .flatMap((failure) => {
      const name = `${failure.repro.calls.at(-1)?.tool}-${failure.fault.rule.id.replace(/.*\//, "")}`;
      const earlier = taken.get(name) ?? 0;
      taken.set(name, earlier + 1);
      return testsFor(failure, earlier === 0 ? name : `${name}-${earlier + 1}`, origin);
    });
  const variables = [...secrets.variables.values()].map((name) => `Set ${name} to the secret that it replaces.`);
  const { yaml, notes } = writeSuite({
    introduction: [
      `Written by mcp-workbench fuzz --seed ${seed}. Each test fails until its fault is fixed.`,
      ...variables,
    ],
    target,
    client: protocolVersion || logLevel || apps ? { protocolVersion, logLevel, apps } : undefined,
    settings: {
      fixtures: Object.values(fixtures).some(Boolean) ? literal(fixtures as JsonObject, secrets.variables) : undefined,
      ...options.prepared?.written,
    },
    isTemplate: true,
    tests,
    file: options.save,
  });
  return { yaml, notes: [...variables, ...notes] };
}

/** Tests that need a fresh server come first, and tests that may kill it come last. */
function placeInSuite({ fault, repro }: Failure): number {
  const harm = isCrash(fault) ? 4 : isHang(fault) ? 2 : 0;
  return harm + (repro.kind === "sequence" ? 0 : 1);
}

function testsFor(failure: Failure, id: string, { hangTimeoutMs, given, player, secrets }: Origin): TestDraft[] {
  const { fault, repro } = failure;
  const lines = linesOf(repro, (index) => `${id}-step-${index + 1}`, given, player);
  const actOf = ({ step, args, withPlaceholders }: Line): JsonObject => ({
    method: "tools/call",
    tool: literal(step.tool),
    args: withPlaceholders(literal(args, secrets.variables) as JsonObject),
  });
  const steps = lines.slice(0, -1).map((line) => ({
    id: line.id,
    settings: { storeAs: line.storeAs },
    act: actOf(line),
    isTemplate: true,
    mayBeRejected: !line.storeAs,
    assert: line.storeAs ? [{ kind: "executionError", equals: false }] : [HANDLED, { ...SURVIVES, within: 0 }],
  }));
  const isFlaky = repro.kind === "flaky";
  const test: TestDraft = {
    id,
    description: fault.rule.id,
    // It would pass with the fault still there.
    skipReason: isFlaky && repro.hits === 0 ? "The fault was seen, but this call did not reproduce it." : undefined,
    settings: {
      needs: steps.length > 0 ? steps.map((step) => step.id) : undefined,
      timeout: fault.seen.failure?.code === "timeout" ? hangTimeoutMs : undefined,
      cases: isFlaky ? Array.from({ length: FLAKY_REPEATS }, () => ({})) : undefined,
    },
    act: actOf(lines.at(-1) as Line),
    isTemplate: true,
    mayBeRejected: true,
    assert: assertionsFor(failure),
  };
  return [...steps, test];
}

function assertionsFor({ fault, repro }: Failure): JsonObject[] {
  const { id } = fault.rule;
  const haste = repro.kind === "flaky" && !fault.seen.isLate ? { within: 0 } : {};
  if (fault.isWireRule) return [{ kind: "followsRule", rule: id, ...haste }, HANDLED];
  if (id === "tools/errors-in-result") return [{ kind: "protocolError", equals: false }, HANDLED];
  const handled = { ...HANDLED, refused: repro.calls.at(-1)?.violation ? true : undefined };
  return isCrash(fault) || isHang(fault) ? [handled, { ...SURVIVES, ...haste }] : [handled];
}
