import { stringifyJson } from "../../base/json/codec.js";
import { approximate, type JsonObject, textAt } from "../../base/json/value.js";
import { isProblem } from "../../base/report/problem.js";
import { rpcErrorOf } from "../../services/client/answers.js";
import type { Connection } from "../../services/client/connection.js";
import type { Answer, Forward } from "./view/host-options.js";
import type { ViewEntry } from "./view/log.js";

export type Withheld = Extract<ViewEntry, { kind: "withheld" }>;

const MOST_REQUESTS = 200;

export interface Permit {
  allowsTool(name: string): boolean;
  /** How the user would allow this tool. */
  helpFor(name: string): string;
}

/** Sends a view's requests to its server. A tool is called only if the user allowed it. */
export class ViewRequests {
  readonly #answers = new Map<string, Promise<Answer>>();
  #count = 0;

  constructor(
    private readonly connection: Connection,
    private readonly permit: Permit,
  ) {}

  /** With `isReplay`, a request that an earlier rendering made gets the same answer, and is not sent again. */
  answer(method: Parameters<Forward>[0], params: JsonObject, isReplay = false): Promise<Answer> | Withheld {
    const name = textAt(params, "name") ?? "";
    if (method === "tools/call" && !this.permit.allowsTool(name))
      return { kind: "withheld", text: `Its call of "${name}" was not allowed.`, help: this.permit.helpFor(name) };
    const key = stringifyJson([method, params]);
    const known = this.#answers.get(key);
    if (known && isReplay) return known;
    if (++this.#count > MOST_REQUESTS)
      return { kind: "withheld", text: `It made more than ${MOST_REQUESTS} requests, and the rest were not sent.` };
    const answer = answerOf(this.connection.request(method, params));
    this.#answers.set(key, answer);
    return answer;
  }
}

/** The server's own error reaches the view with its code. */
export async function answerOf(request: Promise<JsonObject>): Promise<Answer> {
  try {
    return { result: approximate(await request) as JsonObject };
  } catch (error) {
    if (!isProblem(error)) throw error;
    const own = rpcErrorOf(error);
    return { error: { code: Number(own?.code ?? -32603), message: textAt(own, "message") ?? error.message } };
  }
}
