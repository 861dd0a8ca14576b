import { type Json, type JsonObject, listAt, objectAt, textAt, valueAt } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import type { ConnectOptions } from "../../../services/client/connect.js";
import { type Reply, samplingResult } from "../../../services/client/fixtures.js";
import { Listeners } from "../../../services/client/listeners.js";
import type { Responder, Responders } from "../../../services/client/responders.js";
import { USER_REJECTED } from "../../../wire/protocol/messages.js";

export type QuestionKind = keyof Responders;

/** A question as the app sees it. `request` is the whole of it, for showing. */
export type QuestionView = { id: number; serverId: string; request: JsonObject } & (
  | { kind: "form"; message: string; schema: JsonObject }
  | { kind: "url"; message: string; url: string }
  | { kind: "sampling"; systemPrompt?: string; messages: Json[] }
);

export interface Answer {
  action: "accept" | "decline" | "cancel";
  /** The form's values. For sampling: `text`, and perhaps `model` and `stopReason`. */
  content?: Json;
}

interface Question {
  serverId: string;
  kind: QuestionKind;
  params: JsonObject;
  settle(reply: Reply): void;
}

/** Options under which these capabilities are not declared, so that nobody is asked. */
export function turnedOff(kinds: readonly QuestionKind[]): Pick<ConnectOptions, "capabilities"> {
  return { capabilities: Object.fromEntries(kinds.map((kind) => [kind, undefined])) };
}

/** What servers ask of the person at the browser. */
export class Questions {
  readonly changes = new Listeners<void>();
  readonly #open = new Map<number, Question>();
  #lastId = 0;

  /** What a server's connection needs for its questions to arrive here, unless a fixture answers or they are `turnedOff`. */
  connectOptions(serverId: string): ConnectOptions {
    const responder =
      (kind: QuestionKind): Responder =>
      (params, signal) =>
        new Promise((settle) => {
          const id = ++this.#lastId;
          this.#open.set(id, { serverId, kind, params, settle });
          signal.addEventListener("abort", () => this.#close(id));
          this.changes.emit();
        });
    return { responders: { sampling: responder("sampling"), elicitation: responder("elicitation") } };
  }

  /** The oldest first. A link and a form's defaults are not masked, since they go back as they are. */
  views(redactor: Redactor): QuestionView[] {
    return [...this.#open].map(([id, { serverId, kind, params }]) => {
      const request = redactor.data(params);
      const shared = { id, serverId, request };
      if (kind === "sampling") {
        return {
          ...shared,
          kind,
          systemPrompt: textAt(request, "systemPrompt"),
          messages: listAt(request, "messages"),
        };
      }
      const message = textAt(request, "message") ?? "";
      if (params.mode === "url") return { ...shared, kind: "url", message, url: textAt(params, "url") ?? "" };
      return { ...shared, kind: "form", message, schema: objectAt(params, "requestedSchema") ?? {} };
    });
  }

  answer(id: number, answer: Answer): void {
    const question = this.#open.get(id);
    if (!question) throw usageProblem("That question has been answered or withdrawn.");
    question.settle(question.kind === "sampling" ? samplingReply(answer) : { result: { ...answer } });
    this.#close(id);
  }

  #close(id: number): void {
    if (this.#open.delete(id)) this.changes.emit();
  }
}

function samplingReply({ action, content }: Answer): Reply {
  if (action !== "accept") {
    return { error: { code: USER_REJECTED, message: "The user rejected the sampling request." } };
  }
  return {
    result: samplingResult({
      content: { type: "text", text: valueAt(content, "text") ?? "" },
      ...Object.fromEntries(Object.entries(objectAt(content) ?? {}).filter(([key]) => key !== "text")),
    }),
  };
}
