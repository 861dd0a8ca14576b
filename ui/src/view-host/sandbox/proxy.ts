// The script of the sandbox's page. It loads the view into a frame of its own, and relays between it and the host.
import { METHODS, type Observation } from "../../../../src/engines/apps/view/log.js";
import { isPainted, measure } from "./measure.js";
import { RESERVED, type ResourceReady, SANDBOX, type Wait } from "./messages.js";
import { observe, type ViewWindow } from "./observe.js";
import { Work } from "./work.js";

const MOST_FRAMES_FOR_RESIZE = 60;

const hostOrigin = document.body.dataset.host ?? "";
const frame = document.createElement("iframe");
let loaded: { page: Document; work: Work; isInstant?: boolean } | undefined;
let handshake: { id?: unknown; isAnswered?: boolean } = {};
/** Counts what the view does, so that a wait can tell whether it did anything. */
let activity = 0;
/** Ends a wait early, since the host may be waiting for just this. */
let onAnswer = (): void => {};

const toHost = (message: unknown): void => parent.postMessage(message, hostOrigin);
const notify = (method: string, params: object): void => toHost({ jsonrpc: "2.0", method, params });
const report = (observation: Observation): void => notify(SANDBOX.observed, observation);
const nextFrame = (): Promise<unknown> => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

function load({ html, isInstant }: ResourceReady): void {
  frame.title = "View";
  frame.setAttribute("sandbox", "allow-scripts allow-same-origin allow-forms");
  frame.style.cssText = "position:fixed;inset:0;width:100%;height:100%;border:0";
  document.documentElement.style.colorScheme = "light dark";
  const write = (): void => {
    const view = frame.contentWindow as ViewWindow;
    // Opening a document removes its listeners. Ours go in before its first byte, so the HTML needs no change.
    const page = view.document.open();
    observe(view, report);
    loaded = { page, work: new Work(view, page), isInstant };
    watchPaint(page);
    page.write(html);
    page.close();
  };
  frame.addEventListener("load", () => setTimeout(write), { once: true });
  document.body.append(frame);
}

function watchPaint(page: Document): void {
  let [wasPainted, isDue] = [false, false];
  const look = (): void => {
    isDue = false;
    if (isPainted(page) === wasPainted) return;
    wasPainted = !wasPainted;
    report({ kind: "state", state: measure(frame, page) });
  };
  new MutationObserver((records) => {
    // Measuring sets the root's height.
    if (records.every(({ type, target }) => type === "attributes" && target === page.documentElement)) return;
    activity++;
    if (!isDue) setTimeout(look, 250);
    isDue = true;
  }).observe(page, { subtree: true, childList: true, characterData: true, attributes: true });
}

async function wait({ id, height, patienceMs }: Wait): Promise<void> {
  const before = activity;
  const answered = new Promise<number>((resolve) => {
    onAnswer = () => resolve(0);
  });
  while (loaded?.page.readyState !== "complete") await nextFrame();
  for (let count = 0; innerHeight !== height && count < MOST_FRAMES_FOR_RESIZE; count++) await nextFrame();
  // A resize is noticed in one frame and reported in the next.
  await nextFrame();
  await nextFrame();
  const waitedMs =
    (await Promise.race([answered, loaded.work.next(patienceMs)])) ?? (activity > before ? 0 : undefined);
  notify(SANDBOX.waited, { id, waitedMs, state: measure(frame, loaded.page) });
}

function fromHost(message: { id?: unknown; method?: string; params?: unknown }): void {
  const { id, method, params } = message;
  if (method === SANDBOX.resourceReady) return void (frame.isConnected || load(params as ResourceReady));
  if (method === SANDBOX.wait) return void wait(params as Wait);
  if (method === undefined && id === handshake.id) handshake.isAnswered = true;
  activity++;
  frame.contentWindow?.postMessage(message, origin);
  if (method === METHODS.result) requestAnimationFrame(() => setTimeout(() => loaded?.work.releaseTimers()));
}

function fromView(message: { id?: unknown; method?: unknown } | null | undefined): void {
  const method = typeof message?.method === "string" ? message.method : "";
  if (method.startsWith(RESERVED)) return;
  activity++;
  // Only here is the order certain: the host is in another process.
  if (method === METHODS.initialize) handshake = { id: message?.id, isAnswered: handshake.isAnswered };
  else if (method && !handshake.isAnswered) report({ kind: "early", method });
  if (method === METHODS.initialized && loaded?.isInstant && handshake.isAnswered) {
    loaded.isInstant = false;
    loaded.work.holdTimers();
  }
  toHost(message);
  if (method === METHODS.initialized || (!method && message?.id !== undefined)) onAnswer();
}

addEventListener("message", ({ source, origin: sender, data }) => {
  if (source === parent && sender === hostOrigin) fromHost(data);
  else if (source === frame.contentWindow && sender === origin) fromView(data);
});
notify(SANDBOX.proxyReady, {});
