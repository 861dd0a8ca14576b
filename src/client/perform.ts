import { stringifyJson } from "../json/codec.js";
import { type JsonObject, objectAt, textAt, valueAt } from "../json/value.js";
import { parameterHeaders } from "../protocol/headers.js";
import { ERROR_CODES } from "../protocol/messages.js";
import { WORK_METHODS } from "../protocol/methods.js";
import { badResponse, rpcErrorOf } from "./answers.js";
import type { Call, CallOptions } from "./call.js";
import type { Catalogue } from "./catalogue.js";
import { completeRounds } from "./input-required.js";
import type { Session } from "./session.js";
import { awaitTask, offersToolTasks } from "./tasks.js";

/** Takes a request all the way to its final result: through progress, input round trips and tasks. */
export class Performer {
  readonly #progress = new Map<unknown, (progress: JsonObject) => void>();
  #lastToken = 0;

  constructor(
    private readonly session: Session,
    private readonly catalogue: Catalogue,
  ) {
    session.notifications.add(({ method, params }) => {
      if (method === "notifications/progress") this.#progress.get(params.progressToken)?.(params);
    });
  }

  async perform(method: string, params: JsonObject | undefined, options: CallOptions): Promise<JsonObject> {
    if (!WORK_METHODS.has(method)) return this.#final(method, await this.session.ask(method, params, options));
    const name = textAt(params, "name") ?? textAt(params, "uri");
    const tool =
      method === "tools/call" && name !== undefined && this.#needsDefinition()
        ? await this.catalogue.findTool(name)
        : undefined;
    const progressToken = valueAt(params, "_meta", "progressToken") ?? ++this.#lastToken;
    const whole = { ...params, _meta: { ...objectAt(params, "_meta"), progressToken } };
    try {
      return await this.session.during(name ? `${method} "${name}"` : method, options, (call) => {
        this.#progress.set(progressToken, (progress) => {
          call.touch();
          options.onProgress?.(progress);
        });
        return this.session.isStateless
          ? this.#stateless(method, whole, tool, call)
          : this.#inSession(method, whole, tool, call);
      });
    } finally {
      this.#progress.delete(progressToken);
    }
  }

  /** A tool's definition changes how it is called only for header mirroring and for tasks of 2025-11-25. */
  #needsDefinition(): boolean {
    const { session } = this;
    return session.isStateless ? session.channel.transport.name !== "stdio" : offersToolTasks(session);
  }

  async #inSession(method: string, params: JsonObject, tool: JsonObject | undefined, call: Call): Promise<JsonObject> {
    if (textAt(tool, "execution", "taskSupport") !== "required") return this.session.send(method, params, call);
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
