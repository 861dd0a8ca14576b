import type { Coverage } from "../../../base/report/coverage.js";
import { type Finding, mergeFindings } from "../../../base/report/finding.js";
import { isProblem } from "../../../base/report/problem.js";
import { connect } from "../../../services/client/connect.js";
import type { Connection } from "../../../services/client/connection.js";
import { closeCheckingForCrash } from "../../../services/client/crash.js";
import { declares } from "../../../wire/protocol/methods.js";
import type { Target } from "../../../wire/target/target.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import { hasKind, isAboutAccess, isAnswered, type Unconnected } from "../assertions/access.js";
import type { Test } from "../model.js";
import { CoverageCounter } from "./coverage.js";
import type { RunOptions } from "./options.js";
import type { Job } from "./plan.js";

/** One role's connection, and what has happened on it. */
export interface Session {
  role: string | undefined;
  connection: Connection;
  target: Target;
  coverage: CoverageCounter;
  /** The test at which the connection ended. */
  lostAt?: string;
  /** A test already failed on, or expected, the loss of the server, so no finding is needed. */
  hasMetLoss?: boolean;
}

/** The connections of one job: one for each role, made when a test first needs it. */
export class Sessions {
  readonly opened: Session[] = [];
  readonly #byRole = new Map<string | undefined, Promise<Session | Unconnected>>();

  constructor(
    private readonly job: Job,
    private readonly options: RunOptions,
    private readonly onFirst: (connection: Connection) => void,
  ) {}

  ofRole(role: string | undefined, signal = this.options.signal): Promise<Session | Unconnected> {
    const known = this.#byRole.get(role) ?? this.#open(role, signal);
    this.#byRole.set(role, known);
    return known;
  }

  /** An earlier test may have granted or revoked a role's access, so a refusal is always asked for anew. */
  async ofTest(test: Test, isTeardown: boolean): Promise<Session | Unconnected> {
    const signal = isTeardown ? new AbortController().signal : this.options.signal;
    if (hasKind(test, "connectionRefused")) return this.#open(test.role, signal);
    const session = await this.ofRole(test.role, signal);
    if ("failure" in session && (isAboutAccess(test) ? isAnswered(session) : signal?.aborted))
      this.#byRole.delete(test.role);
    return session;
  }

  /** A role that may not list what the server has takes nothing from the coverage of those that may. */
  async measure(): Promise<Coverage[]> {
    const all: Coverage[] = [];
    for (const { coverage, connection, target } of this.opened) all.push(await coverage.measure(connection, target));
    const isListed = ({ identity }: Coverage): boolean =>
      all.some((other) => !other.incomplete && other.identity?.launch === identity?.launch);
    return all.map((each) => (each.incomplete && isListed(each) ? { ...each, incomplete: undefined } : each));
  }

  /** Closes all connections, and returns what was found on them. */
  async finish(): Promise<Finding[]> {
    const findings: Finding[] = [];
    for (const { connection, target, hasMetLoss } of this.opened) {
      if (hasMetLoss) await connection.close();
      findings.push(
        ...(hasMetLoss ? connection.findings : await closeCheckingForCrash(connection, target, this.job.connect)),
      );
    }
    return this.opened.length > 1 ? mergeFindings(findings) : findings;
  }

  async close(): Promise<void> {
    await Promise.all(this.opened.map(({ connection }) => connection.close()));
  }

  async #open(role: string | undefined, signal: AbortSignal | undefined): Promise<Session | Unconnected> {
    const { job, options } = this;
    const target = job.targets.get(role) as Target;
    let log: TrafficLog | undefined;
    const follow = (opened: TrafficLog): void => {
      log = opened;
      job.connect.trace?.follow(opened);
    };
    let connection: Connection | undefined;
    try {
      options.onConnecting?.();
      connection = await connect(target, { ...job.connect, signal, trace: { follow } });
      options.onConnected?.(connection);
      const { logLevel } = job.suite.client;
      if (logLevel && declares(connection.info.serverCapabilities, "logging")) await connection.setLogLevel(logLevel);
      await job.suite.onConnected?.(connection);
    } catch (error) {
      await connection?.close();
      if (!isProblem(error)) throw error;
      return { failure: error, log };
    }
    const session = { role, connection, target, coverage: new CoverageCounter() };
    if (this.opened.push(session) === 1) this.onFirst(connection);
    return session;
  }
}
