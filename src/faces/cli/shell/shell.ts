import type { JsonObject } from "../../../base/json/value.js";
import { type Finding, failsStrict } from "../../../base/report/finding.js";
import { isProblem, Problem } from "../../../base/report/problem.js";
import { passwordFields } from "../../../base/schema/arguments/password-fields.js";
import { untilAborted } from "../../../base/util/until-aborted.js";
import type { Invocation } from "../../../engines/explore/invoke.js";
import type { Reuse } from "../../../engines/recording/calls.js";
import { SessionRecord } from "../../../engines/recording/suite/session.js";
import type { ConnectOptions } from "../../../services/client/connect.js";
import type { Connection } from "../../../services/client/connection.js";
import { closeCheckingForCrash } from "../../../services/client/crash.js";
import type { Target } from "../../../wire/target/target.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import { type Engine, perform, showResult } from "../commands/invoke.js";
import type { Context } from "../context.js";
import { type ExploreFlags, openConnection, showLogs } from "../with-connection.js";
import type { Input } from "./input.js";
import { Questions } from "./questions.js";
import { Variables } from "./variables.js";
import type { Scope } from "./words.js";

export type ShellContext = Context<ExploreFlags & { bail?: boolean }>;

/** One line of the shell, while it runs. */
export interface Turn {
  /** Its number, from 1. */
  line: number;
  /** After the command, as they were typed. */
  words: string[];
  scope: Scope;
  /** The values of earlier results that `scope` has given out. */
  reuses: Reuse[];
  signal: AbortSignal;
}

/** What lasts from one line to the next: the connection, the variables and the record of the requests. */
export class Shell {
  readonly variables = new Variables();
  readonly questions: Questions;
  /** One for each start of the server. */
  readonly records: SessionRecord[] = [];
  /** The parameters that a tool has marked as secret. */
  readonly secretParameters = new Set<string>();
  /** Whether a finding has failed under `--strict`. */
  hasFailedStrict = false;
  readonly #options: ConnectOptions;
  readonly #shown = new Set<string>();
  #connection: Connection | undefined;

  constructor(
    readonly context: ShellContext,
    readonly target: Target,
    options: ConnectOptions,
    input: Input,
    private readonly sieve: (findings: Finding[]) => Finding[],
  ) {
    const { elicitation, ...fixtures } = options.fixtures ?? {};
    this.questions = new Questions(context, input, elicitation);
    this.#options = { ...options, fixtures, responders: { elicitation: this.questions.respond } };
  }

  /** The connection, unless it has ended. */
  get current(): Connection | undefined {
    return this.#connection?.ended ? undefined : this.#connection;
  }

  /** Connects again, and says so, if the connection has ended. */
  async connected(signal: AbortSignal): Promise<Connection> {
    if (this.current) return this.current;
    const { output, messages } = this.context;
    const connection = await this.start(signal);
    output.warn(`${messages.shell.hadEnded} ${messages.shell.restarted}`, "note");
    return connection;
  }

  async start(signal: AbortSignal): Promise<Connection> {
    await this.#connection?.close();
    this.#shown.clear();
    this.#connection = undefined;
    const record = new SessionRecord();
    const follow = (log: TrafficLog): void => {
      this.#options.trace?.follow(log);
      record.follow(log);
    };
    this.#connection = await openConnection(this.context, this.target, { ...this.#options, signal, trace: { follow } });
    this.#connection.ignoreSignal();
    record.client = { capabilities: this.#connection.info.clientCapabilities, meta: this.#options.meta };
    this.records.push(record);
    await showLogs(this.#connection, this.context);
    return this.#connection;
  }

  /** Sends a request and shows its result, which becomes `$last`. Returns whether it succeeded. */
  async request(method: string, engine: Engine, invocation: Invocation, turn: Turn): Promise<boolean> {
    const { line, reuses, signal } = turn;
    const connection = await this.connected(signal);
    const { mark } = connection.log;
    this.records.at(-1)?.begin({ line, method, reuses });
    let result: JsonObject | undefined;
    try {
      const answer = await cancellable(signal, perform(engine, connection, { ...invocation, signal }, this.context));
      result = answer.result;
      showResult(answer, this.context, { isOneLine: true });
    } catch (error) {
      if (!isProblem(error) || error.code === "usage") throw error;
      this.variables.setLast(line);
      throw new Problem(await connection.withStderr(error.data, mark));
    } finally {
      this.records.at(-1)?.end();
    }
    this.variables.setLast(line, result);
    const unused = this.questions.prepared.length;
    if (unused > 0) this.context.output.warn(this.context.messages.shell.answerUnused(unused), "note");
    return result.isError !== true;
  }

  /** Call it before a line with this tool's arguments may be stored. */
  async learnParameters(tool: string, signal: AbortSignal): Promise<void> {
    const connection = await this.connected(signal);
    const definition = await cancellable(signal, connection.findTool(tool));
    for (const name of passwordFields(definition?.inputSchema ?? null)) this.secretParameters.add(name);
  }

  async showNewFindings(): Promise<void> {
    await this.#connection?.caughtUp();
    this.#show(this.#connection?.findings ?? []);
  }

  /** A server that has died since its last answer is a finding. */
  async close({ checksForCrash }: { checksForCrash: boolean }): Promise<void> {
    const connection = this.#connection;
    if (connection && checksForCrash) this.#show(await closeCheckingForCrash(connection, this.target, this.#options));
    else await connection?.close();
  }

  #show(findings: Finding[]): void {
    const keyOf = ({ rule, message }: Finding): string => `${rule} ${message}`;
    const fresh = this.sieve(findings).filter((finding) => !this.#shown.has(keyOf(finding)));
    for (const finding of fresh) this.#shown.add(keyOf(finding));
    this.context.output.findings(fresh);
    if (this.context.flags.strict && failsStrict(fresh)) this.hasFailedStrict = true;
  }
}

/** A list is fetched for whoever needs it next too, so it takes no signal. We only stop waiting for it. */
export function cancellable<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return untilAborted(work, signal, () => new Problem({ code: "cancelled", message: "The request was cancelled." }));
}
