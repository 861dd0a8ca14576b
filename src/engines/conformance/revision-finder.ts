import { stringifyJson } from "../../base/json/codec.js";
import { objectAt } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import type { Finding } from "../../base/report/finding.js";
import { isProblem, Problem } from "../../base/report/problem.js";
import { connect } from "../../services/client/connect.js";
import type { Fixtures } from "../../services/client/fixtures.js";
import { OtherRevisions, silenceHelp } from "../../services/client/opening.js";
import { ERROR_CODES } from "../../wire/protocol/messages.js";
import {
  HANDSHAKE_REVISIONS,
  isRevision,
  LATEST_HANDSHAKE,
  type Revision,
  STATELESS,
} from "../../wire/protocol/revisions.js";
import { isHttpTarget, type Target } from "../../wire/target/target.js";
import { INVENTED } from "./invented.js";
import type { Answer } from "./link/answer.js";
import { dial, discover, type Opened, type Scouted, scout, sendInitialize } from "./link/opening.js";
import { HOST, ordinaryMethod } from "./link/probe-client.js";
import type { Settings } from "./link/settings.js";

// No request excuses these, not even the irregular ones that find the era.
const NEVER_EXCUSED = ["stdio/stdout-only-messages", "safety/secret-in-log", "safety/secret-in-result"];

/** A revision to check. */
export interface FoundRevision {
  revision: Revision;
  opened: Opened;
  /** Opens another process or session in the same way. */
  reopen(): Promise<Opened>;
  /** The newest revision of its era, which gets every check. An older one gets only the checks specific to it. */
  isLead: boolean;
}

/** Finds the revisions that a server speaks. It runs one process at a time, since a server may hold a lock or a port. */
export class RevisionFinder {
  /** The answer to `initialize`, by the version that was asked for. */
  readonly initializeAnswers = new Map<string, Answer>();
  /** Ordinary requests that have timed out, by era and name. None is waited for twice. */
  readonly hung = new Set<string>();
  /** The identities of the errors in the newest revision of each era. */
  readonly leadErrors = new Set<string>();
  /** From the connection that only served to find the era. A server may do some things only on its first start. */
  ofFirstStart: Finding[] = [];
  /** With `newestOnly`, once each era is known to take a process of its own: none is started for a single answer. */
  isSparing = false;
  #hasSpoken = false;
  /** What the search for the era got no answer to. It is to blame if an HTTP server is then gone. */
  #unanswered: Answer | undefined;

  constructor(
    public target: Target,
    readonly settings: Settings,
  ) {}

  /** The caller closes each before taking the next. Throws if there is none. */
  async *revisions(isWanted: (revision: Revision, isLead: boolean) => boolean): AsyncGenerator<FoundRevision> {
    const { protocolVersion: choice = "auto" } = this.settings;
    const mayBeStateless = choice === STATELESS || (choice === "auto" && this.target.transport !== "sse");
    const stateless = mayBeStateless ? await this.#stateless() : undefined;
    if (stateless) yield stateless;
    if (choice === STATELESS || (stateless && isDeadEnd(stateless.opened))) return;
    const candidates = isRevision(choice) ? [choice] : HANDSHAKE_REVISIONS;
    let isLead = true;
    for (const revision of candidates) {
      // The newest is found even if it has no rule to judge, since it decides which revisions are superseded.
      if (isLead ? stateless && !candidates.some((each) => isWanted(each, true)) : !isWanted(revision, false)) continue;
      if (stateless && this.hasHandshake === false) return;
      // Only the newest has no simulated host, to show whether the server asks for undeclared capabilities.
      const host = isLead ? undefined : HOST;
      const opened = await this.sendInitialize(revision, host);
      const { result, problem } = opened.answer;
      if (this.#hasSpoken && this.#unanswered && isLead && !stateless && problem?.code === "network") {
        await opened.client.close();
        throw wentAway(this.#unanswered, problem);
      }
      // A result with no version is checked once, and does not count as accepting other revisions.
      const isAgreed = result !== undefined && (result.protocolVersion ?? (isLead && revision)) === revision;
      // Each further revision would cost another whole timeout.
      const isIgnored = this.#hasSpoken && isProblem(problem, "timeout");
      if (isAgreed || (isLead && !stateless && (isIgnored || isDeadEnd(opened)))) {
        yield { revision, opened, isLead, reopen: () => this.sendInitialize(revision, host) };
        if (!isAgreed || this.settings.newestOnly) return;
        isLead = false;
        continue;
      }
      await opened.client.close();
      if (this.#hasSpoken) continue;
      if (await this.#turnToSse(opened.answer)) return yield* this.revisions(isWanted);
      if (!opened.answer.error) throw whyUnreachable(opened);
    }
    if (isLead && !stateless) yield await this.#despiteHandshake(candidates[0]);
  }

  async sendInitialize(version: string, host?: Fixtures): Promise<Opened> {
    const revision = isRevision(version) ? version : LATEST_HANDSHAKE;
    const opened = await sendInitialize(await dial(this.target, this.settings, revision, host), version, this.settings);
    this.initializeAnswers.set(version, opened.answer);
    this.#hasSpoken ||= opened.client.peer.hasSpoken;
    return opened;
  }

  /** Whether `initialize` leads anywhere, if that is known yet. */
  get hasHandshake(): boolean | undefined {
    if (this.initializeAnswers.get(INVENTED.version)?.result) return true;
    const answer = this.initializeAnswers.get(LATEST_HANDSHAKE);
    return answer && !isHandshakeRefused(answer);
  }

  async #discover(first?: Parameters<typeof discover>[2]): Promise<Opened> {
    return discover(await dial(this.target, this.settings, STATELESS), this.settings, first);
  }

  async #stateless(): Promise<FoundRevision | undefined> {
    const isPinned = this.settings.protocolVersion === STATELESS;
    const startedAt = performance.now();
    const first = await scout(await dial(this.target, this.settings, STATELESS), this.settings);
    const startMs = performance.now() - startedAt;
    const { client, answer, counterOffer } = first;
    this.#hasSpoken ||= client.peer.hasSpoken;
    this.#unanswered = first.unanswered;
    if (isPinned && isDeadEnd(first))
      return { revision: STATELESS, isLead: true, opened: first, reopen: () => this.#discover() };
    // This saves a process later. Anything amiss may be due to the request before it, and is asked again alone.
    if (counterOffer?.result?.protocolVersion === LATEST_HANDSHAKE)
      this.initializeAnswers.set(INVENTED.version, counterOffer);
    await client.close();
    this.ofFirstStart = client.peer.findings.list().filter(({ rule }) => NEVER_EXCUSED.includes(rule));
    if (first.isStateless) return this.#openStateless(first, startMs);
    const isSilent = !this.#hasSpoken && !first.isUnterminated && isProblem(answer.problem, "timeout");
    if (isSilent || (isPinned && !this.#hasSpoken && !answer.error && answer.status !== 400))
      throw whyUnreachable(first);
    if (!isPinned) return undefined;
    throw new Problem({
      code: "handshake",
      message: `The server does not speak revision ${STATELESS}: server/discover ${answer.outcome}.`,
      help: advice`Leave {protocolVersion} out to check the revisions that it does speak.`,
      evidence: answer.evidence,
    });
  }

  async #openStateless({ answer, counterOffer }: Scouted, startMs: number): Promise<FoundRevision> {
    const isRefused = counterOffer !== undefined && !counterOffer.result;
    this.isSparing = isRefused && this.settings.newestOnly === true;
    // Probes need to know, and asking later would mean ending the process that they use.
    if (isRefused && !this.isSparing) await (await this.sendInitialize(LATEST_HANDSHAKE)).client.close();
    const method = ordinaryMethod(objectAt(answer.result, "capabilities") ?? { tools: {} }, STATELESS);
    const found = { revision: STATELESS, isLead: true } as const;
    const opened = await this.#discover({ method, timeoutMs: 2 * startMs + this.settings.timeoutMs });
    if (opened.undiscovered?.result) return { ...found, opened, reopen: () => this.#discover({ method }) };
    // The probes will tell why that request fails.
    await opened.client.close();
    return { ...found, opened: await this.#discover(), reopen: () => this.#discover() };
  }

  /** No revision was agreed. The server is checked in the one that best fits its first answer. */
  async #despiteHandshake(asked: Revision): Promise<FoundRevision> {
    const { result, error, code } = this.initializeAnswers.get(asked) ?? {};
    const offered = result?.protocolVersion;
    if (isRevision(this.settings.protocolVersion)) {
      if (isRevision(offered)) throw new OtherRevisions(asked, [offered]);
      if (error && /version/i.test(stringifyJson(error))) throw refusal(this.initializeAnswers.get(asked) as Answer);
    }
    const isStateless = code === ERROR_CODES.unsupportedVersion && stringifyJson(error).includes(STATELESS);
    if (isStateless && this.settings.protocolVersion === "legacy") throw new OtherRevisions(asked, [STATELESS]);
    const reopen = (): Promise<Opened> => (isStateless ? this.#discover() : this.sendInitialize(asked));
    const opened = await reopen();
    return { revision: opened.client.revision, opened, isLead: true, reopen };
  }

  /** The client knows how to detect the older HTTP+SSE transport. */
  async #turnToSse({ status = 0 }: Answer): Promise<boolean> {
    const { target } = this;
    if (!isHttpTarget(target) || target.transport || ![400, 404, 405].includes(status)) return false;
    const connection = await connect(target, { ...this.settings, protocolVersion: "legacy" }).catch((error: unknown) =>
      isProblem(error) ? undefined : Promise.reject(error),
    );
    await connection?.close();
    if (connection?.info.transport !== "sse") return false;
    this.target = { ...target, transport: "sse" };
    return true;
  }
}

/** Whether `initialize` failed with no hint that an older revision would do. */
function isHandshakeRefused({ result, error }: Answer): boolean {
  const text = stringifyJson(error ?? null);
  return !result && !HANDSHAKE_REVISIONS.slice(1).some((revision) => text.includes(revision));
}

/** The server is reachable, but no other revision would get further. */
function isDeadEnd({ answer, isUnterminated, client }: Opened): boolean {
  if (answer.wantsCredentials || isUnterminated) return true;
  // Any other success is more likely a web page at the wrong URL.
  const triesMcp =
    /event-stream/i.test(answer.header("content-type") ?? "") || /"jsonrpc"/.test(answer.arrival.body ?? "");
  return answer.status === 200 && !client.peer.hasSpoken && triesMcp;
}

function whyUnreachable({ answer, client }: Opened): Problem {
  const { problem } = answer;
  if (problem?.code !== "timeout") return problem ?? refusal(answer);
  return new Problem({ ...problem.data, help: silenceHelp(client.peer.transport.name) });
}

function wentAway({ what, evidence }: Answer, { message }: Problem): Problem {
  return new Problem({
    code: "closed",
    message: `${what} got no answer, and the server could not be reached again.`,
    help: "That request seems to have ended the server. Its log may say why.",
    evidence: [...evidence, { label: "afterwards", text: message }],
    unreachable: false,
  });
}

function refusal({ what, outcome, evidence }: Answer): Problem {
  return new Problem({ code: "handshake", message: `${what} ${outcome}.`, evidence });
}
