import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, FrameLocator, Page, Request } from "playwright-core";
import { bundledFile } from "../../../base/files/bundled.js";
import { stringifyJson } from "../../../base/json/codec.js";
import type { Json } from "../../../base/json/value.js";
import { advice } from "../../../base/report/advice.js";
import { isProblem, messageOf, Problem } from "../../../base/report/problem.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import { formatDuration } from "../../../base/text/escape.js";
import type { NetworkSettings } from "../../../wire/target/remote-settings.js";
import { AddressRefused } from "../../../wire/transport/guard.js";
import { listenOnLoopback } from "../../../wire/transport/listen.js";
import { openSandbox } from "../sandbox.js";
import { DECLINED, type Forward, type HostOptions } from "../view/host-options.js";
import type { ViewLog, ViewState } from "../view/log.js";
import type { ViewRequests, Withheld } from "../view-requests.js";
import type { ViewSource } from "../view-source.js";
import { openGuardProxy } from "./guard-proxy.js";

const VIEWPORT = { width: 720, height: 720 };
const PHONE_WIDTH = 480;
/** A request that stays open longer is taken for a stream. */
const LONGEST_LOAD_MS = 10_000;
const MOST_LOAD_ROUNDS = 5;
const POLL_MS = 20;

export interface PageSettings {
  source: ViewSource;
  requests: ViewRequests;
  network: NetworkSettings;
  redactor: Redactor;
  /** For a request to the server. A step in the browser gets twice that. */
  timeoutMs: number;
  signal?: AbortSignal;
  theme?: HostOptions["theme"];
  width?: number;
}

export type Mount = Pick<HostOptions, "displayModes" | "refusesModes" | "withoutStyles" | "isInstant"> & {
  isReplay?: boolean;
};

type Clip = Record<"x" | "y" | "width" | "height", number>;
type HostMethod = "sendPartialInput" | "sendInput" | "sendResult" | "update" | "tearDown" | "record" | "settle";

/** Runs `work` with a page that shows one view at a time. Nothing of it is left afterwards. */
export async function withViewPage<T>(
  browser: Browser,
  settings: PageSettings,
  work: (page: ViewPage) => Promise<T>,
): Promise<T> {
  const { source, network, theme = "light", width = VIEWPORT.width } = settings;
  const opened: { close(): Promise<void> }[] = [];
  const kept = <Open extends (typeof opened)[number]>(each: Open): Open => {
    opened.unshift(each);
    return each;
  };
  try {
    const script = readFileSync(bundledFile("view/headless.js"));
    const host = kept(
      await listenOnLoopback(0, ({ url }, response) => {
        if (url === "/host.js") return void response.writeHead(200, { "Content-Type": "text/javascript" }).end(script);
        const headers = { "Content-Type": "text/html", "Content-Security-Policy": `frame-src ${sandbox.url}` };
        response.writeHead(200, headers).end('<!doctype html><meta charset="utf-8"><script src="/host.js"></script>');
      }),
    );
    const sandbox = kept(await openSandbox(source.csp, host.origin));
    const own = [host.origin, new URL(sandbox.url).origin];
    const onFailure = (url: URL, error: unknown): Promise<void> => view.withhold(unreached(url, error));
    const proxy = kept(await openGuardProxy({ network, csp: source.csp, own, onFailure }));
    const context = kept(
      await browser.newContext({
        proxy: { server: proxy.origin, bypass: "<-loopback>" },
        viewport: { ...VIEWPORT, width },
        colorScheme: theme,
        locale: "en-US",
        acceptDownloads: false,
      }),
    );
    const view: ViewPage = new ViewPage(await context.newPage(), sandbox.url, settings);
    await view.open(host.origin);
    return await work(view);
  } finally {
    for (const each of opened) await each.close().catch(() => {});
  }
}

function unreached({ host }: URL, error: unknown): Withheld {
  if (error instanceof AddressRefused)
    return { kind: "withheld", text: `Its request to ${host} was refused: ${error.message}.` };
  const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error);
  return {
    kind: "withheld",
    text: `Its request to ${host} failed (${cause}).`,
    help: "Run it where that host can be reached.",
  };
}

/** Drives the browser's host. */
export class ViewPage {
  readonly #loading = new Set<Request>();
  #loads = 0;
  #isReplay = false;

  constructor(
    private readonly page: Page,
    private readonly sandboxUrl: string,
    private readonly settings: PageSettings,
  ) {}

  /** The view's own document. */
  get content(): FrameLocator {
    return this.page.frameLocator("iframe").frameLocator("body > iframe");
  }

  async open(origin: string): Promise<void> {
    const { page } = this;
    // `step` has the one time limit.
    page.setDefaultTimeout(0);
    page.on("request", (request) => {
      if (request.url().startsWith(origin) || request.url() === this.sandboxUrl) return;
      if (/^(?:media|eventsource)$/.test(request.resourceType())) return;
      this.#loading.add(request);
      this.#loads++;
    });
    page.on("requestfinished", (request) => this.#loading.delete(request));
    page.on("requestfailed", (request) => this.#loading.delete(request));
    await page.exposeBinding("forward", async ({ frame }, ...[method, params]: Parameters<Forward>) => {
      // The driver puts a binding into every frame.
      if (frame !== page.mainFrame()) return undefined;
      const answer = this.settings.requests.answer(method, params, this.#isReplay);
      if (answer instanceof Promise) return answer;
      await this.withhold(answer);
      return DECLINED;
    });
    await this.step(page.goto(origin));
  }

  /** Replaces the view with a fresh one. */
  async mount({ isReplay = false, ...mount }: Mount = {}): Promise<void> {
    const { source, theme, width = VIEWPORT.width } = this.settings;
    const platform = width <= PHONE_WIDTH ? "mobile" : "web";
    const options: HostOptions = { ...source, sandboxUrl: this.sandboxUrl, theme, platform, ...mount };
    this.#isReplay = isReplay;
    await this.#evaluate(`window.host?.close(); void (window.host = mount(${literal(options)}))`);
    this.#loading.clear();
  }

  call<Result = void>(method: HostMethod, value?: Json): Promise<Result> {
    return this.#evaluate(`host.${method}(${value === undefined ? "" : literal(value)})`);
  }

  press(key: string): Promise<void> {
    return this.page.keyboard.press(key);
  }

  withhold(withheld: Withheld): Promise<void> {
    return this.call("record", withheld);
  }

  /** Waits for the view's work and for what it loads. */
  async settle(): Promise<ViewState | undefined> {
    for (let round = 1; ; round++) {
      const [loads, wasLoading] = [this.#loads, this.#loading.size > 0];
      const state = await this.call<ViewState | undefined>("settle");
      if ((loads === this.#loads && !wasLoading) || round === MOST_LOAD_ROUNDS) return state;
      const deadline = performance.now() + LONGEST_LOAD_MS;
      while (this.#loading.size > 0 && performance.now() < deadline) await this.step(sleep(POLL_MS));
      this.#loading.clear();
    }
  }

  async log(): Promise<ViewLog> {
    return JSON.parse(await this.#evaluate("JSON.stringify(host.log)"));
  }

  /** A PNG in Base64. Text that the redactor would mask is covered. */
  async screenshot({ text }: ViewState): Promise<string> {
    const { redactor } = this.settings;
    const secrets = text.split(/[\n\t]/).filter((line) => redactor.text(line) !== line);
    const mask = secrets.map((line) => this.content.getByText(line.trim()));
    const clip = await this.#evaluate<Clip>("host.frame.getBoundingClientRect().toJSON()");
    const png = await this.step(
      this.page.screenshot({ clip, fullPage: true, mask, maskColor: "#444", caret: "initial" }),
    );
    return png.toString("base64");
  }

  /** A view can hang its page, and then nothing that is asked of the page ever ends. */
  async step<T>(work: Promise<T>): Promise<T> {
    const { signal, timeoutMs } = this.settings;
    const ended = new AbortController();
    const limit = sleep(2 * timeoutMs, undefined, {
      signal: AbortSignal.any([ended.signal, ...(signal ? [signal] : [])]),
    });
    const overdue = limit.then(() => {
      const message = `The view did not settle within ${formatDuration(2 * timeoutMs)}.`;
      throw new Problem({ code: "timeout", message, help: advice`Look for an endless loop, or raise {timeout}.` });
    });
    try {
      return await Promise.race([work, overdue]);
    } catch (error) {
      if (signal?.aborted) throw new Problem({ code: "cancelled", message: "Rendering the view was cancelled." });
      if (isProblem(error)) throw error;
      throw new Problem({ code: "spawn", message: `The browser failed: ${messageOf(error).split("\n")[0]}` });
    } finally {
      ended.abort();
    }
  }

  #evaluate<Result>(expression: string): Promise<Result> {
    return this.step(this.page.evaluate<Result>(expression));
  }
}

/** Parsed and not evaluated, so that a key named `__proto__` stays data. */
function literal(value: object | Json): string {
  return `JSON.parse(${JSON.stringify(stringifyJson(value as Json))})`;
}
