import { stringifyJson } from "../../base/json/codec.js";
import { type JsonObject, objectAt, textAt } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import {
  type Finding,
  type FindingDetails,
  Findings,
  identityOf,
  mergeFindings,
  type Rule,
} from "../../base/report/finding.js";
import { isProblem, Problem, type ProblemData } from "../../base/report/problem.js";
import { META } from "../../wire/protocol/messages.js";
import { declares } from "../../wire/protocol/methods.js";
import { type Revision, STATELESS } from "../../wire/protocol/revisions.js";
import { type RuleId, ruleFor } from "../../wire/protocol/rules/index.js";
import { withInheritance } from "../../wire/protocol/rules/inherited.js";
import type { TransportName } from "../../wire/target/target.js";
import { isBusyStatus } from "../../wire/transport/http-problem.js";
import { skip, unexpected } from "./expect.js";
import type { Answer } from "./link/answer.js";
import { barrier, unlessIgnored } from "./link/barrier.js";
import { confirm, type Opened } from "./link/opening.js";
import { FEATURES, ordinaryMethod, type ProbeClient, type RequestOverrides } from "./link/probe-client.js";
import type { Settings } from "./link/settings.js";
import type { FoundRevision, RevisionFinder } from "./revision-finder.js";

export interface AskOptions extends RequestOverrides {
  /** The request is faulty on purpose, so an HTTP error with no response is an answer like any other. */
  isFaulty?: boolean;
  /** It does no work, so on a shared stream it counts as ignored once later requests have been answered. */
  isInstant?: boolean;
  /** It is going to be cancelled. */
  mayGoUnanswered?: boolean;
}

export { FEATURES };
export type Feature = (typeof FEATURES)[number];

// Each unanswered request costs a whole timeout.
const MOST_SILENCES = 4;
const PATIENCE_MS = 2000;
const ONLY_AT_FIRST = { label: "seen", text: "only on the first connection, so another run may not show it" };
const SUPERSEDED = "Only clients of a superseded revision are affected, so it is a warning.";

/** The server in one revision, as probes see it. If it dies or hangs, the next request starts a new one. */
export class ServerUnderTest {
  readonly revision: Revision;
  readonly settings: Settings;
  /** The answer to `initialize` or `server/discover`. */
  readonly opening: Answer;
  /** What the server declares, or what it turned out to serve if it declared nothing readable. */
  capabilities: JsonObject;
  /** The outcome of `notifications/initialized`. */
  confirmation: Answer | undefined;
  /** Why no more requests can be sent. */
  obstacle: Problem | undefined;
  /** Why a list was not read to its end. The check goes on, but cannot pass. */
  unreadList: ProblemData | undefined;
  /** The latest request of a probe, to blame if the server is then gone. */
  latest: Answer | undefined;
  /** What probes share is kept under this key, so a new one makes them ask again. */
  epoch = {};
  /** How many findings the probes have made. */
  reported = 0;
  readonly #fatal = new Set<string>();
  readonly #serving = new WeakSet<ProbeClient>();
  readonly #findings = new Findings();
  readonly #open = new Set<ProbeClient>();
  /** What the wire rules saw on each connection. It outlasts the connection, whose traffic may be large. */
  readonly #watched = new Map<Findings, ReadonlySet<RuleId>>();
  readonly #ofFirstStart: Finding[];
  #client: ProbeClient | undefined;
  #silences = 0;

  constructor(
    private readonly found: FoundRevision,
    readonly finder: RevisionFinder,
  ) {
    this.revision = found.revision;
    this.settings = finder.settings;
    this.opening = found.opened.answer;
    this.capabilities = objectAt(this.opening.result, "capabilities") ?? {};
    this.#keep(found.opened.client);
    this.#ofFirstStart = finder.ofFirstStart.splice(0);
  }

  get isStateless(): boolean {
    return this.revision === STATELESS;
  }

  get transport(): TransportName {
    return this.found.opened.client.peer.transport.name;
  }

  get serverInfo(): JsonObject | undefined {
    return objectAt(this.opening.result, "_meta", META.serverInfo) ?? objectAt(this.opening.result, "serverInfo");
  }

  get ordinaryMethod(): string {
    return ordinaryMethod(this.capabilities, this.revision);
  }

  /** The answer to the ordinary request on a connection that had seen nothing else, if it was opened that way. */
  get undiscovered(): Answer | undefined {
    return this.found.opened.undiscovered;
  }

  declares(...path: string[]): boolean {
    return declares(this.capabilities, ...path);
  }

  requires(capability: string): void {
    if (!this.declares(capability)) skip(`The server does not declare ${capability}.`);
  }

  report(rule: RuleId, details: FindingDetails, level?: "note"): void {
    this.reported++;
    if (details.isFatal) this.#fatal.add(details.message);
    this.#findings.add({ ...this.ruleOf(rule, details), ...(level && { level, inherited: undefined }) }, details);
  }

  ruleOf(rule: RuleId, details: FindingDetails): Rule {
    return withInheritance(ruleFor(rule, this.revision), details, this.transport);
  }

  /** Goes on with a fresh connection. False if none is in use, or the server takes no other. */
  async renew(): Promise<boolean> {
    if (!this.#client || this.obstacle) return false;
    // Over HTTP the old session stays, in case it is the only one that the server has.
    if (this.transport === "stdio") await this.hangUp();
    const opened = await this.found.reopen();
    if (!opened.answer.result) return opened.client.close().then(() => false);
    await this.adopt(opened);
    return (await this.stillAnswers()) === true;
  }

  /** Completes an opening, and makes it the current connection. */
  async adopt({ client }: Opened): Promise<void> {
    this.#keep(client);
    this.#client = client;
    if (!this.isStateless) this.confirmation = await confirm(client);
  }

  /** The current connection, reopened if the last one was dropped. */
  async client(): Promise<ProbeClient> {
    this.settings.signal?.throwIfAborted();
    if (this.obstacle) throw this.obstacle;
    if (this.#client) return this.#client;
    const opened = await this.found.reopen();
    const { answer, client } = opened;
    if (answer.response || !this.opening.response) return this.adopt(opened).then(() => client);
    await client.close();
    this.obstacle = new Problem({
      code: "closed",
      message: `The server could not be reached again: ${answer.what} ${answer.outcome}.`,
      evidence: answer.evidence,
    });
    throw this.obstacle;
  }

  /** Any well-formed request that goes unanswered is a finding, whichever probe sent it. */
  async ask(method: string, params?: JsonObject, options: AskOptions = {}): Promise<Answer> {
    const client = await this.client();
    const name = textAt(params, "name") ?? textAt(params, "uri");
    const plain = name === undefined ? method : `${method} "${client.peer.log.excerpt(name, 100)}"`;
    const overrides = { what: plain, ...options };
    const key = `${this.isStateless} ${plain} ${textAt(params, "cursor")}`;
    if (this.finder.hung.has(key)) skip(`${plain} has timed out before.`);
    const answer = options.isInstant
      ? await unlessIgnored(client, PATIENCE_MS, (signal) => client.request(method, params, { ...overrides, signal }))
      : await client.request(method, params, overrides);
    this.settings.signal?.throwIfAborted();
    this.latest = answer;
    const { status = 0, problem } = answer;
    if (problem?.code === "limit") throw problem;
    if (isBusyStatus(status)) {
      const message = `The server or its gateway is busy, and answered with HTTP ${status}.`;
      throw problem ?? new Problem({ code: "http", message, help: "Try again later.", evidence: answer.evidence });
    }
    if (options.mayGoUnanswered || (options.isFaulty && status >= 400)) return answer;
    if (status === 401 || status === 403) skip(`These credentials do not permit ${method}: HTTP ${status}.`);
    if (!problem) return answer;
    if (problem.code === "session-expired") {
      await this.hangUp();
      throw problem;
    }
    this.report("jsonrpc/request-answered", unexpected(answer, "a response"));
    if (isProblem(problem, "timeout")) {
      // An unusual request may hang where the ordinary one would not.
      if (options.what === undefined) this.finder.hung.add(key);
      this.#countSilence(answer);
    }
    await this.stillAnswers();
    return answer;
  }

  /** Pings the server. If it is gone, drops the connection and returns the unanswered request. */
  async stillAnswers(): Promise<true | Answer> {
    const client = this.#client;
    if (!client) return true;
    const answer = await barrier(client);
    this.settings.signal?.throwIfAborted();
    if (answer.result) this.#serving.add(client);
    // A probe has changed the process, which later ones must not be blamed for.
    else if (answer.error && this.transport === "stdio" && this.#serving.has(client)) await this.hangUp();
    if (answer.response || answer.status === 429) return true;
    if (isProblem(answer.problem, "timeout")) this.#countSilence(answer);
    await this.hangUp();
    return answer;
  }

  /** The answer to `initialize` for that version, in a separate process or session. */
  async initializeAnswer(version: string): Promise<Answer> {
    const known = this.finder.initializeAnswers.get(version);
    if (known) return known;
    if (this.finder.isSparing) skip("It would take another start of the server, which only a full check makes.");
    if (this.transport === "stdio") await this.hangUp();
    const { client, answer } = await this.finder.sendInitialize(version);
    await client.close();
    return answer;
  }

  async hangUp(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    await client?.close();
    if (client) this.#open.delete(client);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open].map((client) => client.close()));
  }

  /**
   * The findings of both probes and wire rules. Complete after `close`. An error that only a superseded revision shows is
   * a warning, unless the server died or left a request unanswered.
   */
  get findings(): Finding[] {
    const all = mergeFindings([...this.#watched.keys(), this.#findings].flatMap((findings) => findings.list()));
    const seen = new Set(all.map(({ rule }) => rule));
    for (const finding of this.#ofFirstStart.filter(({ rule }) => !seen.has(rule))) {
      const { url } = ruleFor(finding.rule as RuleId, this.revision);
      all.push({ ...finding, url, evidence: [...(finding.evidence ?? []), ONLY_AT_FIRST] });
    }
    const { leadErrors } = this.finder;
    return all.map((finding) => {
      if (finding.level !== "error") return finding;
      const identity = stringifyJson(identityOf(finding));
      if (this.found.isLead) leadErrors.add(identity);
      const isHarm = finding.rule === "jsonrpc/request-answered" || this.#fatal.has(finding.message);
      if (isHarm || leadErrors.has(identity)) return finding;
      return { ...finding, level: "warning", help: `${finding.help} ${SUPERSEDED}` };
    });
  }

  get exercised(): Set<RuleId> {
    return new Set([...this.#watched.values()].flatMap((rules) => [...rules]));
  }

  #keep(client: ProbeClient): void {
    this.#open.add(client);
    this.#watched.set(client.peer.findings, client.peer.watcher.exercised);
  }

  #countSilence({ evidence }: Answer): void {
    if (++this.#silences < MOST_SILENCES) return;
    const message = `The check was cut short after ${MOST_SILENCES} requests had timed out.`;
    this.obstacle = new Problem({
      code: "timeout",
      message,
      help: advice`If the server is slow, raise {timeout}.`,
      evidence,
    });
  }
}
