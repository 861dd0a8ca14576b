// Tools that ask the client for something. Each returns `input_required` and runs again with the answer;
// for a handshake-era client the SDK turns that into a request from the server.
import {
  type InputRequest,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  isSpecType,
  type McpServer,
  type ToolAnnotations,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { structuredResult, textResult } from "./results.js";

// Not marked read-only, which would invite unattended calls: these use the client's folders, model and user.
const ASKS_CLIENT: ToolAnnotations = { readOnlyHint: false, destructiveHint: false, openWorldHint: true };

/** For each tool, the key under which it asks and the check of an answer. */
const QUESTIONS = new Map<unknown, { key: string; isAnswer: (value: unknown) => boolean }>([
  ["list_roots", { key: "roots", isAnswer: isSpecType.ListRootsResult }],
  ["summarize", { key: "summary", isAnswer: isSpecType.CreateMessageResultWithTools }],
  ["ask_name", { key: "name", isAnswer: isSpecType.ElicitResult }],
]);

/** A missing answer is not malformed, since the tool asks again, and neither is an unrequested one. */
export function hasMalformedInput(tool: unknown, inputResponses: unknown): boolean {
  if (inputResponses === undefined) return false;
  const responses = z.record(z.string(), z.unknown()).safeParse(inputResponses);
  if (!responses.success) return true;
  const question = QUESTIONS.get(tool);
  return question !== undefined && question.key in responses.data && !question.isAnswer(responses.data[question.key]);
}

export function registerClientInputTools(server: McpServer): void {
  server.registerTool(
    "list_roots",
    {
      title: "List roots",
      description: "Asks the client for its roots and returns them. The client must offer roots.",
      outputSchema: z.object({ roots: z.array(z.object({ uri: z.string(), name: z.string().optional() })) }),
      annotations: ASKS_CLIENT,
    },
    ({ mcpReq }) => {
      const answer = inputResponse(mcpReq.inputResponses, "roots");
      if (answer.kind !== "roots") return ask("roots", inputRequired.listRoots());
      return structuredResult({ roots: answer.roots.map(({ uri, name }) => ({ uri, name })) });
    },
  );
  server.registerTool(
    "summarize",
    {
      title: "Summarize",
      description: "Has the client's model summarize a text in one sentence. The client must offer sampling.",
      inputSchema: z.object({ text: z.string().min(1).max(10_000).describe("The text to summarize.") }),
      annotations: ASKS_CLIENT,
    },
    ({ text }, { mcpReq }) => {
      const answer = inputResponse(mcpReq.inputResponses, "summary");
      if (answer.kind !== "sampling") {
        const content = { type: "text", text: `Summarize this in one sentence:\n\n${text}` } as const;
        return ask("summary", inputRequired.createMessage({ messages: [{ role: "user", content }], maxTokens: 100 }));
      }
      const texts = [answer.result.content].flat().flatMap((block) => (block.type === "text" ? [block.text] : []));
      if (texts.length === 0) throw new Error("The client's model answered without any text.");
      return textResult(texts.join("\n"));
    },
  );
  server.registerTool(
    "ask_name",
    {
      title: "Ask name",
      description: "Asks the user for their name in a form, and says hello. The client must offer elicitation.",
      annotations: ASKS_CLIENT,
    },
    ({ mcpReq }) => {
      const answer = inputResponse(mcpReq.inputResponses, "name");
      if (answer.kind === "elicit") {
        if (answer.action === "decline") return textResult("The user declined to give a name.");
        if (answer.action === "cancel") return textResult("The user dismissed the question.");
        if (typeof answer.content?.name === "string") return textResult(`Hello, ${answer.content.name}!`);
      }
      return ask(
        "name",
        inputRequired.elicit({
          message: "What is your name?",
          requestedSchema: {
            type: "object",
            properties: { name: { type: "string", title: "Name" } },
            required: ["name"],
          },
        }),
      );
    },
  );
}

function ask(key: string, request: InputRequest): InputRequiredResult {
  return inputRequired({ inputRequests: { [key]: request } });
}
