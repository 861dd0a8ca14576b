import type { Json, JsonObject } from "../../base/json/value.js";
import type { Finding, SourceRequest } from "../../base/report/finding.js";
import { type Evidence, Problem, type ProblemData } from "../../base/report/problem.js";
import { masked } from "../../base/secrets/boundary.js";
import type { LogLevel, ServerMessage } from "../../wire/protocol/messages.js";
import { type ListName, missingCapability } from "../../wire/protocol/methods.js";
import type { CompletionResult, PromptResult, ResourceResult, ToolResult } from "../../wire/protocol/results.js";
import type { RuleId } from "../../wire/protocol/rules/index.js";
import type { WireWatcher } from "../../wire/protocol/watch-wire.js";
import type { TransportName } from "../../wire/target/target.js";
import type { TrafficLog } from "../../wire/trace/traffic-log.js";
import type { CallOptions } from "./call.js";
import { Catalogue, type Listing } from "./catalogue.js";
import type { CloseOptions } from "./channel.js";
import type { Fixtures } from "./fixtures.js";
import { Listeners } from "./listeners.js";
import type { NegotiatedInfo } from "./opening.js";
import { RequestRunner } from "./request-runner.js";
import type { Session } from "./session.js";
import { type Interest, type Subscription, subscribe } from "./subscriptions.js";
import { ToolLookup } from "./tool-lookup.js";

export interface ConnectionInfo extends NegotiatedInfo {
  clientCapabilities: JsonObject;
  transport: TransportName;
}

/** An open connection to an MCP server, the same to use in every revision. Results are as they arrived. */
export class Connection {
  readonly #session: Session;
  readonly #watcher: WireWatcher;
  readonly #catalogue: Catalogue;
  readonly #lookup: ToolLookup;
  readonly #runner: RequestRunner;
  readonly #found = new Listeners<[Finding, SourceRequest | undefined]>();

  /** Use `connect`. */
  constructor(session: Session, watcher: WireWatcher) {
    this.#session = session;
    this.#watcher = watcher;
    session.findings.onFound = (finding, sourceRequest) => this.#found.emit([finding, sourceRequest]);
    this.#catalogue = new Catalogue(session);
    this.#lookup = new ToolLookup(session, this.#catalogue);
    this.#runner = new RequestRunner(session, this.#catalogue, this.#lookup);
  }

  get info(): ConnectionInfo {
    const { agreement, settings, channel } = this.#session;
    return { ...agreement, clientCapabilities: settings.identity.capabilities, transport: channel.transport.name };
  }

  get log(): TrafficLog {
    return this.#session.log;
  }

  /** What the wire rules have noticed so far. It is complete after `close`. */
  get findings(): Finding[] {
    return masked(this.unmaskedFindings, this.log.redactor);
  }

  /** For an engine that compares them. @internal */
  get unmaskedFindings(): Finding[] {
    return this.#session.findings.list();
  }

  /** The wire rules that had something to check. For any other rule, having no finding proves nothing. */
  get exercised(): ReadonlySet<RuleId> {
    return this.#watcher.exercised;
  }

  /** Why the connection is over, if it is. */
  get ended(): Problem | undefined {
    return this.#session.channel.ended;
  }

  /** The simulated host's answers. Replacing them does not change the capabilities that were declared. */
  get fixtures(): Fixtures {
    return this.#session.settings.fixtures;
  }

  set fixtures(fixtures: Fixtures) {
    this.#session.settings.fixtures = fixtures;
  }

  /** Any request, through to its final result. Nothing is sent if it needs a capability that the server lacks. */
  request(method: string, params?: JsonObject, options: CallOptions = {}): Promise<JsonObject> {
    try {
      this.require(method);
    } catch (error) {
      return Promise.reject(error);
    }
    return this.#runner.perform(method, params, options);
  }

  /** One request and its own answer, with no check before it and no round trip after it. */
  requestRaw(method: string, params?: Json, options?: CallOptions): Promise<JsonObject> {
    return this.#session.ask(method, params, options);
  }

  /** A tool's own failure is a result with `isError`. A JSON-RPC error is thrown as an RpcError. */
  callTool(name: string, args: JsonObject = {}, options?: CallOptions): Promise<ToolResult> {
    return this.request("tools/call", { name, arguments: args }, options) as Promise<ToolResult>;
  }

  readResource(uri: string, options?: CallOptions): Promise<ResourceResult> {
    return this.request("resources/read", { uri }, options) as Promise<ResourceResult>;
  }

  getPrompt(name: string, args: JsonObject = {}, options?: CallOptions): Promise<PromptResult> {
    return this.request("prompts/get", { name, arguments: args }, options) as Promise<PromptResult>;
  }

  complete(
    ref: JsonObject,
    argument: { name: string; value: string },
    options?: CallOptions,
  ): Promise<CompletionResult> {
    return this.request("completion/complete", { ref, argument }, options) as Promise<CompletionResult>;
  }

  /** Resolves if the server answers. 2026-07-28 has no ping, so `server/discover` is sent instead. */
  async ping(options?: CallOptions): Promise<void> {
    await this.request(this.#session.isStateless ? "server/discover" : "ping", undefined, options);
  }

  /** Every page of a list. It is kept until the server announces a change, unless `fresh` is set. */
  list(name: ListName, { fresh = false } = {}): Promise<Listing> {
    return fresh ? this.#catalogue.refresh(name) : this.#catalogue.list(name);
  }

  /** Every tool, as the server lists them now. It throws if the list cannot be read to its end. */
  async listTools(): Promise<JsonObject[]> {
    const { items, problem } = await this.list("tools", { fresh: true });
    if (problem) throw new Problem(problem);
    return items;
  }

  findTool(name: string): Promise<JsonObject | undefined> {
    return this.#catalogue.findTool(name);
  }

  /** Fetches in advance any list that a call of this tool would need, so that the call can be timed alone. */
  prepareCall(name: string): Promise<void> | undefined {
    return this.#lookup.ensure(name);
  }

  /** The level last asked for with `setLogLevel`. */
  get logLevel(): LogLevel | undefined {
    return this.#session.settings.identity.logLevel;
  }

  /** Asks for log messages from this level up. They arrive as `notifications/message`. */
  async setLogLevel(level: LogLevel): Promise<void> {
    const [session, method] = [this.#session, "logging/setLevel"];
    this.require(method);
    session.settings.identity.logLevel = level;
    if (session.isStateless) return;
    await session.ask(method, { level });
    session.restorers.add(this.#restoreLogLevel);
  }

  subscribe(interest: Interest): Promise<Subscription> {
    return subscribe(this.#session, interest);
  }

  /** Returns the function that removes the listener again, as does `onServerRequest`. */
  onNotification(listener: (notification: ServerMessage) => void): () => void {
    return this.#session.notifications.add(listener);
  }

  /** Sees what the server asks of the client, in either era. The fixtures or responders answer it. */
  onServerRequest(listener: (request: ServerMessage) => void): () => void {
    return this.#session.requests.add(listener);
  }

  /** Sees why the connection is over, at the moment when `ended` is set. */
  onEnd(listener: (cause: Problem) => void): () => void {
    return this.#session.channel.endings.add(listener);
  }

  /** Sees each breach of a wire rule as it is found, repeats included, and not yet masked. */
  onFinding(listener: (finding: Finding, sourceRequest?: SourceRequest) => void): () => void {
    return this.#found.add((found) => listener(...found));
  }

  /** Resolves when the wire rules have judged all that has arrived. */
  judged(): Promise<void> {
    return this.#watcher.settled();
  }

  /** Like `judged`, while other requests may be in flight: a message that has not arrived yet is not a fault. */
  caughtUp(): Promise<void> {
    return this.#watcher.caughtUp();
  }

  /** The end of what the server wrote to stderr after a `log.mark`. */
  async stderrSince(mark: number): Promise<Evidence[]> {
    // stderr is a separate pipe: what was written before an answer may be read an event-loop turn or two after it.
    for (let turn = 0; turn < 2; turn++) await new Promise(setImmediate);
    this.#session.channel.transport.unfinishedOutput?.();
    return this.log.stderrSince(mark);
  }

  /** Adds the server's stderr to a problem's evidence, unless it already has some. */
  async withStderr(problem: ProblemData, mark: number): Promise<ProblemData> {
    const { evidence = [] } = problem;
    if (evidence.some(({ label }) => label === "stderr")) return problem;
    return { ...problem, evidence: [...evidence, ...(await this.stderrSince(mark))] };
  }

  /** Allows later calls even though the signal given to `connect` has fired, which cleanup needs. */
  ignoreSignal(): void {
    this.#session.settings.signal = undefined;
  }

  /** Ends the session, or stops the server and everything that it started. */
  async close(options?: CloseOptions): Promise<void> {
    await this.#session.close(options);
    await this.#watcher.settled();
  }

  /** For `await using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  readonly #restoreLogLevel = (): Promise<unknown> => {
    const [session, method] = [this.#session, "logging/setLevel"];
    const params = { level: session.settings.identity.logLevel };
    return session.during(method, {}, (call) => session.sendOnce(method, params, call));
  };

  /** Throws unless the server declares the capability that a method needs. */
  require(method: string): void {
    const { serverCapabilities, protocolVersion } = this.#session.agreement;
    const capability = missingCapability(method, serverCapabilities, protocolVersion);
    if (capability === undefined) return;
    throw new Problem({
      code: "capability",
      message: `${method} was not sent: the server does not declare the "${capability}" capability.`,
      help: `It declares ${Object.keys(serverCapabilities).join(", ") || "none"}. Hosts use only what is declared.`,
    });
  }
}
