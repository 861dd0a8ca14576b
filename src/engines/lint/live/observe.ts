import { randomUUID } from "node:crypto";
import { stripVTControlCharacters } from "node:util";
import { type JsonObject, objectAt } from "../../../base/json/value.js";
import { advice } from "../../../base/report/advice.js";
import type { ObservedCall } from "../../../base/report/host-matrix.js";
import { type Evidence, Problem } from "../../../base/report/problem.js";
import { Redactor } from "../../../base/secrets/redact.js";
import { formatDuration } from "../../../base/text/escape.js";
import { type ConnectOptions, timeoutsOf } from "../../../services/client/connect.js";
import { allowlist } from "../../../services/config/allowlist.js";
import type { Target } from "../../../wire/target/target.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import { LONGEST_TIMER_MS, within } from "../../../wire/transport/timers.js";
import { Recorder } from "../../recording/record/recorder.js";
import type { HostId } from "../hosts.js";
import { argumentsFor, judgeCall } from "./calls.js";
import { Conversation } from "./conversation.js";
import type { InstalledHost } from "./installed.js";
import { type Candidate, isUnmistakable, pairTools } from "./pairing.js";
import { openRelay, type Relay } from "./relay.js";
import { type HostProcess, ScratchHome } from "./scratch-home.js";
import { type StandIn, startStandIn, type Turn } from "./stand-in.js";

const LONGEST_OUTPUT = 1200;

export interface ObserveOptions extends ConnectOptions {
  serverName: string;
  allowTools?: string[];
  toolArguments?: JsonObject;
}

export interface SeenTool {
  /** As the server listed it to this host. */
  definition: JsonObject;
  /** Absent if the model was not offered it. */
  candidate?: Candidate;
  call?: ObservedCall;
}

/** What one real host did with the server. */
export interface Observation {
  id: HostId;
  title: string;
  version: string;
  /** Absent if it did not get as far as reading the tools and asking the model. */
  tools?: SeenTool[];
  /** It left pages of the list unread. */
  hasUnreadPages?: boolean;
  evidence: Evidence[];
}

/** Starts the host once, and leaves nothing of it behind. */
export async function observe(host: InstalledHost, target: Target, options: ObserveOptions): Promise<Observation> {
  const conversation = new Conversation();
  const follow = (log: TrafficLog): void => {
    conversation.follow(log);
    options.trace?.follow(log);
  };
  const recorder = new Recorder({ follow }, options.redactor ?? new Redactor(), options.limits);
  const standIn = await startStandIn(recorder.limits);
  let [home, relay]: [ScratchHome?, Relay?] = [];
  try {
    home = new ScratchHome();
    relay = await openRelay(target, recorder, home.path, options);
    const { serverName } = options;
    const setting = {
      ...timeoutsOf(options),
      home: home.path,
      modelUrl: standIn.origin,
      serverName,
      server: relay.server,
    };
    const launch = host.setUp(setting);
    const running = await home.start(host.program, launch, standIn.origin);
    const run = new HostRun(host, running, standIn, conversation, options);
    const seen = await run.toolsSeen();
    if (relay.problem && !seen.tools) throw relay.problem;
    let version = conversation.hostVersion;
    if (version === undefined) {
      const asked = await home.start(host.program, { ...launch, args: ["--version"] }, standIn.origin);
      await within(setting.startupTimeoutMs, asked.ended);
      version = /^\D*(\d+\.\d\S*)[^\n]*$/.exec(asked.output().split("\n").at(-1) ?? "")?.[1] ?? "?";
    }
    return { id: host.id, title: host.title, version, ...seen };
  } finally {
    try {
      await home?.remove();
    } finally {
      await Promise.all([relay?.close(), standIn.close()]);
    }
  }
}

/** Plays the model's part for one running host. */
class HostRun {
  constructor(
    private readonly host: InstalledHost,
    private readonly running: HostProcess,
    private readonly standIn: StandIn,
    private readonly conversation: Conversation,
    private readonly options: ObserveOptions,
  ) {}

  async toolsSeen(): Promise<Pick<Observation, "tools" | "hasUnreadPages" | "evidence">> {
    const { host, conversation, options } = this;
    let turn = await this.#nextTurn();
    if (!turn && !conversation.hasBegun) {
      const message = `${host.title} ended before it reached the server or the model.`;
      const help = `Check that "${host.command}" starts with an empty home folder, and update it if it is old.`;
      throw new Problem({ code: "spawn", message, help, evidence: this.#hostOutput() });
    }
    const { list } = conversation;
    const evidence = [...conversation.lastEvents, ...this.#hostOutput()];
    if (!turn || !list) return { evidence };
    const pairs = pairTools(list.tools, this.#candidatesIn(turn));
    const tools = list.tools.map((definition): SeenTool => ({ definition, candidate: pairs.get(definition) }));
    const isAllowed = allowlist(options.allowTools);
    for (const tool of tools) {
      if (tool.candidate && isAllowed(String(tool.definition.name))) [tool.call, turn] = await this.#call(tool, turn);
    }
    return { tools, hasUnreadPages: list.hasMore, evidence: this.#hostOutput() };
  }

  async #call({ definition }: SeenTool, turn: Turn | undefined): Promise<[ObservedCall, Turn | undefined]> {
    const { host, conversation, options } = this;
    const skip = (text: string): [ObservedCall, Turn | undefined] => [{ outcome: "skipped", text }, turn];
    if (!turn) return skip(`${host.title} had ended.`);
    // An earlier call may have changed the list.
    const listed = conversation.list?.tools ?? [];
    const pair = [...pairTools(listed, this.#candidatesIn(turn))].find(([{ name }]) => name === definition.name);
    if (!pair) return skip("The tool was no longer offered.");
    if (!isUnmistakable(...pair, listed)) return skip("Under its new name, the call might reach another tool.");
    const args = argumentsFor(definition, objectAt(options.toolArguments, String(definition.name)));
    if (!args) return skip("No valid arguments were found. Give some under toolArguments in workbench.config.yaml.");

    const earlier = conversation.lastCall;
    turn.answer(host.callEvents(pair[1].offered, args, `call_${randomUUID().replaceAll("-", "")}`));
    const next = await this.#nextTurn();
    const exchange = conversation.lastCall === earlier ? undefined : conversation.lastCall;
    if (!exchange && conversation.hasServerEnded) return [{ outcome: "skipped", text: "The server had ended." }, next];
    const judged = next
      ? judgeCall(exchange, host.replyIn(next.request))
      : { outcome: "refused" as const, text: `${host.title} ended. ${this.#hostOutput()[0]?.text ?? ""}` };
    // The home's name differs from run to run.
    return [{ ...judged, text: judged.text.replaceAll(this.running.home, "~"), arguments: args }, next];
  }

  #candidatesIn({ request }: Turn): Candidate[] {
    return this.host.toolsIn(request).flatMap((offered) => {
      const bareName = this.host.bareName(offered, this.options.serverName);
      return bareName === undefined ? [] : { offered, bareName };
    });
  }

  /** Undefined if the host has ended. */
  async #nextTurn(): Promise<Turn | undefined> {
    const { signal } = this.options;
    // The host's own limits on the server should come first.
    const { startupTimeoutMs, timeoutMs } = timeoutsOf(this.options);
    const limit = Math.min(startupTimeoutMs + Math.max(startupTimeoutMs, timeoutMs), LONGEST_TIMER_MS);
    let onAbort = (): void => {};
    const aborted = new Promise<"aborted">((resolve) => {
      onAbort = () => resolve("aborted");
    });
    signal?.addEventListener("abort", onAbort);
    if (signal?.aborted) onAbort();
    const next = await within(limit, Promise.race([aborted, this.standIn.nextTurn(), this.running.ended]));
    signal?.removeEventListener("abort", onAbort);
    if (next === "aborted")
      throw new Problem({ code: "cancelled", message: `The run in ${this.host.title} was cancelled.` });
    if (next) return "request" in next ? next : undefined;
    throw new Problem({
      code: "timeout",
      message: `${this.host.title} did not ask the model within ${formatDuration(limit)}.`,
      help: advice`Raise {startupTimeout}.`,
      evidence: [...this.conversation.lastEvents, ...this.#hostOutput()],
    });
  }

  #hostOutput(): Evidence[] {
    const output = stripVTControlCharacters(this.running.output());
    const text = (this.options.redactor?.text(output) ?? output).slice(-LONGEST_OUTPUT);
    return text ? [{ label: this.host.command, text }] : [];
  }
}
