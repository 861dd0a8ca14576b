import { isProblem, type Problem } from "../../base/report/problem.js";
import type { HttpTarget } from "../../wire/target/target.js";
import type { SignedInTarget } from "../../wire/transport/http-client.js";
import { type Challenge, HttpProblem } from "../../wire/transport/http-problem.js";
import { type Remedy, type SignIn, signInFor } from "../auth/index.js";
import type { Call } from "./call.js";
import type { Channel } from "./channel.js";

// A refresh, a new grant and a step-up, with one to spare for a token that another request has just fetched.
const MOST_REMEDIES = 4;

/** Handles a 401 or 403 by signing in and retrying. That is safe for any request, since a refused one did not run. */
export class Access {
  /** The target, with the sign-in that its requests use. */
  readonly target: SignedInTarget;
  readonly #signIn: SignIn;

  constructor(
    target: HttpTarget,
    private readonly channel: Channel,
    private readonly settings: { timeoutMs: number; signal?: AbortSignal },
  ) {
    this.#signIn = signInFor(target);
    this.target = { ...target, credentials: this.#signIn };
  }

  async attempt<T>(work: () => Promise<T>, call?: Call): Promise<T> {
    const tried: Remedy[] = [];
    for (;;) {
      const { generation } = this.#signIn;
      try {
        const result = await work();
        this.#signIn.accepted(generation);
        return result;
      } catch (error) {
        const challenge = this.#challengeOf(error, call === undefined);
        if (isProblem(error, "rpc-error") || challenge?.status === 403) this.#signIn.accepted(generation);
        if (!challenge || !isProblem(error) || tried.length >= MOST_REMEDIES) throw error;
        const { timeoutMs } = this.settings;
        const handleRefusal = (signal?: AbortSignal): Promise<Remedy | { help?: string }> =>
          this.#signIn.handleRefusal(
            { challenge, generation, tried, what: call?.what },
            { log: this.channel.log, timeoutMs, signal },
          );
        const remedy = await (call ? call.withClockPaused(handleRefusal) : handleRefusal(this.settings.signal));
        if (typeof remedy !== "string") throw withHelp(error, remedy.help);
        tried.push(remedy);
      }
    }
  }

  /** With HTTP+SSE it is the stream that is refused, which ends the channel. */
  #challengeOf(error: unknown, isOpening: boolean): Challenge | undefined {
    const failures = isOpening && isProblem(error, "auth") ? [error, this.channel.ended] : [error];
    return failures.find((failure) => failure instanceof HttpProblem)?.challenge;
  }
}

function withHelp(problem: Problem, help: string | undefined): Problem {
  if (help) problem.data.help = help;
  return problem;
}
