import { setTimeout as sleep } from "node:timers/promises";
import { stringifyJson } from "../../base/json/codec.js";
import { type JsonObject, textAt } from "../../base/json/value.js";
import type { Finding } from "../../base/report/finding.js";
import { isProblem, Problem } from "../../base/report/problem.js";
import { httpStatusOf } from "../../services/client/answers.js";
import { connect, DEFAULT_TIMEOUT_MS } from "../../services/client/connect.js";
import type { Connection } from "../../services/client/connection.js";
import { type Uncaught, uncaughtDuring } from "../../services/client/exceptions/uncaught.js";
import { declares } from "../../wire/protocol/methods.js";
import { environmentOf, isHttpTarget, type Target } from "../../wire/target/target.js";
import { readFrame } from "../../wire/trace/events.js";
import { stopServer } from "../../wire/transport/started/holds.js";
import { type Played, Player, succeeded } from "../suite/chains/player.js";
import type { Step } from "../suite/chains/step.js";
import type { Given } from "../suite/chains/survey.js";
import type { Case } from "./cases.js";
import { DEFAULTS, type FuzzOptions } from "./options.js";

/** The outcome of one call, or of the wait after it. */
export interface Observation {
  call: Case;
  /** The arguments with their links filled in. Absent if the calls before it did not supply them. */
  sent?: JsonObject;
  /** It was observed after the answer. */
  isLate?: boolean;
  result?: JsonObject;
  failure?: Problem;
  uncaught?: Uncaught;
  /** What the wire rules found meanwhile. */
  findings: Finding[];
  durationMs: number;
  /** Progress was still being reported late in the wait. */
  isProgressing?: boolean;
  connection: Connection;
  mark: number;
}

const LINGER_MS = 100;
const MOST_HISTORY = 1000;
const MOST_FINDINGS_PER_CALL = 100;
// The server's startup time shows how slow the machine currently is.
const PATIENCE_IN_STARTS = 3;

/** The server under test. It is started again whenever it has died, or may still be busy with a call. */
export class FuzzedServer {
  /** The latest calls since the server started. */
  history: Case[] = [];
  tools: JsonObject[] = [];
  /** The calls of the setup, since the server started. */
  given: Given[] = [];
  player = new Player();
  starts = 0;
  /** Set if the server did not come back. */
  lost: Problem | undefined;
  #connection: Connection | undefined;
  #findings: Finding[] = [];
  /** Varied preparations that failed since the server started. They are not made again. */
  readonly #deadEnds = new Set<string>();
  /** Tools that are varied no more, since that has cost a restart. */
  readonly #fragile = new Set<string>();
  #isStuck = false;
  #startMs = 0;

  constructor(
    private readonly target: Target,
    private readonly options: FuzzOptions,
  ) {}

  get timeoutMs(): number {
    return this.options.timeoutMs ?? DEFAULTS.timeoutMs;
  }

  /** How long a call may go unanswered before it counts as a hang. */
  get hangTimeoutMs(): number {
    const { maxTimeMs = 10 * this.timeoutMs } = this.options;
    return Math.max(maxTimeMs, this.timeoutMs, Math.round(PATIENCE_IN_STARTS * this.#startMs));
  }

  async start(): Promise<Connection> {
    await this.close();
    if (this.starts > 0) await stopServer(this.target);
    const startedAt = performance.now();
    const { logLevel } = this.options;
    // The short timeout is for generated calls alone.
    const timeoutMs = Math.max(DEFAULT_TIMEOUT_MS, this.timeoutMs);
    const connection = await connect(withPlainTracebacks(this.target), {
      ...this.options,
      timeoutMs,
      maxTimeMs: undefined,
    });
    this.#connection = connection;
    if (logLevel && declares(connection.info.serverCapabilities, "logging")) await connection.setLogLevel(logLevel);
    // The wire rules learn each outputSchema from the list.
    connection.require("tools/list");
    this.tools = await connection.listTools();
    this.given = (await this.options.prepared?.setUp(connection)) ?? [];
    this.#deadEnds.clear();
    await connection.judged();
    connection.onFinding((found) => this.#findings.length < MOST_FINDINGS_PER_CALL && this.#findings.push(found));
    [this.history, this.#findings, this.#isStuck] = [[], [], false];
    this.#startMs = performance.now() - startedAt;
    this.starts++;
    return connection;
  }

  /** Makes sure that the next call is the first that the server gets. */
  async refresh(): Promise<void> {
    if (this.history.length > 0) await this.#restart();
  }

  async call(call: Case, timeoutMs: number): Promise<Observation> {
    // A server that died unnoticed is not replaced yet, so that this call reports it.
    const connection = this.#connection && !this.#isStuck ? this.#connection : await this.#restart();
    if (this.history.push(call) > MOST_HISTORY) this.history.shift();
    const played: Played = new Map(this.given.map((each) => [each.key, each]));
    const play = (step: Step, waitMs: number): Promise<Observation | undefined> =>
      this.player.play(step, played, (args) => this.#send(call, connection, step.tool, args, waitMs));
    const unreached: Observation = { call, findings: [], durationMs: 0, connection, mark: connection.log.mark };
    const varied = call.before.find(({ isVaried }) => isVaried);
    const variation = varied ? stringifyJson([varied.tool, varied.args]) : "";
    if (varied && (this.#deadEnds.has(variation) || this.#fragile.has(varied.tool))) return unreached;
    for (const step of call.before) {
      const seen = await play(step, this.hangTimeoutMs);
      if (seen && isTurnedAway(seen.failure)) return { ...seen, sent: undefined };
      // The tool that failed gets the same calls in its own turn, which reports what is wrong.
      if (varied && (this.#isStuck || (step === varied && !succeeded(seen)))) {
        this.#deadEnds.add(variation);
        if (this.#isStuck) this.#fragile.add(varied.tool);
        return unreached;
      }
      if (seen && this.#isStuck) return { ...seen, sent: undefined };
    }
    return (await play(call, timeoutMs)) ?? unreached;
  }

  async #send(
    call: Case,
    connection: Connection,
    tool: string,
    args: JsonObject,
    timeoutMs: number,
  ): Promise<Observation> {
    const halfTime = performance.now() + timeoutMs / 2;
    const observed = await this.#observe(call, connection, async (seen) => {
      const onProgress = (): void => {
        seen.isProgressing = performance.now() > halfTime;
      };
      seen.sent = args;
      seen.result = await connection.callTool(tool, args, { timeoutMs, maxTimeMs: timeoutMs, onProgress });
    });
    if (observed.failure?.code === "timeout") observed.isProgressing ||= polledTaskAfter(halfTime, observed);
    observed.uncaught = await uncaughtDuring(observed, args);
    return observed;
  }

  /** Waits for late effects of the last call. Undefined if there is no such call, or no server to ask. */
  async awaitLateFaults(timeoutMs: number): Promise<Observation | undefined> {
    const call = this.history.at(-1);
    const connection = this.#connection;
    if (!call || !connection || this.#isStuck) return undefined;
    return this.#observe(call, connection, async (seen) => {
      seen.isLate = true;
      await sleep(LINGER_MS);
      await connection.ping({ timeoutMs }).catch((error: unknown) => {
        if (!isProblem(error, "rpc-error")) throw error;
      });
    });
  }

  async close(): Promise<void> {
    if (this.#connection) await this.options.prepared?.tearDown(this.#connection);
    await this.#connection?.close();
    this.#connection = undefined;
  }

  async #observe(call: Case, connection: Connection, act: (seen: Observation) => Promise<void>): Promise<Observation> {
    const seen: Observation = { call, findings: [], durationMs: 0, connection, mark: connection.log.mark };
    const startedAt = performance.now();
    try {
      await act(seen);
    } catch (error) {
      if (!isProblem(error) || error.code === "cancelled") throw error;
      seen.failure = error;
      this.#isStuck = connection.ended !== undefined || isProblem(error, "timeout", "closed", "network");
    }
    seen.durationMs = performance.now() - startedAt;
    await connection.judged();
    seen.findings = this.#findings.splice(0);
    return seen;
  }

  async #restart(): Promise<Connection> {
    if (this.lost) throw this.lost;
    try {
      return await this.start();
    } catch (error) {
      if (!isProblem(error) || this.options.signal?.aborted) throw error;
      this.#isStuck = true;
      const message = `The server did not come back: ${error.message}`;
      this.lost = new Problem({ ...error.data, message, unreachable: undefined });
      throw this.lost;
    }
  }
}

/** FastMCP draws a box around the traceback of every refusal, which takes it far longer than the call. */
function withPlainTracebacks(target: Target): Target {
  const name = "FASTMCP_ENABLE_RICH_LOGGING";
  const isOurs = !isHttpTarget(target) && environmentOf(target)[name] === undefined;
  return isOurs ? { ...target, env: { ...target.env, [name]: "false" } } : target;
}

/** Credentials, a rate limit or an outage: more calls would only add to it. */
export function isTurnedAway(failure: Problem | undefined): boolean {
  return [401, 403, 429, 503].includes(httpStatusOf(failure) ?? 0);
}

/** A task is polled again only after it has reported that it is still working. */
function polledTaskAfter(time: number, { connection: { log }, mark }: Observation): boolean {
  return log.since(mark).some((entry) => {
    const value = entry.kind === "frame" && entry.at > time ? readFrame(entry, log.limits.nesting) : null;
    return !(value instanceof Error) && textAt(value, "method") === "tasks/get";
  });
}
