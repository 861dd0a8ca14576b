import { completable, type McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const SUGGESTED_STYLES = ["casual", "formal", "friendly"];

export function registerPrompts(server: McpServer): void {
  server.registerPrompt(
    "greet",
    {
      title: "Greet",
      description: "Asks the model to greet someone.",
      argsSchema: z.object({
        name: z.string().describe("Who to greet."),
        style: completable(z.string(), (typed) => SUGGESTED_STYLES.filter((style) => style.startsWith(typed)))
          .optional()
          .describe("The tone, such as casual or formal. The default is friendly."),
      }),
    },
    ({ name, style }) => ({
      messages: [{ role: "user", content: { type: "text", text: `Greet ${name} in a ${style || "friendly"} style.` } }],
    }),
  );
}
