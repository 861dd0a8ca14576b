import { z } from "zod";
import { stringifyJson } from "../../../base/json/codec.js";
import { LEVELS } from "../../../base/report/finding.js";
import { partsOf } from "../../../base/report/report.js";
import { oneLine } from "../../../base/text/escape.js";
import type { StoredReport } from "../result-store.js";
import { NOTICE, notice, type Reply } from "../tool.js";
import { excerpt, firstWithin } from "./excerpt.js";
import { itemsOf, verdictOf } from "./items.js";
import { ANSWER_BUDGET, type Workbench } from "./workbench.js";

const [text, count] = [z.string(), z.number()];
const MOST_ITEMS = 100;
const LONGEST_COMMAND = 1000;

export const digestShape = z.object({
  verdict: z.enum(["passed", "failed", "nothing_checked"]),
  reportId: text,
  checks: z.object({ passed: count, failed: count, errors: count, skipped: count }),
  findings: z.object({ error: count, warning: count, note: count }),
  /** Items that did not fit. `get_detail` of the report lists them all. */
  omitted: count,
  tokens: count.optional(),
  reproduce: z.array(text),
  notice,
  untrusted: z.object({
    items: z.array(
      z.object({
        id: text,
        level: z.enum(LEVELS),
        name: text,
        message: text,
        example: text.optional(),
        help: text.optional(),
      }),
    ),
    /** From `check_server`. A command may name the server's tools. */
    notChecked: z.array(z.object({ kind: text, command: text })).optional(),
  }),
});

/** Stores the report, and answers with its verdict and as many of its most severe items as fit. */
export function digest(
  { resultStore, environment }: Workbench,
  kept: StoredReport,
): Reply<z.input<typeof digestShape>> {
  const { report, commands } = kept;
  const { passed, failed, errors, skipped } = report;
  const reportId = resultStore.addReport(kept);
  const all = itemsOf(kept);
  const [error = 0, warning = 0, note = 0] = LEVELS.map((level) => all.filter((item) => item.level === level).length);
  const advised = new Set<string | undefined>();
  const brief = all.slice(0, MOST_ITEMS).map(({ level, name, example, explanations: [first] }, index) => {
    // A rule's advice is the same for each of its findings.
    const help = advised.has(first?.help) ? undefined : first?.help;
    advised.add(help);
    const message = excerpt(oneLine(first?.message ?? ""), 400);
    return {
      id: `${reportId}.${index + 1}`,
      level,
      name: excerpt(name, 120),
      message,
      example: example === undefined ? undefined : excerpt(stringifyJson(example), 200),
      help: help ? excerpt(oneLine(help), 300) : undefined,
    };
  });
  // Half a command is worse than none.
  const reproduce = firstWithin(LONGEST_COMMAND, commands);
  const notChecked = report.notChecked && firstWithin(LONGEST_COMMAND, report.notChecked);
  const items = firstWithin(ANSWER_BUDGET - 500 - LONGEST_COMMAND * (notChecked ? 2 : 1), brief);
  const omitted = all.length - items.length;
  const lint = partsOf(report).find(({ kind }) => kind === "lint");
  const { agent, check } = environment.messages;
  const verdict = verdictOf(kept);
  const lines = [
    agent.checked(verdict, error, warning, note),
    agent.counts(report),
    ...(report.notChecked ?? []).map(({ kind, count = 0 }) => `${check.notChecked}: ${check.gaps[kind](count)}`),
    all.length > 0 && agent.moreDetail(omitted, reportId),
    all.length > 0 && agent.notice,
  ];
  return {
    summary: lines.filter(Boolean).join("\n"),
    data: {
      verdict,
      reportId,
      checks: { passed, failed, errors, skipped },
      findings: { error, warning, note },
      omitted,
      tokens: lint?.hostMatrix?.rows.at(-1)?.tokens,
      reproduce,
      notice: NOTICE,
      untrusted: { items, notChecked },
    },
  };
}
