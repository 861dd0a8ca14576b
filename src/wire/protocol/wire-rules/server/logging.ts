import { type Json, valueAt } from "../../../../base/json/value.js";
import { LOG_LEVELS, type LogLevel, META } from "../../messages.js";
import { declares, LISTEN, WORK_METHODS } from "../../methods.js";
import { STATELESS } from "../../revisions.js";
import type { Call, Check, Request } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";

/** -1 for an unknown level. */
function severityOf(level: Json | undefined): number {
  return LOG_LEVELS.indexOf(level as LogLevel);
}

function levelAskedBy({ params }: Request): Json | undefined {
  return valueAt(params, "_meta", META.logLevel);
}

export function loggingRules(judge: Judge, conversation: Conversation): Check {
  /** The level that the server has accepted, while no other is being set. */
  let threshold: { severity: number; seq: number } | undefined;
  let lastAnswered: Request | undefined;

  function judgeLevel(message: Call, lowest: number): void {
    const severity = severityOf(message.params.level);
    if (severity === -1 || lowest === -1) return;
    const fault = `A log message of level ${LOG_LEVELS[severity]} came, though ${LOG_LEVELS[lowest]} was asked for.`;
    judge.rule("logging/level-respected", message, severity < lowest && fault);
  }

  function judgeStateless(message: Call): void {
    const isOnSubscription =
      message.request?.method === LISTEN || valueAt(message.params, "_meta", META.subscriptionId) !== undefined;
    judge.rule("logging/own-stream", message, isOnSubscription && "A log message came on a subscription.");
    if (isOnSubscription) return;
    // On stdio a log message does not say which request it is for, and it may arrive after the answer.
    const candidates = message.request ? [message.request] : [...conversation.open.values(), lastAnswered];
    const asked = candidates.flatMap((request) => (request && levelAskedBy(request)) ?? []);
    judge.rule(
      "logging/only-on-request",
      message,
      asked.length === 0 && "A log message came for a request that names no log level.",
    );
    if (asked.length > 0) judgeLevel(message, Math.min(...asked.map(severityOf)));
  }

  return {
    clientRequest({ method }) {
      if (method === "logging/setLevel") threshold = undefined;
    },

    answer(answer) {
      const { request, body, frame, revision } = answer;
      lastAnswered = request;
      if (request.method === "logging/setLevel" && body.result !== undefined) {
        const isLatest = !conversation.open.values().some(({ method }) => method === request.method);
        if (isLatest) threshold = { severity: severityOf(request.params.level), seq: frame.seq };
      }
      if (revision !== STATELESS || !WORK_METHODS.has(request.method) || levelAskedBy(request) !== undefined) return;
      if (declares(conversation.capabilities(revision) ?? {}, "logging")) judge.rule("logging/only-on-request", answer);
    },

    notification(message) {
      if (message.method !== "notifications/message") return;
      const capabilities = conversation.capabilities(message.revision);
      if (capabilities) {
        const fault = 'The server sent a log message, but does not declare "logging".';
        judge.rule("logging/capability", message, !declares(capabilities, "logging") && fault);
      }
      if (message.revision === STATELESS) judgeStateless(message);
      else if (threshold && conversation.isSurelyAfter(threshold.seq, message)) judgeLevel(message, threshold.severity);
    },
  };
}
