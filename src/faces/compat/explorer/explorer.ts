import { Redactor } from "../../../base/secrets/redact.js";
import type { ConnectOptions } from "../../../services/client/connect.js";
import { type PendingSignIn, SignIns } from "../../web/oauth/sign-ins.js";
import { type Plan, Server } from "../../web/servers/server.js";
import { guarded, type WebSettings } from "../../web/settings.js";

const CONNECT_TIMEOUT_MS = 10_000;

/**
 * The one connection behind MCP Explorer's routes. They need no token, so it shares nothing with the app: no server,
 * no sign-in, and no redactor, whose masks would confirm a guess at a secret.
 */
export class Explorer {
  readonly signIns: SignIns;
  readonly redactor = new Redactor();
  #server: Server | undefined;
  #closings: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly settings: WebSettings,
    private readonly options: ConnectOptions,
  ) {
    this.signIns = new SignIns(settings);
  }

  get server(): Server | undefined {
    return this.#server;
  }

  /** Replaces the connection. Resolves when the new one is made, has failed, or waits for a person. */
  async connect(plan: Plan): Promise<Server> {
    void this.disconnect();
    const { timeoutMs, maxTimeMs, limits, startupTimeoutMs = CONNECT_TIMEOUT_MS } = this.options;
    const server = new Server(
      "explorer",
      { ...plan, plainHost: true },
      {
        prepare: (target) => this.signIns.attach(guarded(target, this.settings)),
        options: { timeoutMs, maxTimeMs, limits, startupTimeoutMs, redactor: this.redactor },
      },
    );
    this.#server = server;
    await this.untilPersonIsNeeded(server.connect(), this.signIns.pending);
    return server;
  }

  /** Stops waiting for the work once it needs a sign-in that is not in `ignored`. */
  async untilPersonIsNeeded<T>(work: Promise<T> | undefined, ignored: PendingSignIn[] = []): Promise<T | undefined> {
    let stopListening = (): void => {};
    const isNew = ({ id }: PendingSignIn): boolean => !ignored.some((other) => other.id === id);
    const needed = new Promise<undefined>((resolve) => {
      const look = (): void => void (this.signIns.pending.some(isNew) && resolve(undefined));
      stopListening = this.signIns.changes.add(look);
      look();
    });
    return Promise.race([work, needed]).finally(stopListening);
  }

  async disconnect(): Promise<void> {
    this.#closings = Promise.all([this.#closings, this.#server?.disconnect()]);
    this.#server = undefined;
    await this.#closings;
  }
}
