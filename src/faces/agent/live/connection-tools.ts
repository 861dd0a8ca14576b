import { z } from "zod";
import { stringifyJson } from "../../../base/json/codec.js";
import type { Json } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import type { TrafficEntry } from "../../../wire/trace/events.js";
import { withJsonMasked } from "../../../wire/trace/excerpts.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import { CONTEXT_DESCRIPTION, patchOf, patchShape } from "../kernel/context-tool.js";
import { contextShape } from "../kernel/shapes.js";
import { serverShape } from "../targets.js";
import { defineTool, NOTICE, notice, READS, RUNS_SERVER, type Tool } from "../tool.js";
import { excerpt, firstWithin } from "./excerpt.js";
import { statusOf, statusShape } from "./status.js";
import { ANSWER_BUDGET, chosenServer, REVEALED, serverArgument, type Workbench } from "./workbench.js";

const ENTRY_BUDGET = 500;
const text = z.string();

export function restartServer(workbench: Workbench): Tool {
  const { agent } = workbench.environment.messages;
  return defineTool({
    name: "restart_server",
    description: "Stop the server under test and start it again, so that call_server sees your edits. Build it first.",
    ...REVEALED,
    annotations: RUNS_SERVER,
    input: z.strictObject({ server: serverArgument }),
    output: statusShape,
    async run(args, call) {
      const server = workbench.servers.use(await chosenServer(workbench, args.server));
      await server.close();
      const data = await statusOf(workbench, server, call);
      return { data, summary: `${data.running ? agent.running : agent.notRunning}\n${agent.notice}` };
    },
  });
}

export function readTraffic(workbench: Workbench): Tool {
  const { agent } = workbench.environment.messages;
  return defineTool({
    name: "read_traffic",
    description: "Read the latest frames, stderr lines and HTTP events of the connection that call_server uses.",
    ...REVEALED,
    annotations: READS,
    input: z.strictObject({
      limit: z.int().min(1).max(100).optional().describe("How many entries. By default 20."),
      before: z.int().min(1).optional().describe("Only entries with a lower seq."),
      server: serverArgument,
    }),
    output: z.object({
      earlier: z.number(),
      notice,
      untrusted: z.object({
        entries: z.array(z.object({ seq: z.number(), kind: text, text, detailId: text.optional() })),
      }),
    }),
    async run({ limit = 20, before = Infinity, server }) {
      const log = workbench.servers.find(await chosenServer(workbench, server))?.log;
      if (!log) throw usageProblem("There is no traffic yet: this server has not been started. Use call_server first.");
      const all = log.since(0).filter(({ seq }) => seq < before);
      const latestFirst = all
        .slice(-limit)
        .reverse()
        .map((entry) => {
          const whole = entryText(entry, log);
          const shown = excerpt(whole, ENTRY_BUDGET);
          const kind = entry.kind === "frame" ? entry.from : entry.kind;
          return {
            seq: entry.seq,
            kind,
            text: shown,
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

function entryText(entry: TrafficEntry, log: TrafficLog): string {
  const { redactor } = log;
  if (entry.kind === "frame") return redactor.text(withJsonMasked(entry, log));
  if ("text" in entry) return redactor.text(entry.text);
  const { kind: _kind, seq: _seq, at: _at, ...facts } = entry;
  // As an object, so that the redactor sees each header's name.
  const headers = "headers" in facts ? Object.fromEntries(facts.headers) : undefined;
  return stringifyJson(redactor.json({ ...facts, headers } as Json));
}

/** `context` with a server under test. It starts the server at once, so that the host's prompt shows the command. */
export function serverContextTool(workbench: Workbench): Tool {
  const { kernel, targets, servers } = workbench;
  return defineTool({
    name: "context",
    description: CONTEXT_DESCRIPTION,
    group: "core",
    annotations: RUNS_SERVER,
    input: patchShape.extend({
      server: z
        .union([...serverShape.options, z.null()])
        .optional()
        .describe(
          "The MCP server under test: a configured name, or a command or url. Selecting it starts it and reveals tools to call, check, lint, diff, fuzz and restart it.",
        ),
    }),
    output: contextShape.extend({ server: z.string().optional(), server_status: statusShape.optional() }),
    async run({ server: given, ...fields }, call) {
      const isBlank = given === null || (typeof given === "string" && given.trim() === "");
      const server = isBlank ? null : given === undefined ? undefined : await targets.choose(given);
      const previous = kernel.state.server;
      const synced = kernel.apply({ ...patchOf(fields), server }, call);
      // Stop the old server first, since the new one may need its port or its files.
      if (previous) await servers.release(previous);
      const status = server ? await statusOf(workbench, servers.use(server), call) : undefined;
      return {
        data: { server_status: status, ...kernel.result(await synced, call), server: kernel.state.server?.label },
      };
    },
  });
}
