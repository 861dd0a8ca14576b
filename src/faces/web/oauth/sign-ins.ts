import { isProblem, Problem } from "../../../base/report/problem.js";
import { Listeners } from "../../../services/client/listeners.js";
import type { Browser } from "../../../wire/target/remote-settings.js";
import { type HttpTarget, isHttpTarget, type Target, urlFault } from "../../../wire/target/target.js";
import type { WebSettings } from "../settings.js";

export const CALLBACK_PATH = "/oauth/callback";

/** A sign-in that waits for a person. */
export interface PendingSignIn {
  id: number;
  /** Of the MCP server. */
  url: string;
  /** The authorization server's page. */
  page: string;
}

interface Wait extends PendingSignIn {
  state: string | null;
  resolve(redirect: URL): void;
  reject(problem: Problem): void;
}

interface Account {
  /** Tokens are keyed by this object, so another SignIns cannot reach them. */
  browser: Browser;
  /** Each of the settings that it was used with has tokens of its own. */
  targets: Map<string, HttpTarget>;
  warnings: Listeners<string>;
}

/** OAuth through a web page. Waits are tracked here, since the page cannot tell what became of its pop-up. */
export class SignIns {
  readonly changes = new Listeners<void>();
  /** How the browser last reached us. */
  origin = "";
  readonly #accounts = new Map<string, Account>();
  readonly #waits = new Set<Wait>();
  #lastId = 0;

  constructor(private readonly settings: WebSettings) {}

  get pending(): PendingSignIn[] {
    return [...this.#waits].map(({ id, url, page }) => ({ id, url, page }));
  }

  redirectUriAt(origin: string): string {
    return this.settings.redirectUri ?? `${origin}${CALLBACK_PATH}`;
  }

  /** The target, set to sign in through the web UI if it uses OAuth. */
  attach(target: Target, warn?: (message: string) => void): Target {
    if (!isHttpTarget(target) || !target.oauth) return target;
    const { url, oauth } = target;
    const key = JSON.stringify([url, oauth.redirectUri]);
    const account = this.#accounts.get(key) ?? this.#newAccount(url, oauth.redirectUri);
    const attached = { ...target, oauth: { ...oauth, browser: account.browser } };
    this.#accounts.set(key, account);
    account.targets.set(JSON.stringify(attached), attached);
    if (warn) account.warnings.add(warn);
    return attached;
  }

  /** Hands a redirect to the sign-in whose `state` it carries. Each state is good once. */
  finish(redirect: URL): boolean {
    const state = redirect.searchParams.get("state");
    const wait = [...this.#waits].find((each) => state !== null && each.state === state);
    if (!wait) return false;
    this.#waits.delete(wait);
    wait.resolve(redirect);
    return true;
  }

  cancel(id: number): void {
    const wait = [...this.#waits].find((each) => each.id === id);
    wait?.reject(new Problem({ code: "auth", message: "You cancelled it." }));
  }

  /** Drops the tokens for one server, or for all. */
  async forget(url?: string): Promise<void> {
    const { signOut } = await import("../../../services/auth/index.js");
    const isMeant = (each: { url: string }): boolean => url === undefined || each.url === url;
    for (const { id } of this.pending.filter(isMeant)) this.cancel(id);
    for (const target of [...this.#accounts.values()].flatMap(({ targets }) => [...targets.values()]).filter(isMeant)) {
      try {
        signOut(target);
      } catch (error) {
        // Invalid settings never had a token, and must not stop the valid ones from being signed out.
        if (!isProblem(error, "usage")) throw error;
      }
    }
  }

  #newAccount(url: string, registered: string | undefined): Account {
    const warnings = new Listeners<string>();
    const ours = (): string => this.redirectUriAt(this.origin);
    const browser: Browser = {
      asksAgain: true,
      // A client that is registered with another loopback URL is listened for there, as on the command line.
      get redirectUri() {
        return registered === undefined || registered === ours() ? ours() : undefined;
      },
      open: (page, signal) => this.#wait(url, page, signal),
      warn: (message) => warnings.emit(message),
    };
    return { browser, targets: new Map(), warnings };
  }

  #wait(url: string, page: URL, over: AbortSignal): Promise<URL> {
    return new Promise((resolve, reject) => {
      const fault = urlFault(page.href);
      if (fault) throw new Problem({ code: "auth", message: fault });
      const wait = { id: ++this.#lastId, url, page: page.href, state: page.searchParams.get("state"), resolve, reject };
      this.#waits.add(wait);
      over.addEventListener("abort", () => {
        this.#waits.delete(wait);
        this.changes.emit();
      });
      this.changes.emit();
    });
  }
}
