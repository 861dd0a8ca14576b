// The one strict host, for the web UI and the headless check. It knows neither React nor a browser driver.
import "./without-eval.js";
import { AppBridge, type McpUiHostContext } from "@modelcontextprotocol/ext-apps/app-bridge";
import { approximate, type JsonObject } from "../../../src/base/json/value.js";
import { VERSION } from "../../../src/base/util/version.js";
import type { Forward, HostOptions, HostSettings } from "../../../src/engines/apps/view/host-options.js";
import {
  answerTo,
  DISPLAY_MODES,
  type DisplayMode,
  HEIGHT,
  METHODS,
  sentBy,
  type ViewEntry,
  type ViewState,
} from "../../../src/engines/apps/view/log.js";
import { isVisibleTo } from "../../../src/wire/protocol/apps.js";
import { SandboxLink } from "./link.js";
import { STYLE_VARIABLES } from "./styles.js";

const MOST_ENTRIES = 5000;
/** A view that never rests, such as a clock, is taken as it is after this many looks. */
const MOST_ROUNDS = 30;
/** How much of a view's own timers is waited for, by their nominal delays. */
const PATIENCE_MS = { usual: 2000, forAnswer: 5000 };

/** What a view may ask of its host. */
export interface HostCallbacks {
  /** Gets no call of a tool that is hidden from apps. */
  forward: Forward;
  /** Only for http and https. Without it, links are accepted and not opened. */
  openLink?(url: string): void;
  onEntry?(entry: ViewEntry): void;
  /** The view's request was granted. Lay the container out for that mode. */
  onDisplayMode?(mode: DisplayMode): void;
}

/** Puts a view into `container`, which gives it its width and, unless it is inline, its height. */
export class ViewHost {
  readonly log: ViewEntry[] = [];
  readonly frame = document.createElement("iframe");
  readonly #bridge: AppBridge;
  readonly #link: SandboxLink;
  readonly #resizes = new ResizeObserver(() => this.update({}));
  readonly #requests = new Set<Promise<unknown>>();
  /** What waits for the handshake. Undefined once that is complete. */
  #queue: (() => unknown)[] | undefined = [];
  #settings: HostSettings;
  #height = HEIGHT.first;
  #messages = 0;

  constructor(
    private readonly container: HTMLElement,
    private readonly options: HostOptions & HostCallbacks,
  ) {
    const { sandboxUrl, html, tool, csp, theme = "light", platform = "web", locale, isInstant } = options;
    this.#settings = { theme, platform, locale, displayMode: "inline" };
    const [content, sandbox] = [
      { text: {}, image: {} },
      { csp, permissions: {} },
    ];
    const capabilities = { openLinks: {}, serverTools: {}, serverResources: {}, logging: {}, sandbox };
    this.#bridge = new AppBridge(
      null,
      { name: "mcp-workbench", version: VERSION },
      { ...capabilities, message: content, updateModelContext: { ...content, structuredContent: {} } },
      { hostContext: this.#context() },
    );
    this.#link = new SandboxLink(this.frame, new URL(sandboxUrl).origin, { html, isInstant }, (event) =>
      this.record(event),
    );
    this.#answerRequests();
    void this.#bridge.connect(this.#link);

    Object.assign(this.frame, {
      title: String(tool.title ?? tool.name),
      referrerPolicy: "no-referrer",
      src: sandboxUrl,
    });
    this.frame.setAttribute("sandbox", "allow-scripts allow-same-origin allow-forms");
    Object.assign(this.frame.style, { display: "block", width: "100%", border: "0" });
    this.#layOut();
    container.append(this.frame);
    this.#resizes.observe(container);
  }

  get isReady(): boolean {
    return this.#queue === undefined;
  }

  /** The modes that both sides support. */
  get displayModes(): DisplayMode[] {
    const declared = this.#bridge.getAppCapabilities()?.availableDisplayModes;
    return this.#offered.filter((mode) => mode === "inline" || (declared?.includes(mode) ?? true));
  }

  // These three wait for the handshake, and keep their order.
  sendPartialInput(args: JsonObject): void {
    this.#whenReady(() => this.#bridge.sendToolInputPartial({ arguments: plain(args) }));
  }

  sendInput(args: JsonObject): void {
    this.#whenReady(() => this.#bridge.sendToolInput({ arguments: plain(args) }));
  }

  sendResult(result: JsonObject): void {
    this.#whenReady(() => this.#bridge.sendToolResult(plain(result)));
  }

  /** The view is told only what changed. */
  update(changes: Partial<HostSettings>): void {
    const { displayMode = this.#settings.displayMode } = changes;
    if (!this.displayModes.includes(displayMode)) return;
    this.#settings = { ...this.#settings, ...changes };
    this.#layOut();
    this.#whenReady(() => this.#bridge.setHostContext(this.#context()));
  }

  /** Waits until the view has done what it has begun. Logs its state, and returns it. */
  async settle(): Promise<ViewState | undefined> {
    let state = this.isReady ? undefined : await this.#watch(PATIENCE_MS.forAnswer, () => this.isReady);
    if (this.isReady) state = await this.#watch(PATIENCE_MS.usual, () => false);
    // A blank frame is an error, so it gets as long as the handshake does.
    if (state?.isPainted === false && sentBy(this.log, "host", METHODS.result).length > 0)
      state = await this.#watch(PATIENCE_MS.forAnswer, () => false);
    if (state) this.#add({ kind: "state", state });
    return state;
  }

  /** Tells the view that it is about to go, and gives it the time that it needs to answer. */
  async tearDown(): Promise<void> {
    if (!this.isReady) return;
    this.#bridge.teardownResource({}).catch(() => {});
    const isAnswered = (): boolean =>
      sentBy(this.log, "host", METHODS.teardown).some((request) => answerTo(this.log, "view", request));
    await this.#watch(PATIENCE_MS.forAnswer, isAnswered);
  }

  /** Removes the view at once. */
  close(): void {
    this.#resizes.disconnect();
    this.#queue = [];
    void this.#bridge.close();
    this.frame.remove();
  }

  record(entry: ViewEntry): void {
    if (entry.kind === "message") this.#messages++;
    if (this.log.length <= MOST_ENTRIES) this.#add(this.log.length === MOST_ENTRIES ? { kind: "overflow" } : entry);
  }

  #add(entry: ViewEntry): void {
    this.log.push(entry);
    this.options.onEntry?.(entry);
  }

  get #offered(): DisplayMode[] {
    return this.options.displayModes ?? [...DISPLAY_MODES];
  }

  async #watch(patienceMs: number, isEnough: () => boolean): Promise<ViewState | undefined> {
    for (let [round, left] = [1, patienceMs]; ; round++) {
      const before = this.#messages;
      await Promise.allSettled(this.#requests);
      const waited = await this.#link.wait({ height: this.frame.clientHeight, patienceMs: left > 0 ? patienceMs : 0 });
      const isQuiet = waited?.waitedMs === undefined && this.#messages === before;
      if (!waited || isQuiet || isEnough() || round === MOST_ROUNDS) return waited?.state;
      left -= waited.waitedMs ?? 0;
    }
  }

  #whenReady(send: () => unknown): void {
    if (this.#queue) this.#queue.push(send);
    else send();
  }

  #layOut(): void {
    const { displayMode, theme } = this.#settings;
    Object.assign(this.frame.style, {
      height: displayMode === "inline" ? `${this.#height}px` : "100%",
      colorScheme: theme,
    });
  }

  #context(): McpUiHostContext {
    const { theme, platform, locale = "en-US", displayMode } = this.#settings;
    const { clientWidth: width, clientHeight: height } = this.container;
    return {
      toolInfo: { tool: plain(this.options.tool) },
      theme,
      ...(!this.options.withoutStyles && { styles: { variables: STYLE_VARIABLES } }),
      displayMode,
      availableDisplayModes: this.#offered,
      containerDimensions: displayMode === "inline" ? { width, maxHeight: HEIGHT.most } : { width, height },
      locale,
      timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      userAgent: `mcp-workbench/${VERSION}`,
      platform,
      deviceCapabilities: { touch: platform === "mobile", hover: platform !== "mobile" },
      safeAreaInsets: { top: 0, right: 0, bottom: 0, left: 0 },
    };
  }

  #answerRequests(): void {
    const [bridge, { options }] = [this.#bridge, this];
    const forward = async <Result>(...asked: Parameters<Forward>): Promise<Result> => {
      const request = options.forward(...asked);
      this.#requests.add(request);
      const answer = await request.finally(() => this.#requests.delete(request));
      if ("error" in answer) throw Object.assign(new Error(answer.error.message), answer.error);
      return plain(answer.result);
    };
    bridge.addEventListener("initialized", () => {
      // A view whose ui/initialize was refused may say this all the same.
      if (!bridge.getAppCapabilities()) return;
      const queue = this.#queue ?? [];
      this.#queue = undefined;
      for (const send of queue) send();
    });
    bridge.addEventListener("sizechange", ({ height }) => {
      if (height === undefined || this.#settings.displayMode !== "inline") return;
      this.#height = Math.min(Math.max(Math.ceil(height), HEIGHT.least), HEIGHT.most);
      this.#layOut();
    });
    bridge.oncalltool = async ({ name, arguments: args = {} }) => {
      const tool = options.tools.find((each) => each.name === name);
      if (tool && isVisibleTo("app", tool)) return forward("tools/call", { name, arguments: args as JsonObject });
      this.record({ kind: "hidden-tool", tool: name });
      throw Object.assign(new Error(`The server has no tool "${name}" that is visible to apps.`), { code: -32602 });
    };
    bridge.onreadresource = ({ uri }) => forward("resources/read", { uri });
    const pageOf = ({ cursor }: { cursor?: string } = {}): JsonObject => (cursor === undefined ? {} : { cursor });
    bridge.onlistresources = (params) => forward("resources/list", pageOf(params));
    bridge.onlistresourcetemplates = (params) => forward("resources/templates/list", pageOf(params));
    bridge.onrequestdisplaymode = async ({ mode }) => {
      if (!options.refusesModes && this.displayModes.includes(mode)) {
        options.onDisplayMode?.(mode);
        this.update({ displayMode: mode });
      }
      return { mode: this.#settings.displayMode };
    };
    bridge.onopenlink = async ({ url }) => {
      if (!/^https?:\/\//i.test(url)) return { isError: true };
      options.openLink?.(url);
      return {};
    };
    // There is no conversation here, so these two only show in the log.
    bridge.onmessage = async () => ({});
    bridge.onupdatemodelcontext = async () => ({});
  }
}

/** A view reads numbers as doubles. The SDK's types are not checked: it gets what the server sent. */
function plain<Type>(value: JsonObject): Type {
  return approximate(value) as Type;
}
