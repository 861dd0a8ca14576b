import { computeScopeUnion, isStrictScopeSuperset } from "@modelcontextprotocol/client";
import { advice } from "../../base/report/advice.js";
import { Problem } from "../../base/report/problem.js";
import { untilAborted } from "../../base/util/until-aborted.js";
import { bearerChallenge } from "../../wire/protocol/challenge.js";
import type { Browser, OAuthSettings } from "../../wire/target/remote-settings.js";
import type { HttpTarget } from "../../wire/target/target.js";
import type { TrafficLog } from "../../wire/trace/traffic-log.js";
import type { Credentials } from "../../wire/transport/http-client.js";
import type { Challenge } from "../../wire/transport/http-problem.js";
import { SignInAttempt, type SignInContext } from "./attempt.js";
import type { AuthServerInfo } from "./discovery.js";
import { TokenManager } from "./token-manager.js";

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

/** One server's sign-in, shared by its connections. It does one thing at a time, and never loops. */
export class SignIn implements Credentials {
  /** Incremented with each new token. */
  generation = 0;
  readonly #tokens: TokenManager;
  readonly #warnings = new Set<string>();
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #renewal: Promise<void> | undefined;
  /** No request has yet succeeded with the last grant's token, so another grant would not help. */
  #isUnproven = false;
  /** Requests that a new token did not help, although the server accepts it for others. */
  readonly #hopeless = new Set<string | undefined>();
  /** False while the token is from the cache, since its user may have been given more rights since. */
  #hasGranted = false;
  /** By scope, the failures after asking the user. A run of many suites must not ask again for each. */
  readonly #failures = new Map<string | undefined, Problem>();

  constructor(
    private readonly target: HttpTarget,
    private readonly settings: OAuthSettings,
    private readonly browser: Browser,
  ) {
    this.#tokens = new TokenManager(target.url, settings, browser);
  }

  async authorization(log: TrafficLog): Promise<string | undefined> {
    const tokens = this.#tokens;
    if (tokens.authority && (tokens.held?.renewAt ?? Infinity) <= Date.now()) this.#renewEarly(tokens.authority, log);
    await this.#renewal;
    tokens.teach(log.redactor);
    return tokens.held?.accessToken && `Bearer ${tokens.held.accessToken}`;
  }

  /** The server accepted a request that used this generation's token. */
  accepted(generation: number): void {
    if (generation === this.generation) this.#isUnproven = false;
  }

  /** Gets a better token, or gives up with advice. Throws if a sign-in fails. */
  handleRefusal(refusal: Refusal, context: SignInContext): Promise<Remedy | { help?: string }> {
    const attempt = this.#attempt(context);
    if (this.#waiting++ === 0 && this.browser.asksAgain) this.#failures.clear();
    const turn = this.#queue.then(async () => {
      await this.#renewal;
      return this.#handleRefusal(refusal, attempt).catch((error: unknown) => {
        throw isRemembered(error, this.#failures) ? error : attempt.failure(error);
      });
    });
    this.#queue = turn.catch(() => {}).then(() => this.#waiting--);
    return untilAborted(turn, context.signal, () => attempt.failure(undefined));
  }

  forget(): void {
    this.#tokens.forget();
    this.#failures.clear();
    this.#hopeless.clear();
    this.#isUnproven = false;
  }

  async #handleRefusal(
    { challenge, generation, tried, what }: Refusal,
    attempt: SignInAttempt,
  ): Promise<Remedy | { help?: string }> {
    const tokens = this.#tokens;
    const parameters = Object.fromEntries(bearerChallenge(challenge.header) ?? []);
    const { error, scope: demanded, resource_metadata: pointer = "" } = parameters;
    const resourceMetadataUrl = URL.canParse(pointer) ? new URL(pointer) : undefined;
    const isStepUp = challenge.status === 403;
    if (isStepUp && error !== "insufficient_scope") return {};
    if (generation !== this.generation) return "shared";
    const isUntried = isStrictScopeSuperset(demanded, this.#hasGranted ? tokens.held?.scope : undefined);
    if (isStepUp && (tried.includes("step-up") || !isUntried)) {
      return {
        help: demanded
          ? `The sign-in asked for "${tokens.held?.scope}", and that was not enough. Check that this user and client may have "${demanded}".`
          : advice`The server does not say which scope it wants. Name it with {oauthScope}.`,
      };
    }
    const isFutile = !isStepUp && (this.#isUnproven || tried.includes("grant"));
    if (isFutile && what !== undefined) this.#hopeless.add(what);
    if (isFutile) return this.#tokenRefused();

    // Prevent an early renewal from racing with this one, since both would use the same refresh token.
    if (tokens.held) tokens.held.renewAt = undefined;
    attempt.suspect = challenge.renamed;
    const authority = await tokens.discover(resourceMetadataUrl, attempt);
    if (challenge.renamed && authority.metadata) {
      attempt.suspect = undefined;
      attempt.tolerate(challenge.renamed);
    }
    if (!isStepUp && !tried.includes("refresh") && (await tokens.refresh(authority, attempt))) {
      this.generation++;
      return "refresh";
    }
    if (!isStepUp && tokens.needsPerson && this.#hopeless.has(what)) return this.#tokenRefused();
    const floor = this.settings.scope ?? (demanded || authority.suggestedScope);
    await this.#grant(
      authority,
      computeScopeUnion(tokens.held?.scope, floor, isStepUp ? demanded : undefined),
      attempt,
    );
    return isStepUp ? "step-up" : "grant";
  }

  #tokenRefused(): { help: string } {
    const { held, authority } = this.#tokens;
    return {
      help: `The sign-in at ${held?.issuer} succeeded, but the server refuses its token. Check that it expects that issuer and the audience ${authority?.resource ?? "that the token has"}.`,
    };
  }

  #attempt(context: SignInContext): SignInAttempt {
    return new SignInAttempt(this.target, context, (message) => {
      if (!this.#warnings.has(message)) this.browser.warn?.(context.log.excerpt(message));
      this.#warnings.add(message);
    });
  }

  async #grant(authority: AuthServerInfo, scope: string | undefined, attempt: SignInAttempt): Promise<void> {
    const earlier = this.#failures.get(scope);
    if (earlier) throw earlier;
    try {
      await this.#tokens.grant(authority, scope, attempt);
    } catch (error) {
      if (!this.#tokens.needsPerson || attempt.step === "registration" || attempt.context.signal?.aborted) throw error;
      const failure = attempt.failure(error);
      this.#failures.set(scope, failure);
      throw failure;
    }
    this.generation++;
    this.#isUnproven = true;
    this.#hasGranted = true;
  }

  /** Renews a token that is about to expire, if the user is not needed. If that fails, the next 401 explains why. */
  #renewEarly(authority: AuthServerInfo, log: TrafficLog): void {
    const tokens = this.#tokens;
    if (tokens.held) tokens.held.renewAt = undefined;
    const attempt = this.#attempt({ log, timeoutMs: EARLY_RENEWAL_TIMEOUT_MS });
    const renewal = tokens.needsPerson
      ? tokens.refresh(authority, attempt)
      : tokens.grant(authority, tokens.held?.scope, attempt);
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
