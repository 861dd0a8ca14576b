import { textAt } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import { isProblem, Problem } from "../../base/report/problem.js";
import { formatDuration } from "../../base/text/escape.js";
import type { HttpTarget } from "../../wire/target/target.js";
import type { OAuthExchange } from "../../wire/trace/events.js";
import type { TrafficLog } from "../../wire/trace/traffic-log.js";
import { isSuccess } from "../../wire/transport/http-body.js";
import { supplierHelp, withSupplier } from "../../wire/transport/network-problem.js";
import { LONGEST_TIMER_MS } from "../../wire/transport/timers.js";
import { explain } from "./explain.js";
import { exchange, nullFields, type OAuthResponse } from "./http.js";

export type Step = "resource metadata" | "server metadata" | "registration" | "authorization" | "token" | "refresh";

/** The connection on whose behalf a sign-in runs. */
export interface SignInContext {
  log: TrafficLog;
  /** For each request. The wait for a person has a limit of its own. */
  timeoutMs: number;
  signal?: AbortSignal;
}

/** One sign-in attempt: it makes the requests, logs them, and can report how far it got. */
export class SignInAttempt {
  step: Step = "resource metadata";
  /** Who named each URL or origin that the user did not. */
  readonly suppliers = new Map<string, string>();
  /** The likely cause of any failure from here on. */
  suspect: string | undefined;
  readonly #lines: string[] = [];
  #last: OAuthResponse | undefined;

  constructor(
    private readonly target: HttpTarget,
    readonly context: SignInContext,
    /** Reports a fault that does not stop the sign-in. */
    readonly tolerate: (message: string) => void,
  ) {}

  /** What the SDK's functions call in place of the global `fetch`. */
  readonly fetchFn = async (url: string | URL, init: RequestInit = {}): Promise<Response> => {
    const { log, timeoutMs, signal } = this.context;
    const deadline = AbortSignal.timeout(Math.min(timeoutMs, LONGEST_TIMER_MS));
    const options = { ...init, signal: AbortSignal.any(signal ? [signal, deadline] : [deadline]) };
    try {
      return await exchange(this.target, new URL(url), options, log, (hop) => this.record(hop));
    } catch (error) {
      const supplier = this.#supplierOf(String(url));
      if (!deadline.aborted) throw supplier ? withSupplier(error, supplier) : error;
      const message = `${url} did not answer within ${formatDuration(timeoutMs)}.`;
      const help = `${supplier ? `${supplierHelp(supplier)} ` : ""}${advice`If it needs longer, raise {timeout}.`}`;
      throw new Problem({ code: "timeout", message, help });
    }
  };

  record(exchanged: OAuthResponse): void {
    const entry: OAuthExchange = { kind: "oauth", step: this.step, ...exchanged };
    const { log } = this.context;
    log.add(log.redactor.data(entry));
    this.#last = exchanged;
    for (const fault of smallFaults(entry)) this.tolerate(fault);
    const place = this.step === "authorization" ? exchanged.url.replace(/\?.*/, "") : exchanged.url;
    this.note(`${exchanged.method} ${place} → ${exchanged.status ?? exchanged.error ?? "redirected back"}`);
  }

  note(text: string): void {
    this.#lines.push(this.context.log.excerpt(`${this.step}: ${text}`));
  }

  /** The failure, with its step and all that was tried before it. */
  failure(error: unknown): Problem {
    const { log, signal } = this.context;
    if (signal?.aborted) return new Problem({ code: "cancelled", message: "The sign-in was cancelled." });
    if (isProblem(error, "usage", "file")) return error;
    const { message, help, evidence = [] } = explain(error, this.#last, log);
    const { url = "", status } = this.#last ?? {};
    const supplier = (status === 404 || status === 405) && this.suppliers.get(url);
    const steps = this.#lines.length > 0 ? [{ label: "steps", text: this.#lines.join("\n") }] : [];
    return new Problem(
      log.redactor.data({
        code: "auth",
        message: `The sign-in failed at the ${this.step} step. ${message}`,
        help: this.suspect ?? help ?? (supplier ? supplierHelp(supplier) : undefined),
        evidence: [...evidence, ...steps],
      }),
    );
  }

  #supplierOf(url: string): string | undefined {
    const isOfIssuer = this.step === "server metadata";
    return this.suppliers.get(isOfIssuer ? new URL(url).origin : url);
  }
}

/** Faults in a response that do not stop the sign-in. */
function smallFaults({ step, url, status = 0, response }: OAuthExchange): string[] {
  // Discovery moves on to the next place, and may end at another authorization server than the one that was meant.
  if (step === "resource metadata" && status >= 500) return [`${url} was answered with HTTP ${status}.`];
  if (!isSuccess(status)) return [];
  const [nulls, type = "Bearer"] = [nullFields(response), textAt(response, "token_type")];
  return [
    ...(nulls.length > 0 ? [`${url} gives null for ${nulls.join(", ")}. Leave such fields out.`] : []),
    ...(/^bearer$/i.test(type) ? [] : [`${url} gives a token of type ${type}. It is sent as a Bearer token.`]),
  ];
}
