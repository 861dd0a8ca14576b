import { setTimeout as sleep } from "node:timers/promises";
import { type CallToolResult, INTERNAL_ERROR, type McpServer } from "@modelcontextprotocol/server";
import {
  declaresTasksExtension,
  type InMemoryTaskStore,
  type TasksExtension,
} from "@modelcontextprotocol/server/ext/tasks";
import { z } from "zod";
import { messageOf } from "../../../base/report/problem.js";
import { plural } from "../../../base/text/escape.js";
import { READ_ONLY, textResult } from "./results.js";

const TASK_TIMES = { ttlMs: 5 * 60_000, pollIntervalMs: 100 };

export function registerCountWords(server: McpServer, tasks: TasksExtension, store: InMemoryTaskStore): void {
  server.registerTool(
    "count_words",
    {
      title: "Count words",
      description: "Counts the words of a text after a delay. It runs as a task if the client supports tasks.",
      inputSchema: z.object({
        text: z.string().max(10_000).describe("The text whose words to count."),
        delayMs: z.int().min(0).max(60_000).default(200).describe("How long to wait first, in milliseconds."),
      }),
      annotations: READ_ONLY,
    },
    async ({ text, delayMs }, context) => {
      const servesTasks = server.server.getCapabilities().extensions?.[tasks.id] !== undefined;
      if (!servesTasks || !declaresTasksExtension(context)) return countWords(text, delayMs, context.mcpReq.signal);
      const created = await tasks.create(context, TASK_TIMES);
      const task = store.handle(created.taskId);
      // A cancelled task also rejects, and the store ignores that failure.
      void countWords(text, delayMs, task.signal).then(task.complete, (error: unknown) =>
        task.fail({ code: INTERNAL_ERROR, message: messageOf(error) }),
      );
      return created;
    },
  );
}

async function countWords(text: string, delayMs: number, signal: AbortSignal): Promise<CallToolResult> {
  await sleep(delayMs, undefined, { signal });
  return textResult(plural(text.match(/\S+/g)?.length ?? 0, "word"));
}
