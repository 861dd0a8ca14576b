import { stringifyJson } from "../../../base/json/codec.js";
import { jsonEqual } from "../../../base/json/equal.js";
import { isNumber, type Json, type JsonObject, listAt, textAt } from "../../../base/json/value.js";
import { type Finding, Findings, type SourceRequest } from "../../../base/report/finding.js";
import { type ProblemData, problemOf } from "../../../base/report/problem.js";
import type { Violation } from "../../../base/schema/model/violation.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import { truncate } from "../../../base/text/escape.js";
import { rpcErrorOf } from "../../../services/client/answers.js";
import type { Connection } from "../../../services/client/connection.js";
import { URL_ELICITATION_REQUIRED } from "../../../wire/protocol/messages.js";

const METHODS = { tools: "tools/call", resources: "resources/read", prompts: "prompts/get" } as const;
export type CallKind = keyof typeof METHODS;

/** What the user asked for. */
export interface CallRequest {
  kind: CallKind;
  /** The list's entry that it was made from: a name, a URI or a URI template. */
  item: string;
  /** What the form held: the arguments, or a template's variables. */
  input?: Json;
  params: JsonObject;
  /** How `input` breaks its schema. */
  violations: Violation[];
  /** The names that the schema marks as passwords. */
  marked: string[];
  /** In place of the connection's. */
  timeoutMs?: number;
}

/** `faulty`: a result came, and broke a rule of the specification. */
export type CallState = "running" | "done" | "faulty" | "tool-error" | "error" | "failed" | "cancelled";

interface Progress {
  progress?: number;
  total?: number;
  message?: string;
}

/** A call as the history lists it. */
export interface CallRow extends Pick<CallRequest, "kind" | "item"> {
  id: number;
  /** The resource that it read. */
  uri?: string;
  preview: string;
  state: CallState;
  startedAt: number;
  durationMs?: number;
  progress?: Progress;
}

interface Outcome {
  result?: JsonObject;
  /** The JSON-RPC error, if that is what `problem` is about. */
  error?: JsonObject;
  problem?: ProblemData;
  /** Pages that the server wants visited before the call is made again. */
  visits?: { url: string; message?: string }[];
  findings: Finding[];
}

export type CallDetails = CallRequest & Outcome & { method: string };

const PREVIEW_LENGTH = 200;
let lastId = 0;

/** One call from a form. It belongs to no tab, so it survives a reload. */
export class StoredCall {
  readonly id = ++lastId;
  readonly ended: Promise<CallDetails>;
  /** About how many characters it holds. */
  size = 0;
  readonly #stopping = new AbortController();
  #row: CallRow;

  constructor(
    readonly request: CallRequest,
    connection: Connection,
    private readonly onChange: () => void,
  ) {
    const { kind, item, input, params } = request;
    const uri = textAt(params, "uri");
    const preview = previewOf(input, connection.log.redactor);
    this.#row = { id: this.id, kind, item, uri, preview, state: "running", startedAt: Date.now() };
    this.ended = this.#perform(connection);
  }

  get row(): CallRow {
    return this.#row;
  }

  cancel(): void {
    this.#stopping.abort();
  }

  async #perform(connection: Connection): Promise<CallDetails> {
    const { kind, params, timeoutMs } = this.request;
    const method = METHODS[kind];
    const [findings, mark, start] = [new Findings(), connection.log.mark, performance.now()];
    const stopFinding = connection.onFinding((finding, sourceRequest) => {
      if ((finding.tool ?? params.name) === params.name && !isAnother(sourceRequest, method, params))
        findings.merge(finding);
    });
    const onProgress = (progress: JsonObject): void => this.#change({ progress: readProgress(progress) });
    const [answer] = await Promise.allSettled([
      connection.request(method, params, { signal: this.#stopping.signal, onProgress, timeoutMs }),
    ]);
    const durationMs = performance.now() - start;
    const outcome =
      answer.status === "fulfilled" ? { result: answer.value } : await failureOf(answer.reason, connection, mark);
    await connection.caughtUp();
    stopFinding();
    // What an SDK does in every server says nothing about a call that worked. The Server view lists it.
    const own = findings.list().filter(({ inherited }) => !inherited || answer.status === "rejected");
    const details = { ...this.request, ...outcome, method, findings: own };
    this.size = stringifyJson(details).length;
    this.#change({ state: stateOf(details), durationMs });
    return details;
  }

  #change(change: Partial<CallRow>): void {
    this.#row = { ...this.#row, ...change };
    this.onChange();
  }
}

/** Whether that request certainly belongs to another call. Any running call may have a task or cause stray output. */
function isAnother(sourceRequest: SourceRequest | undefined, method: string, params: JsonObject): boolean {
  if (!sourceRequest || sourceRequest.method.startsWith("tasks/")) return false;
  return (
    sourceRequest.method !== method ||
    Object.keys(params).some((key) => !jsonEqual(sourceRequest.params[key], params[key]))
  );
}

/** Masked before it is cut, since half a secret would not be recognised. */
function previewOf(input: Json | undefined, redactor: Redactor): string {
  const text = input === undefined ? "{}" : stringifyJson(redactor.json(input));
  return text === "{}" ? "" : truncate(text, PREVIEW_LENGTH);
}

async function failureOf(thrown: unknown, connection: Connection, mark: number): Promise<Omit<Outcome, "findings">> {
  const [error, problem] = [rpcErrorOf(thrown), { ...problemOf(thrown) }];
  if (problem.code === "cancelled") return { problem };
  if (problem.code === "timeout") problem.help = "If it needs longer, raise the Timeout field beside the button.";
  const asked = error?.code === URL_ELICITATION_REQUIRED ? listAt(error, "data", "elicitations") : [];
  const visits = asked.map((each) => ({ url: textAt(each, "url") ?? "", message: textAt(each, "message") }));
  return { error, visits, problem: await connection.withStderr(problem, mark) };
}

function stateOf({ result, error, problem, findings }: Outcome): CallState {
  if (result?.isError === true) return "tool-error";
  if (result) return findings.some(({ level }) => level === "error") ? "faulty" : "done";
  if (problem?.code === "cancelled") return "cancelled";
  return error ? "error" : "failed";
}

function readProgress(params: JsonObject): Progress {
  const [progress, total] = [params.progress, params.total].map((value) =>
    isNumber(value) ? Number(value) : undefined,
  );
  return { progress, total, message: textAt(params, "message") };
}
