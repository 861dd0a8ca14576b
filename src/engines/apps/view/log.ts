// What a host saw of one view. The browser writes it, and the web UI and the headless check judge it alike.
import { isObject, type Json, type JsonObject } from "../../../base/json/value.js";

export const DISPLAY_MODES = ["inline", "fullscreen", "pip"] as const;
export type DisplayMode = (typeof DISPLAY_MODES)[number];

/** The bounds of an inline view's height, and its height until it reports one. */
export const HEIGHT = { least: 24, first: 320, most: 4000 };

/** The view as it is on screen. */
export interface ViewState {
  text: string;
  /** Whether there is anything to see. */
  isPainted: boolean;
  /** A hash, which changes with the markup. */
  markup: number;
  /** The colours of its page and its first text. */
  colors: string;
  /** Text that cannot be told from its background. */
  illegible: string[];
  frameHeight: number;
  /** The height that it would take if it were free to. */
  contentHeight: number;
  /** Its content grows with its frame, as with 100vh. */
  followsFrame: boolean;
}

/** What the sandbox sees inside the frame. */
export type Observation =
  | { kind: "console"; text: string }
  | { kind: "exception"; text: string }
  /** `url` is `eval` for code from a string. */
  | { kind: "blocked"; directive: string; url: string }
  | { kind: "load-failed"; element: string; url: string }
  /** Sent before the answer to ui/initialize had reached the view. */
  | { kind: "early"; method: string }
  /** It looked for ChatGPT's `window.openai`. */
  | { kind: "openai" }
  /** When it has settled, and when the frame fills or empties. */
  | { kind: "state"; state: ViewState };

export type ViewEntry =
  | Observation
  /** `fault` says why a message of the view is not valid. */
  | { kind: "message"; from: "view" | "host"; message: Json; fault?: string }
  /** The view called a tool that is not visible to apps. */
  | { kind: "hidden-tool"; tool: string }
  /** We kept something from the view that a real host would have given it. */
  | { kind: "withheld"; text: string; help?: string }
  /** The log is full, and takes only states from here on. */
  | { kind: "overflow" };

export type ViewLog = readonly ViewEntry[];

export const METHODS = {
  initialize: "ui/initialize",
  initialized: "ui/notifications/initialized",
  partial: "ui/notifications/tool-input-partial",
  input: "ui/notifications/tool-input",
  result: "ui/notifications/tool-result",
  context: "ui/notifications/host-context-changed",
  size: "ui/notifications/size-changed",
  mode: "ui/request-display-mode",
  teardown: "ui/resource-teardown",
  call: "tools/call",
} as const;

export function entriesOfKind<Kind extends ViewEntry["kind"]>(
  log: ViewLog,
  kind: Kind,
): Extract<ViewEntry, { kind: Kind }>[] {
  return log.filter((entry): entry is Extract<ViewEntry, { kind: Kind }> => entry.kind === kind);
}

export interface Sent {
  message: JsonObject;
  fault?: string;
  /** Its place in the log. */
  index: number;
}

/** The messages of one side, or only those with this method. */
export function sentBy(log: ViewLog, from: "view" | "host", method?: string): Sent[] {
  return log.flatMap((entry, index) => {
    if (entry.kind !== "message" || entry.from !== from || !isObject(entry.message)) return [];
    const { message, fault } = entry;
    return method === undefined || message.method === method ? [{ message, fault, index }] : [];
  });
}

export function answerTo(log: ViewLog, from: "view" | "host", request: Sent): Sent | undefined {
  return sentBy(log, from).find(
    ({ message, index }) => index > request.index && message.method === undefined && message.id === request.message.id,
  );
}

export function stateOf(log: ViewLog): ViewState | undefined {
  return entriesOfKind(log, "state").at(-1)?.state;
}

/** The place in the log at which the handshake was complete. */
export function handshakeEnd(log: ViewLog): number | undefined {
  const accepted = sentBy(log, "view", METHODS.initialize).find(({ fault }) => fault === undefined);
  return accepted && sentBy(log, "view", METHODS.initialized).find(({ index }) => index > accepted.index)?.index;
}
