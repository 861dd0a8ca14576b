import type { Observation } from "../../../../src/engines/apps/view/log.js";

export type ViewWindow = Window & typeof globalThis;

const CAUGHT = "Uncaught error in notification handler: ";
/** The browser puts this before a syntax error, since we write the page into its frame. */
const OUR_WRITE = "Failed to execute 'write' on 'Document': ";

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
      if (!message?.startsWith("ResizeObserver loop"))
        report({ kind: "exception", text: textOf(error ?? message).replace(OUR_WRITE, "") });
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
  // Its releases catch it in different ways, but each then makes an Error with the same words.
  const noted = (error: Error): Error => {
    if (error.message.startsWith(CAUGHT)) report({ kind: "exception", text: error.message.slice(CAUGHT.length) });
    return error;
  };
  view.Error = view.Error.prototype.constructor = new Proxy(view.Error, {
    apply: (...call) => noted(Reflect.apply(...call)),
    // A subclass may read its message from fields that are not set yet.
    construct: (own, args, target) =>
      target === view.Error ? noted(new own(...args)) : Reflect.construct(own, args, target),
  });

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
