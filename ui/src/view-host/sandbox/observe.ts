import type { Observation } from "../../../../src/engines/apps/view/log.js";

export type ViewWindow = Window & typeof globalThis;

/** Reports what goes wrong inside the frame, which no page outside it can see. */
export function observe(view: ViewWindow, report: (observation: Observation) => void): void {
  const blocked = ({ effectiveDirective, blockedURI }: SecurityPolicyViolationEvent): void =>
    report({ kind: "blocked", directive: effectiveDirective, url: blockedURI });
  // A view that navigates its own frame breaks the policy of the page around it.
  for (const each of [view, window]) each.addEventListener("securitypolicyviolation", blocked, true);

  const failed = (event: Event): void => {
    if (event.target === view) {
      const { error, message } = event as ErrorEvent;
      // The browser's remark that it put off a resize, which harms nothing.
      if (!message?.startsWith("ResizeObserver loop")) report({ kind: "exception", text: textOf(error ?? message) });
      return;
    }
    const element = event.target as Element;
    const written = element.getAttribute("src") ?? element.getAttribute("href");
    if (!written) return;
    const { href } = new URL(written, view.document.baseURI);
    // The sandbox's port differs from run to run.
    report({ kind: "load-failed", element: element.localName, url: href.startsWith(`${origin}/`) ? written : href });
  };
  view.addEventListener("error", failed, true);
  view.addEventListener("unhandledrejection", ({ reason }) => report({ kind: "exception", text: textOf(reason) }));

  const logError = view.console.error;
  view.console.error = (...values: unknown[]): void => {
    report({ kind: "console", text: values.map(textOf).join(" ") });
    logError(...values);
  };

  // The SDK catches what a view's handlers throw and by default tells nobody, which is a common cause of a blank frame.
  const { prototype } = view.Promise;
  const { catch: onRejected } = prototype;
  prototype.catch = function <T>(this: Promise<unknown>, handler?: ((reason: unknown) => T | PromiseLike<T>) | null) {
    if (String(handler).includes("Uncaught error in notification handler"))
      this.then(undefined, (reason) => report({ kind: "exception", text: textOf(reason) }));
    return onRejected.call(this, handler) as Promise<T>;
  };

  Object.defineProperty(view, "openai", {
    configurable: true,
    get: () => void report({ kind: "openai" }),
    set: (value) => Object.defineProperty(view, "openai", { value, writable: true, configurable: true }),
  });
}

function textOf(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value);
  if ("message" in value) return `${"name" in value ? value.name : value.constructor?.name}: ${value.message}`;
  try {
    return JSON.stringify(value);
  } catch {
    return "(an object)";
  }
}
