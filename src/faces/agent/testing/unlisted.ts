import { isFailure, type TestResult } from "../../../base/report/report.js";
import type { Connection } from "../../../services/client/connection.js";
import type { ListName } from "../../../wire/protocol/methods.js";
import { refusedRequest } from "./classify.js";

const LIST_FOR: Record<string, ListName> = { "tools/call": "tools", "prompts/get": "prompts" };

/** Distinguishes a call of a tool or prompt that the server lacks from one that failed. */
export class Unlisted {
  readonly #keys = new Set<string>();

  /** Asks for a list only if a refusal raises the question, and never of a server that has stopped answering. */
  readonly lookUp = async (connection: Connection, tests: readonly TestResult[]): Promise<void> => {
    if (tests.at(-1)?.problem?.code === "timeout") return;
    for (const { method, name } of tests.filter(isFailure).flatMap((test) => refusedRequest(test) ?? [])) {
      if (!Object.hasOwn(LIST_FOR, method)) continue;
      const { items, problem } = await connection.list(LIST_FOR[method] as ListName);
      if (problem) return;
      if (!items.some((item) => item.name === name)) this.#keys.add(`${method} ${name}`);
    }
  };

  readonly has = (method: string, name: string): boolean => this.#keys.has(`${method} ${name}`);
}
