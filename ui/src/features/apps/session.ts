import { stringifyJson } from "../../../../src/base/json/codec.js";
import { type JsonObject, objectAt } from "../../../../src/base/json/value.js";
import type { Finding } from "../../../../src/base/report/finding.js";
import { whyBlank } from "../../../../src/engines/apps/view/blank.js";
import { findingsOf } from "../../../../src/engines/apps/view/fault.js";
import { type Answer, DECLINED, type HostSettings } from "../../../../src/engines/apps/view/host-options.js";
import { judgeView } from "../../../../src/engines/apps/view/judge.js";
import type { DisplayMode, ViewEntry } from "../../../../src/engines/apps/view/log.js";
import type { ShownView } from "../../../../src/faces/web/apps/show.js";
import { call } from "../../api/client.js";
import type { Store } from "../../state/store.js";
import { ViewHost } from "../../view-host/host.js";
import { LogRelay } from "./log-relay.js";

/** A call that waits for the user's word. */
export interface AskedCall {
  id: number;
  name: string;
  args: JsonObject;
  answer(isAllowed: boolean): void;
}

export interface SessionState {
  displayMode: DisplayMode;
  /** Those that the view supports. */
  displayModes: DisplayMode[];
  asked: AskedCall[];
  /** The latest that the view wants opened. */
  link?: string;
  findings: Finding[];
  /** The first finding says why there is nothing to see. */
  isBlank?: boolean;
  /** Nothing has come from the sandbox. */
  isSilent?: boolean;
}

export const FIRST_STATE: SessionState = { displayMode: "inline", displayModes: [], asked: [], findings: [] };

const MOST_ASKED = 20;
const SILENCE_MS = 15_000;
const TEARDOWN_MS = 1000;
const JUDGE_AFTER_MS = 200;

/** One view on the page: its host, what it asks of the user, and what is wrong with it. */
export class ViewSession {
  readonly #box = document.createElement("div");
  readonly #host: ViewHost;
  readonly #relay: LogRelay;
  readonly #closing = new AbortController();
  readonly #allowed = new Set<string>();
  #lastId = 0;
  #isSettled = false;
  #judging: ReturnType<typeof setTimeout> | undefined;

  constructor(
    container: HTMLElement,
    private readonly serverId: string,
    private readonly view: ShownView,
    private readonly state: Store<SessionState>,
    settings: Omit<HostSettings, "displayMode">,
  ) {
    const { signal } = this.#closing;
    this.#box.className = "app-box";
    container.append(this.#box);
    this.#relay = new LogRelay(serverId);
    this.#host = new ViewHost(this.#box, {
      ...view,
      ...settings,
      forward: (method, params) =>
        method === "tools/call"
          ? this.#callTool(String(params.name), objectAt(params, "arguments") ?? {})
          : call("apps.read", { serverId, method, paramsJson: stringifyJson(params) }, { signal }),
      openLink: (link) => this.#change({ link }),
      onDisplayMode: (displayMode) => this.#change({ displayMode }),
      onEntry: (entry) => this.#see(entry),
    });
    this.#host.sendInput(view.input);
    this.#host.sendResult(view.result);
    void this.#host.settle().then(() => {
      this.#isSettled = true;
      this.#judge();
    });
    setTimeout(() => this.#change({ isSilent: !this.#isSettled && this.#host.log.length === 0 }), SILENCE_MS);
  }

  update(settings: Partial<HostSettings>): void {
    this.#host.update(settings);
  }

  /** Lets this view call the tool from now on. */
  allow(name: string): void {
    this.#allowed.add(name);
    for (const asked of this.state.get().asked) if (asked.name === name) asked.answer(true);
  }

  /** Call it while the container is still on the page. A browser that can move a frame lets the view say goodbye. */
  async close(): Promise<void> {
    for (const asked of this.state.get().asked) asked.answer(false);
    this.#closing.abort();
    if ("moveBefore" in document.body) {
      Object.assign(this.#box, { className: "app-box parked", inert: true });
      document.body.moveBefore(this.#box, null);
      await Promise.race([this.#host.tearDown(), new Promise((resolve) => setTimeout(resolve, TEARDOWN_MS))]);
    }
    this.#host.close();
    this.#box.remove();
  }

  async #callTool(name: string, args: JsonObject): Promise<Answer> {
    const { signal } = this.#closing;
    if (signal.aborted || !(this.#allowed.has(name) || (await this.#ask(name, args)))) {
      this.#host.record({ kind: "withheld", text: `Its call of "${name}" was not allowed.` });
      return DECLINED;
    }
    const request = { serverId: this.serverId, name, argumentsJson: stringifyJson(args) };
    return call("apps.call", request, { signal });
  }

  #ask(name: string, args: JsonObject): Promise<boolean> {
    return new Promise((resolve) => {
      const { asked } = this.state.get();
      if (asked.length >= MOST_ASKED) return resolve(false);
      const id = ++this.#lastId;
      const answer = (isAllowed: boolean): void => {
        this.#change({ asked: this.state.get().asked.filter((each) => each.id !== id) });
        resolve(isAllowed);
      };
      this.#change({ asked: [...asked, { id, name, args, answer }] });
    });
  }

  #see(entry: ViewEntry): void {
    this.#relay.see(entry);
    if (entry.kind === "blocked") this.#explain(URL.parse(entry.url));
    this.#judging ??= setTimeout(() => this.#judge(), JUDGE_AFTER_MS);
  }

  /** A view is not to blame for an origin that it declares and the outbound guard refuses. */
  #explain(url: URL | null): void {
    const refusal = this.view.refused.find(({ host }) =>
      host.startsWith("*.") ? url?.hostname.endsWith(host.slice(1)) : url?.hostname === host,
    );
    if (refusal)
      this.#host.record({ kind: "withheld", text: `Its request to ${url?.host} was refused: ${refusal.why}.` });
  }

  #judge(): void {
    this.#judging = undefined;
    const { log, isReady, displayModes } = this.#host;
    this.#change({ displayModes: isReady ? displayModes : [], isSilent: false });
    if (!this.#isSettled) return;
    const findings = findingsOf(judgeView(log, this.view.tools), String(this.view.tool.name));
    const shown = findings.filter(({ level, rule }) => level !== "note" || rule === "apps/withheld");
    this.#change({ findings: shown, isBlank: whyBlank(log) !== undefined });
  }

  #change(changes: Partial<SessionState>): void {
    if (!this.#closing.signal.aborted) this.state.update((state) => ({ ...state, ...changes }));
  }
}
