import { z } from "zod";
import { stringifyJson } from "../../../base/json/codec.js";
import type { Json } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import { describeThrown } from "../../../services/client/exceptions/thrown.js";
import { lastException } from "../../../services/client/exceptions/uncaught.js";
import type { TrafficEntry } from "../../../wire/trace/events.js";
import { withJsonMasked } from "../../../wire/trace/excerpts.js";
import { withTracesJoined } from "../../../wire/trace/stderr-blocks.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import { defineTool, NOTICE, notice, READS, type Tool } from "../tool.js";
import { excerpt, firstWithin } from "./excerpt.js";
import { ANSWER_BUDGET, chosenServer, REVEALED, serverArgument, type Workbench } from "./workbench.js";

const ENTRY_BUDGET = 500;
const TRACE_BUDGET = 2500;
const text = z.string();

export function readTraffic(workbench: Workbench): Tool {
  const { agent } = workbench.environment.messages;
  return defineTool({
    name: "read_traffic",
    description:
      "Read the latest frames, stderr and HTTP events of the connection that call_server uses. A stack trace is one entry.",
    ...REVEALED,
    annotations: READS,
    input: z.strictObject({
      filter: text.optional().describe("Only entries that contain this text, in any case."),
      kind: z
        .enum(["client", "server", "stderr", "http"])
        .optional()
        .describe("Only one side's frames, stderr, or HTTP events."),
      limit: z.int().min(1).max(100).optional().describe("How many entries. By default 20."),
      before: z.int().min(1).optional().describe("Only entries with a lower seq."),
      server: serverArgument,
    }),
    output: z.object({
      earlier: z.number(),
      notice,
      untrusted: z.object({
        entries: z.array(
          z.object({ seq: z.number(), kind: text, text, exception: text.optional(), detailId: text.optional() }),
        ),
      }),
    }),
    async run({ filter, kind = "", limit = 20, before = Infinity, server }) {
      const log = workbench.servers.find(await chosenServer(workbench, server))?.log;
      if (!log) throw usageProblem("There is no traffic yet: this server has not been started. Use call_server first.");
      // The masked text is searched, so that a filter cannot be used to guess a secret.
      const matches = (entry: TrafficEntry): boolean =>
        !filter || `${kindOf(entry)} ${entryText(entry, log)}`.toLowerCase().includes(filter.toLowerCase());
      const all = withTracesJoined(log.since(0)).filter(
        (entry) => entry.seq < before && kindOf(entry).startsWith(kind) && matches(entry),
      );
      const latestFirst = all
        .slice(-limit)
        .reverse()
        .map((entry) => {
          const whole = entryText(entry, log);
          const thrown = entry.kind === "stderr" ? lastException(whole) : undefined;
          const shown = thrown ? traceExcerpt(whole) : excerpt(whole, ENTRY_BUDGET);
          return {
            seq: entry.seq,
            kind: kindOf(entry),
            text: shown,
            exception: thrown && excerpt(describeThrown(thrown), ENTRY_BUDGET),
            detailId: shown === whole ? undefined : workbench.resultStore.addText(whole),
          };
        });
      const entries = firstWithin(ANSWER_BUDGET - 300, latestFirst).reverse();
      const earlier = all.length - entries.length;
      return {
        summary: `${agent.traffic(entries.length, earlier)}\n${agent.notice}`,
        data: { earlier, notice: NOTICE, untrusted: { entries } },
      };
    },
  });
}

/** Python ends a trace with what matters, and the others begin with it. */
function traceExcerpt(trace: string): string {
  if (excerpt(trace, TRACE_BUDGET) === trace) return trace;
  const end = firstWithin(TRACE_BUDGET * 0.6, trace.split("\n").reverse()).reverse();
  return [excerpt(trace, TRACE_BUDGET * 0.3), ...end].join("\n");
}

function kindOf(entry: TrafficEntry): string {
  return entry.kind === "frame" ? entry.from : entry.kind;
}

function entryText(entry: TrafficEntry, log: TrafficLog): string {
  const { redactor } = log;
  if (entry.kind === "frame") return redactor.text(withJsonMasked(entry, log));
  if ("text" in entry) return redactor.text(entry.text);
  const { kind: _kind, seq: _seq, at: _at, ...facts } = entry;
  // As an object, so that the redactor sees each header's name.
  const headers = "headers" in facts ? Object.fromEntries(facts.headers) : undefined;
  return stringifyJson(redactor.json({ ...facts, headers } as Json));
}
