import type { Finding } from "../../../base/report/finding.js";
import { Problem, usageProblem } from "../../../base/report/problem.js";
import {
  ACCEPTED,
  buildReport,
  erroredTest,
  type Report,
  type SuiteResult,
  type TestResult,
} from "../../../base/report/report.js";
import { plural } from "../../../base/text/escape.js";
import { selectRules } from "../../../services/config/select-rules.js";
import { isRuleId, RULE_IDS, RULES, type RuleId } from "../../../wire/protocol/rules/index.js";
import { TraceWatcher } from "../../../wire/protocol/watch-trace.js";
import { MaskedPaths } from "../../../wire/trace/masked-paths.js";
import { TraceReader } from "../../../wire/trace/read-trace.js";
import { settingsOf } from "../link/settings.js";
import type { ConformanceOptions } from "../options.js";
import { nothingJudged, ruleTest } from "../results.js";
import { Overview } from "./overview.js";

/** Checks both sides of a trace against the rules that need no probe. The report has a suite for each side. */
export async function checkTrace(file: string, options: ConformanceOptions = {}): Promise<Report> {
  const startedAt = performance.now();
  const settings = settingsOf(options);
  const { redactor, limits, signal, strict } = settings;
  const selected = [...selectRules(RULE_IDS, options)].filter((id) => RULES[id].by !== "probe");
  if (selected.length === 0) throw usageProblem("Every selected rule takes a probe, and so a running server.");

  const reader = new TraceReader(file, { limits, signal });
  const watcher = new TraceWatcher(redactor, limits, { file, onEnded: (ended) => overview.ended(ended) });
  const overview: Overview = new Overview(file, watcher.log);
  const masks = new MaskedPaths(limits.nesting);
  for await (const events of reader) {
    for (const event of events) {
      const conversation = watcher.see(event);
      if (event.kind === "frame") masks.see(event);
      if (conversation) overview.see(event, conversation);
    }
  }
  await watcher.settled();
  if (overview.frames === 0 && overview.crashes.length === 0 && !signal?.aborted) throw noTraffic(file, overview);

  const all = watcher.findings.list().filter(({ rule }) => isRuleId(rule) && selected.includes(rule));
  const accepted = all.filter((finding) => settings.screen?.accepts(finding));
  const findings = all.filter((finding) => !accepted.includes(finding));
  const rules = selected.flatMap((id) => {
    const isOf = ({ rule }: Finding): boolean => rule === id;
    const isExercised = watcher.exercised.has(id);
    if (!all.some(isOf) && (RULES[id].advice || !(isExercised || overview.inForce.has(id)))) return [];
    const skipReason = accepted.some(isOf) ? ACCEPTED : isExercised ? undefined : NOT_EXERCISED;
    return [ruleTest(id, sideOf(id), findings, { strict, skipReason })];
  });
  if (rules.length === 0 && overview.hasResult) {
    throw usageProblem("No selected rule applies to this trace's transport and revision.");
  }
  const results = [...rules, ...serverEndings(overview)];
  const tests = [
    ...results,
    ...(signal?.aborted ? [] : nothingJudged(results, "trace")),
    ...gaps(overview, reader.cutLine, watcher.unjudged, masks.text),
  ];
  return buildReport({
    kind: "conformance",
    durationMs: Math.round(performance.now() - startedAt),
    suites: suitesOf(file, overview).filter(({ name }) => tests.some(({ suite }) => suite === name)),
    tests,
    findings,
    strict: strict || undefined,
    interrupted: signal?.aborted || undefined,
  });
}

const NOT_EXERCISED = "Nothing in the trace exercised this rule.";

function sideOf(id: RuleId): string {
  return RULES[id].by === "trace" ? "client" : "server";
}

function suitesOf(file: string, { transports, revisions, serverInfo, clientInfo }: Overview): SuiteResult[] {
  const wire = { transport: [...transports].join(", "), protocolVersion: [...revisions].join(", ") || undefined };
  return [
    { name: "server", file, durationMs: 0, ...wire, serverInfo },
    { name: "client", file, durationMs: 0, ...wire, serverInfo: clientInfo },
    { name: "trace", file, durationMs: 0 },
  ];
}

function noTraffic(file: string, { lastRefusal }: Overview): Problem {
  const help = "Check that the host connected through the recorder, and look for a numbered file beside this one.";
  return new Problem({ code: "file", message: `${file} holds no messages to check.`, help, evidence: lastRefusal });
}

/** A server that died, or never served anything, must not pass just because it broke no rule. */
function serverEndings({ crashes, hasResult, lastRefusal, unanswered }: Overview): TestResult[] {
  const tests = crashes.map((crash, index) => erroredTest(index ? `(exit ${index + 1})` : "(exit)", "server", crash));
  if (!hasResult && crashes.length === 0) {
    const message = "The server answered no request with a result.";
    tests.push(erroredTest("(no result)", "server", { code: "handshake", message, evidence: lastRefusal }));
  }
  return unanswered ? [...tests, skipped("(unanswered)", "server", unanswered)] : tests;
}

function gaps({ cutFrames }: Overview, cutLine: number | undefined, unjudged: number, masks: string): TestResult[] {
  const reasons = {
    "(cut frames)":
      cutFrames > 0 &&
      `${plural(cutFrames, "frame")} could not be kept whole. What depends on one was not judged after it.`,
    "(cut line)": cutLine !== undefined && `The trace ends in the middle of line ${cutLine}, which was left out.`,
    "(masks)": masks && `What a mask hides was not judged: ${masks}.`,
    "(not judged)": unjudged > 0 && `The start of the connection is not known for ${plural(unjudged, "frame")}.`,
  };
  return Object.entries(reasons).flatMap(([id, reason]) => (reason ? [skipped(id, "trace", reason)] : []));
}

function skipped(testId: string, suite: string, skipReason: string): TestResult {
  return { testId, suite, status: "skipped", skipReason, durationMs: 0, assertionResults: [] };
}
