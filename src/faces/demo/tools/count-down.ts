import { setTimeout as sleep } from "node:timers/promises";
import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { READ_ONLY, textResult } from "./results.js";

export function registerCountDown(server: McpServer): void {
  server.registerTool(
    "count_down",
    {
      title: "Count down",
      description: "Counts down to zero, with a log message and a progress report at each step. It can be cancelled.",
      inputSchema: z.object({
        steps: z.int().min(1).max(100).default(3).describe("The number to count down from."),
        intervalMs: z.int().min(0).max(1000).default(100).describe("The length of each step, in milliseconds."),
      }),
      annotations: READ_ONLY,
    },
    async ({ steps, intervalMs }, { mcpReq }) => {
      const progressToken = mcpReq._meta?.progressToken;
      for (let progress = 1; progress <= steps; progress++) {
        await sleep(intervalMs, undefined, { signal: mcpReq.signal });
        const message = `${steps - progress} left`;
        await mcpReq.log("info", message, "count_down");
        if (progressToken !== undefined && !mcpReq.signal.aborted) {
          const params = { progressToken, progress, total: steps, message };
          await mcpReq.notify({ method: "notifications/progress", params });
        }
      }
      return textResult(`Counted down from ${steps}.`);
    },
  );
}
