import { z } from "zod";
import { usageProblem } from "../../../base/report/problem.js";
import { oneLine, plural, truncate } from "../../../base/text/escape.js";
import { nextSteps, requireContract } from "../../../engines/artifacts/contract.js";
import { summaryOf } from "../../../engines/artifacts/store.js";
import { summaryShape } from "../kernel/shapes.js";
import type { ResultStore, StoredReport } from "../result-store.js";
import { ADDS, defineTool, NOTICE, notice, READS, type Tool } from "../tool.js";
import { excerpt } from "./excerpt.js";
import { itemsOf, itemText } from "./items.js";
import { NOTE_TYPE, noteOf } from "./note.js";
import { ANSWER_BUDGET, REVEALED, type Workbench } from "./workbench.js";

const text = z.string();

export function getDetail({ resultStore, environment }: Workbench): Tool {
  return defineTool({
    name: "get_detail",
    description:
      "Read what an answer left out: one finding with its evidence, all of a report's items and skips, or a long result.",
    // Always listed, since check_server is.
    group: "server",
    annotations: READS,
    input: z.strictObject({
      id: text.describe("An item's id, a reportId or a detailId."),
      offset: z.int().min(0).optional().describe("The nextOffset of the page before."),
    }),
    output: z.object({ length: z.number(), nextOffset: z.number().optional(), notice, untrusted: z.object({ text }) }),
    run({ id, offset = 0 }) {
      const whole = detailOf(resultStore, id.trim());
      if (offset > whole.length) throw usageProblem(`The offset is past the end, which is at ${whole.length}.`);
      const rest = whole.slice(offset);
      const shown = excerpt(rest, ANSWER_BUDGET - 300);
      const page = shown === rest ? rest : shown.slice(0, -"…".length);
      const nextOffset = page === rest ? undefined : offset + page.length;
      return {
        summary: environment.messages.agent.notice,
        data: { length: whole.length, nextOffset, notice: NOTICE, untrusted: { text: page } },
      };
    },
  });
}

export function saveReport({ resultStore, kernel }: Workbench): Tool {
  return defineTool({
    name: "save_report",
    description:
      "Save a report as an artifact, with its findings and the commands that reproduce them. Select it to add your plan.",
    ...REVEALED,
    annotations: ADDS,
    input: z.strictObject({
      reportId: text.describe("From a check or from run_spec."),
      title: text.optional().describe("By default, the check and the server."),
    }),
    output: z.object({ artifact: summaryShape, next: z.array(text) }),
    run({ reportId, title }) {
      const note = noteOf(resultStore.report(reportId.trim()));
      const file = kernel.store.begin({ type: NOTE_TYPE, title: title?.trim() || note.title, set: note.sections });
      return { data: { artifact: summaryOf(file), next: nextSteps(requireContract(NOTE_TYPE), file.document) } };
    },
  });
}

function detailOf(resultStore: ResultStore, id: string): string {
  if (!id.startsWith("r")) return resultStore.text(id);
  const [reportId = "", number] = id.split(/\.(.*)/s);
  const kept = resultStore.report(reportId);
  if (number === undefined) return overview(reportId, kept);
  const items = itemsOf(kept);
  const item = items[Number(number) - 1];
  if (!item) throw usageProblem(`The report ${reportId} has ${plural(items.length, "item")}, and none is ${id}.`);
  return `${item.level} ${item.name}: ${itemText(item)}`;
}

function overview(reportId: string, kept: StoredReport): string {
  const line = (words: string): string => truncate(oneLine(words), 200);
  const skipped = kept.report.tests.filter(({ status }) => status === "skipped");
  return [
    ...kept.commands.map((command) => `reproduce: ${command}`),
    ...itemsOf(kept).map(({ level, name, explanations }, index) =>
      line(`${reportId}.${index + 1} ${level} ${name}: ${explanations[0]?.message}`),
    ),
    ...skipped.map(({ testId, suite, skipReason }) => line(`skipped ${testId} (${suite}): ${skipReason}`)),
  ].join("\n");
}
