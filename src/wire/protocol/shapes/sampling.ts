import { isNumber, type Json, listAt, textAt, valueAt } from "../../../base/json/value.js";
import { role } from "./common.js";
import { toolBlock } from "./content.js";
import {
  all,
  anyObject,
  flag,
  ifObject,
  integer,
  listOf,
  number,
  object,
  oneOf,
  required,
  type Shape,
  satisfying,
  since,
  text,
  under,
} from "./shape.js";

const WITH_TOOLS = "2025-11-25";
const MEDIA = ["text", "image", "audio"];

const TOOL_BLOCKS = new Map<string | undefined, Shape>([
  ["tool_use", object({ id: required(text), name: required(text), input: required(anyObject) })],
  ["tool_result", object({ toolUseId: required(text), content: required(listOf(toolBlock)), isError: flag })],
]);

const block: Shape = (value, walk) => {
  const type = textAt(value, "type");
  if (MEDIA.includes(type ?? "")) return toolBlock(value, walk);
  const hasTools = walk.revision >= WITH_TOOLS;
  const known = hasTools ? TOOL_BLOCKS.get(type) : undefined;
  const types = hasTools ? [...MEDIA, "tool_use", "tool_result"] : MEDIA;
  (known ?? object({ type: required(oneOf(...types)) }))(value, walk);
};

const content: Shape = (value, walk) =>
  (Array.isArray(value) && walk.revision >= WITH_TOOLS ? listOf(block) : block)(value, walk);

const priority = satisfying(
  "a number from 0 to 1",
  (value) => isNumber(value) && Number(value) >= 0 && Number(value) <= 1,
);

function blocksOf(message: Json | undefined): Json[] {
  return [valueAt(message, "content") ?? []].flat();
}

function idsIn(message: Json | undefined, type: string, key: string): (string | undefined)[] {
  return blocksOf(message).flatMap((each) => (textAt(each, "type") === type ? [textAt(each, key)] : []));
}

const toolsAnswered = ifObject((params, walk) => {
  const messages = listAt(params, "messages");
  for (const [index, message] of messages.entries()) {
    const steps = [...walk.steps, "messages", index];
    const results = idsIn(message, "tool_result", "toolUseId").length;
    if (results > 0 && results < blocksOf(message).length) walk.fault("mixes tool results with other content", steps);
    const next = messages[index + 1];
    const answered = new Set(textAt(next, "role") === "user" ? idsIn(next, "tool_result", "toolUseId") : []);
    const open = idsIn(message, "tool_use", "id").find((id) => !answered.has(id));
    if (open) walk.fault(`has the tool use ${walk.show(open)}, and no user message with its result follows`, steps);
  }
});

/** The params of `sampling/createMessage`. */
export const sampling = all(
  object({
    messages: required(listOf(object({ role: required(role), content: required(content) }))),
    maxTokens: required(integer),
    systemPrompt: text,
    includeContext: oneOf("none", "thisServer", "allServers"),
    temperature: number,
    stopSequences: listOf(text),
    modelPreferences: object({
      hints: listOf(object({ name: text })),
      costPriority: priority,
      speedPriority: priority,
      intelligencePriority: priority,
    }),
    tools: since(WITH_TOOLS, listOf(object({ name: required(text), inputSchema: required(anyObject) }))),
    toolChoice: since(WITH_TOOLS, object({ mode: oneOf("auto", "required", "none") })),
  }),
  under("sampling/tool-results", toolsAnswered),
);
