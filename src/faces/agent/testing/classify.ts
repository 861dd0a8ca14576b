import { tryParseJson } from "../../../base/json/codec.js";
import { isObject, type Json, textAt, valueAt } from "../../../base/json/value.js";
import type { ProblemCode } from "../../../base/report/problem.js";
import { isFailure, type TestResult } from "../../../base/report/report.js";
import { TO_FILL } from "../../../engines/suite/generate/sample-arguments.js";
import type { Connection } from "../../../services/client/connection.js";
import { ERROR_CODES } from "../../../wire/protocol/messages.js";
import type { ListName } from "../../../wire/protocol/methods.js";
import type { CauseType, RunTest } from "./run-result.js";

const BROKEN_EXCHANGE: readonly string[] = [
  "spawn",
  "network",
  "http",
  "handshake",
  "timeout",
  "closed",
  "session-expired",
  "bad-response",
  "limit",
] satisfies ProblemCode[];
const REFUSED_ACCESS: unknown[] = [401, 403];
// Whole words, since "Unexpected token" is not about a credential, nor "the 401st line" about a status.
const WORDINGS: [CauseType, RegExp][] = [
  ["auth", /\b(?:40[13]|unauthori[sz]ed|forbidden|authentication|api key|(?:invalid|expired|missing) token)\b/i],
  ["placeholder", /\b(?:TODO(?:_\w+)?|[Pp]laceholder)\b/],
  ["discovery", /\b(?:method not found|not supported|capability)\b/i],
  ["protocol", /\b(?:timeout|timed out|connection|econnrefused|parse error)\b/i],
];

/** Whether the server is known not to list what a request names. */
export type IsUnlisted = (method: string, name: string) => boolean;

/** Classifies by error codes and the values sent. Message text is used only if the result has neither. */
export function classify(test: RunTest, isUnlisted: IsUnlisted = () => false): CauseType {
  const hasOnlyText = !test.problem && !test.frames && test.rawResult === undefined;
  const worded = hasOnlyText && WORDINGS.find(([, wording]) => wording.test(test.error ?? ""));
  if (worded) return worded[0];
  const code = test.problem?.code ?? "";
  const { request, error } = lastExchange(test);
  const result = test.rawResult as Json | undefined;
  const toolError = valueAt(result, "isError") === true ? valueAt(result, "structuredContent") : undefined;
  const details = [error, valueAt(error, "data"), toolError, valueAt(toolError, "error")];
  const statuses = details.flatMap((detail) => ["code", "status", "statusCode"].map((key) => valueAt(detail, key)));

  if (code === "auth" || statuses.some((status) => REFUSED_ACCESS.includes(status))) return "auth";
  if (holdsPlaceholder(valueAt(request, "params"))) return "placeholder";
  if (code === "capability" || valueAt(error, "code") === ERROR_CODES.methodNotFound) return "discovery";
  const refused = refusedRequest(test);
  if (refused && isUnlisted(refused.method, refused.name)) return "discovery";
  if (BROKEN_EXCHANGE.includes(code)) return "protocol";
  return test.status === "failed" && test.assertionResults.some(({ passed }) => !passed) ? "assertion" : "unknown";
}

/** What the test asked for by name, if the server answered with an error of either kind. */
function refusedRequest(test: RunTest): { method: string; name: string } | undefined {
  const { request, error } = lastExchange(test);
  const [method = "", name] = [textAt(request, "method"), textAt(request, "params", "name")];
  const isToolError = valueAt(test.rawResult as Json | undefined, "isError") === true;
  const wasRefused = error !== undefined || isToolError || test.problem?.code === "rpc-error";
  return wasRefused && name !== undefined ? { method, name } : undefined;
}

/** The test's own request, and the error that answered it. Lists that were fetched around a call do not count. */
function lastExchange({ frames = [] }: RunTest): { request?: Json; error?: Json } {
  const from = (side: string): Json[] =>
    frames.flatMap((frame) => (frame.from === side ? [tryParseJson(frame.text) ?? null] : []));
  const requests = from("client").filter(
    (message) => textAt(message, "method") && valueAt(message, "id") !== undefined,
  );
  const request = requests.findLast((message) => !textAt(message, "method")?.endsWith("/list")) ?? requests.at(-1);
  const answer = from("server").find(
    (message) => !textAt(message, "method") && valueAt(message, "id") === valueAt(request, "id"),
  );
  return { request, error: valueAt(answer, "error") };
}

function holdsPlaceholder(value: Json | undefined): boolean {
  if (typeof value === "string") return value === TO_FILL || value.startsWith(`${TO_FILL}_`);
  return (Array.isArray(value) || isObject(value)) && Object.values(value).some(holdsPlaceholder);
}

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
