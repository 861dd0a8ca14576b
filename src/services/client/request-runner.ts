import { stringifyJson } from "../../base/json/codec.js";
import { type JsonObject, objectAt, textAt, withKey } from "../../base/json/value.js";
import { taskSupportOf } from "../../wire/protocol/annotations.js";
import { parameterHeaders } from "../../wire/protocol/headers.js";
import { ERROR_CODES } from "../../wire/protocol/messages.js";
import { WORK_METHODS } from "../../wire/protocol/methods.js";
import { badResponse, rpcErrorOf } from "./answers.js";
import type { Call, CallOptions } from "./call.js";
import type { Catalogue } from "./catalogue.js";
import { completeRounds } from "./input-required.js";
import type { Session } from "./session.js";
import { awaitTask, offersToolTasks } from "./tasks.js";
import type { ToolLookup } from "./tool-lookup.js";

/** Takes a request all the way to its final result: through progress, input round trips and tasks. */
export class RequestRunner {
  readonly #progress = new Map<unknown, { call: Call; options: CallOptions }>();
  #lastToken = 0;

  constructor(
    private readonly session: Session,
    private readonly catalogue: Catalogue,
    private readonly lookup: ToolLookup,
  ) {
    session.notifications.add(({ method, params }) => {
      const waiting = method === "notifications/progress" ? this.#progress.get(params.progressToken) : undefined;
      waiting?.call.touch();
      waiting?.options.onProgress?.(params);
    });
  }

  async perform(method: string, params: JsonObject | undefined, options: CallOptions): Promise<JsonObject> {
    if (!WORK_METHODS.has(method)) return this.#final(method, await this.session.ask(method, params, options));
    const name = textAt(params, "name") ?? textAt(params, "uri");
    const isToolCall = method === "tools/call" && name !== undefined;
    const listing = isToolCall && this.lookup.ensure(name);
    if (listing) await listing;
    if (isToolCall && options.masksMarked) this.lookup.learnMarked(name, params?.arguments);
    const tool = isToolCall && this.#needsDefinition() ? await this.catalogue.findTool(name) : undefined;
    const meta = options.meta ? { ...options.meta, ...objectAt(params, "_meta") } : objectAt(params, "_meta");
    const progressToken = meta?.progressToken ?? ++this.#lastToken;
    const whole = withKey(params, "_meta", meta ? withKey(meta, "progressToken", progressToken) : { progressToken });
    const call = this.session.begin(name ? `${method} "${name}"` : method, options);
    this.#progress.set(progressToken, { call, options });
    try {
      if (this.session.isStateless) return await this.#stateless(method, whole, tool, call);
      const isTask = taskSupportOf(tool) === "required";
      return await (isTask ? this.#asTask(method, whole, call) : this.session.send(method, whole, call));
    } finally {
      this.session.end(call);
      this.#progress.delete(progressToken);
    }
  }

  /** A tool's definition changes how it is called only for header mirroring and for tasks of 2025-11-25. */
  #needsDefinition(): boolean {
    const { session } = this;
    return session.isStateless ? session.channel.transport.name !== "stdio" : offersToolTasks(session);
  }

  async #asTask(method: string, params: JsonObject, call: Call): Promise<JsonObject> {
    const result = await this.session.send(method, { task: {}, ...params }, call);
    const task = objectAt(result, "task");
    return task ? awaitTask(this.session, task, call) : result;
  }

  async #stateless(method: string, params: JsonObject, tool: JsonObject | undefined, call: Call): Promise<JsonObject> {
    const { session } = this;
    const headersFor = (definition?: JsonObject): Record<string, string> =>
      parameterHeaders(definition?.inputSchema, params.arguments);
    const result = await completeRounds(session, method, call, async (input) => {
      const headers = headersFor(tool);
      try {
        return await session.send(method, { ...params, ...input }, call, headers);
      } catch (error) {
        if (!tool || rpcErrorOf(error)?.code !== ERROR_CODES.headerMismatch) throw error;
        // The tool did not run, and its schema may have changed since we listed it.
        const { items } = await this.catalogue.refresh("tools");
        const current = headersFor(items.find(({ name }) => name === tool.name));
        if (stringifyJson(current) === stringifyJson(headers)) throw error;
        return session.send(method, { ...params, ...input }, call, current);
      }
    });
    return result.resultType === "task" && method === "tools/call"
      ? awaitTask(session, result, call)
      : this.#final(method, result);
  }

  #final(method: string, result: JsonObject): JsonObject {
    const type = result.resultType ?? "complete";
    if (type === "complete" || !this.session.isStateless) return result;
    throw badResponse(method, `its resultType ${stringifyJson(type)} is not valid here`, result, this.session.log);
  }
}
