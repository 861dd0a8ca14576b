import { stringifyJson, tryParseJson } from "../../../base/json/codec.js";
import { jsonEqual } from "../../../base/json/equal.js";
import { entriesOf, isNumber, isObject, type Json, type JsonObject, listAt, textAt } from "../../../base/json/value.js";
import { type Finding, Findings, type SourceRequest } from "../../../base/report/finding.js";
import { type ProblemData, problemOf } from "../../../base/report/problem.js";
import { valuesNamed } from "../../../base/schema/arguments/password-fields.js";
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
    const { kind, item, input } = request;
    const preview = previewOf(input, connection.log.redactor);
    this.#row = { id: this.id, kind, item, preview, state: "running", startedAt: Date.now() };
    this.ended = this.#perform(connection);
  }

  get row(): CallRow {
    return this.#row;
  }

  cancel(): void {
    this.#stopping.abort();
  }

  async #perform(connection: Connection): Promise<CallDetails> {
    const { kind, params } = this.request;
    const method = METHODS[kind];
    const [findings, mark, start] = [new Findings(), connection.log.mark, performance.now()];
    const stopFinding = connection.onFinding((finding, sourceRequest) => {
      if ((finding.tool ?? params.name) === params.name && !isAnother(sourceRequest, method, params))
        findings.merge(finding);
    });
    const onProgress = (progress: JsonObject): void => this.#change({ progress: readProgress(progress) });
    const [answer] = await Promise.allSettled([
      connection.request(method, params, { signal: this.#stopping.signal, onProgress }),
    ]);
    const durationMs = performance.now() - start;
    const outcome =
      answer.status === "fulfilled" ? { result: answer.value } : await failureOf(answer.reason, connection, mark);
    await connection.caughtUp();
    stopFinding();
    const details = { ...this.request, ...outcome, method, findings: findings.list() };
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
  const [error, problem] = [rpcErrorOf(thrown), problemOf(thrown)];
  if (problem.code === "cancelled") return { problem };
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

const LONGEST_TEXT = 1_000_000;
const MOST_VALUES = 100;

/** What a call offers to the parameter store: its valid input, and the plain values at the top of its result's objects. */
export function parametersOf({ input, result, violations, marked }: CallDetails): JsonObject {
  const texts = [...listAt(result, "content"), ...listAt(result, "contents")].map(
    (block) => textAt(block, "text") ?? "",
  );
  const objects = texts.filter((text) => text.length <= LONGEST_TEXT && /^\s*\{/.test(text)).map(tryParseJson);
  const returned = [...objects, result?.structuredContent].filter(isObject).flatMap(entriesOf);
  const plain = returned.filter(([, value]) => !Array.isArray(value) && !isObject(value)).slice(0, MOST_VALUES);
  const sent = isObject(input) ? entriesOf(input) : [];
  const valid = sent.filter(([name]) => !violations.some(({ steps }) => steps[0] === name));
  const isFit = ([name, value]: [string, Json]): boolean =>
    !isEmpty(value) && valuesNamed({ [name]: value }, marked).length === 0;
  return Object.fromEntries([...valid, ...plain].filter(isFit));
}

function isEmpty(value: Json): boolean {
  return value === null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);
}
