import { computeScopeUnion, isStrictScopeSuperset } from "@modelcontextprotocol/client";
import { Problem } from "../../base/report/problem.js";
import { bearerChallenge } from "../../wire/protocol/challenge.js";
import type { Browser, Credentials, OAuthSettings } from "../../wire/target/remote-settings.js";
import type { HttpTarget } from "../../wire/target/target.js";
import type { TrafficLog } from "../../wire/trace/traffic-log.js";
import type { Challenge } from "../../wire/transport/http-problem.js";
import { SignInAttempt, type SignInContext } from "./attempt.js";
import type { Authority } from "./discovery.js";
import { Wallet } from "./wallet.js";

/** What was done about a refusal. `shared` means that another request has already brought a new token. */
export type Remedy = "shared" | "refresh" | "grant" | "step-up";

export interface Refusal {
  challenge: Challenge;
  /** The sign-in's generation when the request was sent. */
  generation: number;
  /** What has already been done for this request. */
  tried: Remedy[];
  /** What was asked for, unless it was the connection itself. */
  what?: string;
}

const EARLY_RENEWAL_TIMEOUT_MS = 10_000;

/** One server's sign-in, shared by its connections. It does one thing at a time, and never the same in a loop. */
export class SignIn implements Credentials {
  /** Counts the tokens that there have been. */
  generation = 0;
  readonly #wallet: Wallet;
  readonly #warnings = new Set<string>();
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #renewal: Promise<void> | undefined;
  /** The last grant's token has not yet got a request through, so another grant would do no better. */
  #isUnproven = false;
  /** What a new token did not help, although the server lets it in for other things. */
  readonly #hopeless = new Set<string | undefined>();
  /** False while the token is one from the cache, whose user may have been given more rights since. */
  #hasGranted = false;
  /** By scope, what went wrong once a person was asked. A run of many suites must not ask again for each. */
  readonly #failures = new Map<string | undefined, Problem>();

  constructor(
    private readonly target: HttpTarget,
    private readonly settings: OAuthSettings,
    private readonly browser: Browser,
  ) {
    this.#wallet = new Wallet(target.url, settings, browser);
  }

  async authorization(log: TrafficLog): Promise<string | undefined> {
    const wallet = this.#wallet;
    if (wallet.authority && (wallet.held?.renewAt ?? Infinity) <= Date.now()) this.#renewEarly(wallet.authority, log);
    await this.#renewal;
    wallet.teach(log.redactor);
    return wallet.held?.accessToken && `Bearer ${wallet.held.accessToken}`;
  }

  /** The server let a request of this generation in. */
  accepted(generation: number): void {
    if (generation === this.generation) this.#isUnproven = false;
  }

  /** Gets a better token, or gives up with advice. A sign-in that fails is thrown. */
  meet(refusal: Refusal, context: SignInContext): Promise<Remedy | { help?: string }> {
    const attempt = this.#attempt(context);
    if (this.#waiting++ === 0 && this.browser.asksAgain) this.#failures.clear();
    const turn = this.#queue.then(async () => {
      await this.#renewal;
      return this.#meet(refusal, attempt).catch((error: unknown) => {
        throw isRemembered(error, this.#failures) ? error : attempt.failure(error);
      });
    });
    this.#queue = turn.catch(() => {}).then(() => this.#waiting--);
    return untilAborted(turn, context.signal, () => attempt.failure(undefined));
  }

  forget(): void {
    this.#wallet.forget();
    this.#failures.clear();
    this.#hopeless.clear();
    this.#isUnproven = false;
  }

  async #meet(
    { challenge, generation, tried, what }: Refusal,
    attempt: SignInAttempt,
  ): Promise<Remedy | { help?: string }> {
    const wallet = this.#wallet;
    const parameters = Object.fromEntries(bearerChallenge(challenge.header) ?? []);
    const { error, scope: demanded, resource_metadata: pointer = "" } = parameters;
    const resourceMetadataUrl = URL.canParse(pointer) ? new URL(pointer) : undefined;
    const isStepUp = challenge.status === 403;
    if (isStepUp && error !== "insufficient_scope") return {};
    if (generation !== this.generation) return "shared";
    const isUntried = isStrictScopeSuperset(demanded, this.#hasGranted ? wallet.held?.scope : undefined);
    if (isStepUp && (tried.includes("step-up") || !isUntried)) {
      return {
        help: demanded
          ? `The sign-in asked for "${wallet.held?.scope}", and that was not enough. Check that this user and client may have "${demanded}".`
          : "The server does not say which scope it wants. Name it with --oauth-scope.",
      };
    }
    const isFutile = !isStepUp && (this.#isUnproven || tried.includes("grant"));
    if (isFutile && what !== undefined) this.#hopeless.add(what);
    if (isFutile) return this.#tokenRefused();

    // What is left to do must not cross with an early renewal, which would spend the same refresh token.
    if (wallet.held) wallet.held.renewAt = undefined;
    const authority = await wallet.discover(resourceMetadataUrl, attempt);
    if (!isStepUp && !tried.includes("refresh") && (await wallet.refresh(authority, attempt))) {
      this.generation++;
      return "refresh";
    }
    if (!isStepUp && wallet.needsPerson && this.#hopeless.has(what)) return this.#tokenRefused();
    const floor = this.settings.scope ?? (demanded || authority.suggestedScope);
    await this.#grant(
      authority,
      computeScopeUnion(wallet.held?.scope, floor, isStepUp ? demanded : undefined),
      attempt,
    );
    return isStepUp ? "step-up" : "grant";
  }

  #tokenRefused(): { help: string } {
    const { held, authority } = this.#wallet;
    return {
      help: `The sign-in at ${held?.issuer} succeeded, but the server refuses its token. Check that it expects that issuer and the audience ${authority?.resource}.`,
    };
  }

  #attempt(context: SignInContext): SignInAttempt {
    return new SignInAttempt(this.target, context, (message) => {
      if (!this.#warnings.has(message)) this.browser.warn?.(context.log.excerpt(message));
      this.#warnings.add(message);
    });
  }

  async #grant(authority: Authority, scope: string | undefined, attempt: SignInAttempt): Promise<void> {
    const earlier = this.#failures.get(scope);
    if (earlier) throw earlier;
    try {
      await this.#wallet.grant(authority, scope, attempt);
    } catch (error) {
      if (!this.#wallet.needsPerson || attempt.step === "registration" || attempt.context.signal?.aborted) throw error;
      const failure = attempt.failure(error);
      this.#failures.set(scope, failure);
      throw failure;
    }
    this.generation++;
    this.#isUnproven = true;
    this.#hasGranted = true;
  }

  /** Renews a token that is about to expire, if that takes no person. If it fails, the 401 that follows explains. */
  #renewEarly(authority: Authority, log: TrafficLog): void {
    const wallet = this.#wallet;
    if (wallet.held) wallet.held.renewAt = undefined;
    const attempt = this.#attempt({ log, timeoutMs: EARLY_RENEWAL_TIMEOUT_MS });
    const renewal = wallet.needsPerson
      ? wallet.refresh(authority, attempt)
      : wallet.grant(authority, wallet.held?.scope, attempt);
    this.#renewal = renewal.then(
      (outcome) => {
        if (outcome !== false) this.generation++;
      },
      () => {},
    );
  }
}

function isRemembered(error: unknown, failures: Map<unknown, Problem>): boolean {
  return error instanceof Problem && [...failures.values()].includes(error);
}

/** A request that is cancelled stops waiting, even while it is another's turn. */
function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined, reason: () => Problem): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(reason());
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", stop));
  });
}
