import { parseJson } from "../../../../base/json/codec.js";
import { jsonEqual } from "../../../../base/json/equal.js";
import { isObject, type Json, type JsonObject, listAt, objectAt, textAt } from "../../../../base/json/value.js";
import { holdsMask } from "../../../../base/secrets/stored-masks.js";
import { RecentMap } from "../../../../base/util/recent-map.js";
import { headerMarkFault } from "../../headers.js";
import { declares } from "../../methods.js";
import { RESULTS } from "../../shapes/results.js";
import type { Answer, Check, Request } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";
import { judgeHostLimits } from "./host-limits.js";
import { finalResultOf } from "./results.js";
import { judgeSchemas, OutputSchema } from "./tool-schemas.js";

const MOST_TASKS = 1000;

/** A tool as it was listed at the time of the call. A change announced during the call does not excuse the result. */
interface CalledTool {
  tool: string;
  outputSchema: OutputSchema | undefined;
}

/** Learns the tools from their list, and validates each result against its tool. */
export function toolRules(judge: Judge, conversation: Conversation): Check {
  const { listItems, nesting } = judge.log.limits;
  let outputSchemas = new RecentMap<string, OutputSchema>(listItems);
  const schemaOfCall = new WeakMap<Request, OutputSchema>();
  const toolOfTask = new RecentMap<string | undefined, CalledTool>(MOST_TASKS);

  function learn(result: JsonObject, answer: Answer): void {
    judgeSchemas(judge, result, answer);
    const hasHeaders = judge.applies("headers/annotation-valid", answer);
    for (const [index, tool] of listAt(result, "tools").entries()) {
      const [name, schema] = [textAt(tool, "name"), objectAt(tool, "outputSchema")];
      if (name === undefined) continue;
      if (schema && !(judge.recording && holdsMask(schema)))
        outputSchemas.set(name, new OutputSchema(judge, name, schema));
      else outputSchemas.delete(name);
      if (!hasHeaders) continue;
      const fault = headerMarkFault(objectAt(tool, "inputSchema"));
      const message = fault && `The tool ${judge.show(name)} has an invalid x-mcp-header: ${judge.log.excerpt(fault)}.`;
      judge.rule("headers/annotation-valid", answer, message, {
        root: result,
        steps: ["tools", index, "inputSchema"],
        tool: name,
      });
    }
  }

  function judgeResult({ tool, outputSchema }: CalledTool, result: JsonObject, answer: Answer): void {
    const { structuredContent, isError } = result;
    const content = listAt(result, "content");
    const place = { root: result, steps: [], tool };
    const capabilities = conversation.capabilities(answer.revision);
    if (capabilities && content.some((block) => isObject(block) && block.type === "resource")) {
      const fault = `The tool ${judge.show(tool)} embeds a resource, but the server does not declare "resources".`;
      judge.rule("tools/embedded-needs-resources", answer, !declares(capabilities, "resources") && fault, place);
    }
    judgeHostLimits(judge, tool, result, answer);
    if (isError === true) return;
    outputSchema?.hold(result, answer);
    // Content that is not a list has already been reported as a bad shape.
    if (structuredContent === undefined || structuredContent === null || !Array.isArray(result.content)) return;
    judge.rule(
      "tools/structured-also-text",
      answer,
      !isRepeatedIn(content, structuredContent, nesting) &&
        `No text block of the tool ${judge.show(tool)} has the data of its structuredContent.`,
      place,
    );
  }

  /** The outcome of a task is a tool's result that arrives under another method. */
  function judgeTask(answer: Answer, result: JsonObject | undefined): void {
    const called = toolOfTask.get(textAt(answer.request.params, "taskId"));
    const shape = RESULTS.get("tools/call");
    if (!called || !result || !shape) return;
    judge.shape(shape, result, "tools/result-shape", answer, `the task result of the tool ${judge.show(called.tool)}`);
    judgeResult(called, result, answer);
  }

  return {
    clientRequest(request) {
      const schema = request.method === "tools/call" && outputSchemas.get(String(request.params.name));
      if (schema) schemaOfCall.set(request, schema);
    },

    answer(answer) {
      const { method, params } = answer.request;
      const result = finalResultOf(answer);
      if (method === "tools/call" && typeof params.name === "string") {
        const outputSchema = schemaOfCall.get(answer.request) ?? outputSchemas.get(params.name);
        const called = { tool: params.name, outputSchema };
        if (result) return judgeResult(called, result, answer);
        const taskId = textAt(answer.body, "result", "task", "taskId") ?? textAt(answer.body, "result", "taskId");
        if (taskId !== undefined) toolOfTask.set(taskId, called);
      } else if (method === "tools/list" && result) learn(result, answer);
      else if (method === "tasks/result") judgeTask(answer, result);
      else if (method === "tasks/get" && result?.status === "completed") judgeTask(answer, objectAt(result, "result"));
    },

    notification({ method }) {
      if (method === "notifications/tools/list_changed") outputSchemas = new RecentMap(listItems);
    },
  };
}

/** SDKs wrap a plain value in an object of one key and give the value itself as text. That loses nothing, and counts. */
function isRepeatedIn(content: Json[], structured: Json, nesting: number): boolean {
  const texts = content.flatMap((block) => textAt(block, "text") ?? []);
  const says = (text: string | undefined, value: Json | undefined): boolean => {
    try {
      return text !== undefined && (text === value || jsonEqual(parseJson(text, nesting), value));
    } catch {
      return false;
    }
  };
  if (texts.some((text) => says(text, structured))) return true;
  const [wrapped, ...others] = isObject(structured) ? Object.values(structured) : [];
  if (wrapped === undefined || others.length > 0) return false;
  if (wrapped === null || jsonEqual(wrapped, content) || texts.some((text) => says(text, wrapped))) return true;
  return Array.isArray(wrapped) && wrapped.every((item, index) => says(texts[index], item));
}
