// The view rules that one log can decide. It imports nothing of Node, since the web UI runs it too.
import { type Json, type JsonObject, listAt, objectAt, textAt, valueAt } from "../../../base/json/value.js";
import { claimsDestructive } from "../../../wire/protocol/annotations.js";
import { whyBlank } from "./blank.js";
import { blockedFault, type Fault, failedLoads, loadFault, thrown } from "./fault.js";
import { answerTo, entriesOfKind, HEIGHT, handshakeEnd, METHODS, sentBy, stateOf, type ViewLog } from "./log.js";
import type { ViewRuleId } from "./rules.js";

// A few pixels of a margin are not worth a finding.
const CLIPPED_PIXELS = 8;
const LOOP_REPORTS = 4;

/** Judges a view that has settled. A useless frame has one cause, and the rest would be its symptoms. */
export function judgeView(log: ViewLog, tools: JsonObject[]): Fault[] {
  const blank = whyBlank(log);
  const isAfterError = sentBy(log, "host", METHODS.result).some(({ message }) => isErrorResult(message));
  if (blank && (handshakeEnd(log) === undefined || !isAfterError)) return [blank];
  const thrown = exceptions(log);
  const isUnexplained = blank && !thrown.some(({ rule }) => rule === "apps/error-result");
  return [
    ...(isUnexplained
      ? [{ rule: "apps/error-result", message: "The view is blank after an error result." } as const]
      : []),
    ...handshake(log),
    ...messages(log),
    ...modes(log),
    ...calls(log, tools),
    ...thrown,
    ...requests(log),
    ...size(log),
    ...teardown(log),
  ];
}

function isErrorResult(message: JsonObject): boolean {
  return valueAt(message, "params", "isError") === true;
}

function handshake(log: ViewLog): Fault[] {
  const end = handshakeEnd(log) ?? 0;
  const early = entriesOfKind(log, "early").map(({ method }) => method);
  const requests = sentBy(log, "view").flatMap(({ message: { id, method }, index }) =>
    id !== undefined && typeof method === "string" && (index < end || early.includes(method)) ? [method] : [],
  );
  const faults = requests
    .filter((method) => method !== METHODS.initialize && method !== "ping")
    .map(
      (method): Fault => ({
        rule: "apps/waits-for-handshake",
        message: `The view sent ${method} before the handshake was complete.`,
      }),
    );
  if (early.includes(METHODS.initialized))
    faults.push({ rule: "apps/initializes", message: "The view did not await the answer to ui/initialize." });
  return faults;
}

function messages(log: ViewLog): Fault[] {
  return entriesOfKind(log, "message").flatMap(({ message, fault }): Fault[] => {
    if (fault === undefined) return [];
    const evidence = [{ label: "message", text: JSON.stringify(message) }];
    const name = textAt(message, "method") ?? "message";
    return [{ rule: "apps/message-shape", message: `The view's ${name} is not valid: ${fault}.`, evidence }];
  });
}

function modes(log: ViewLog): Fault[] {
  const opening = sentBy(log, "view", METHODS.initialize).find(({ fault }) => fault === undefined);
  if (!opening) return [];
  const declared = listAt(opening.message, "params", "appCapabilities", "availableDisplayModes");
  const offered = listAt(answerTo(log, "host", opening)?.message, "result", "hostContext", "availableDisplayModes");
  return sentBy(log, "view", METHODS.mode).flatMap(({ message, fault }) => {
    const mode = textAt(message, "params", "mode") ?? "";
    const unless = (list: Json[], rule: ViewRuleId, who: string): Fault[] =>
      fault || list.includes(mode) ? [] : [{ rule, message: `The view asked for ${mode}, which ${who}.` }];
    return [
      // Every view starts inline.
      ...unless([...declared, "inline"], "apps/modes-declared", "it does not declare"),
      ...unless(offered, "apps/mode-offered", "the host did not offer"),
    ];
  });
}

function calls(log: ViewLog, tools: JsonObject[]): Fault[] {
  const hidden = entriesOfKind(log, "hidden-tool").map(({ tool }): Fault => {
    const why = tools.some(({ name }) => name === tool) ? "is not visible to apps" : "the server does not list";
    return { rule: "apps/tool-visible", message: `The view called "${tool}", which ${why}.` };
  });
  const destructive = sentBy(log, "view", METHODS.call).flatMap(({ message, index }): Fault[] => {
    const tool = tools.find(({ name }) => name === textAt(message, "params", "name"));
    if (!tool || !claimsDestructive(tool) || !isPartialAt(log, index)) return [];
    return [
      {
        rule: "apps/partial-input",
        message: `Partial arguments made the view call "${tool.name}", which is destructive.`,
      },
    ];
  });
  return [...hidden, ...destructive];
}

function isPartialAt(log: ViewLog, at: number): boolean {
  const isBefore = (method: string): boolean => sentBy(log, "host", method).some(({ index }) => index < at);
  return isBefore(METHODS.partial) && !isBefore(METHODS.input);
}

/** An exception is blamed on what the host last told the view. */
function exceptions(log: ViewLog): Fault[] {
  const told = sentBy(log, "host");
  const isBlocked = entriesOfKind(log, "blocked").length > 0;
  const withheldAt = log.findIndex(({ kind }) => kind === "withheld" || kind === "hidden-tool");
  const refusals = sentBy(log, "view", METHODS.mode).flatMap((request) => {
    const answer = answerTo(log, "host", request);
    const isRefused = textAt(answer?.message, "result", "mode") !== textAt(request.message, "params", "mode");
    return answer && isRefused ? [answer.index] : [];
  });
  return log.flatMap((entry, at): Fault[] => {
    if (entry.kind !== "exception" || (withheldAt >= 0 && withheldAt < at)) return [];
    const { text } = entry;
    if (isBlocked && /Failed to fetch|NetworkError|Content Security Policy/i.test(text)) return [];
    if (/^(?:NotAllowedError|GeolocationPositionError)/.test(text))
      return [thrown("apps/permission-optional", " when a permission was denied", text)];
    const last = told.findLast(({ message, index }) => index < at && (message.method || refusals.includes(index)));
    if (last && refusals.includes(last.index))
      return [thrown("apps/mode-refusal", " when its display mode was refused", text)];
    if (last?.message.method === METHODS.partial)
      return [thrown("apps/partial-tolerated", " on partial arguments", text)];
    if (last?.message.method === METHODS.context)
      return [thrown("apps/context-merged", " on a partial change of context", text)];
    if (last?.message.method === METHODS.result && isErrorResult(last.message))
      return [thrown("apps/error-result", " on an error result", text)];
    return [thrown("apps/script-error", "", text)];
  });
}

function requests(log: ViewLog): Fault[] {
  const withheld = entriesOfKind(log, "withheld");
  const hasThrownOfEval = entriesOfKind(log, "exception").some(({ text }) => /eval/i.test(text));
  // A declared origin that we refused or could not reach may well be there for a host.
  const isOwn = ({ url }: { url: string }): boolean =>
    !withheld.some(({ text }) => text.includes(` to ${url.split("/")[2]} `));
  const blocked = entriesOfKind(log, "blocked")
    .filter(isOwn)
    .map((entry): Fault => {
      const fault = blockedFault(entry);
      if (entry.url !== "eval" || hasThrownOfEval) return fault;
      const help = "This is harmless if it is zod, which the official SDK uses: it tries eval once, then falls back.";
      return { ...fault, level: "note", message: `${fault.message} The view went on without it.`, help };
    });
  return [
    ...blocked,
    ...failedLoads(log).filter(isOwn).map(loadFault),
    ...withheld.map(({ text, help }): Fault => ({ rule: "apps/withheld", message: text, help })),
    ...entriesOfKind(log, "overflow").map(
      (): Fault => ({ rule: "apps/withheld", level: "warning", message: "The view sent more than its log can hold." }),
    ),
  ];
}

function size(log: ViewLog): Fault[] {
  const state = stateOf(log);
  if (!state?.isPainted) return [];
  const heights = sentBy(log, "view", METHODS.size)
    .map(({ message }) => objectAt(message, "params")?.height)
    .filter((height) => typeof height === "number")
    .filter((height, index, all) => height !== all[index - 1]);
  const last = heights.at(-1);
  if (last === undefined)
    return [{ rule: "apps/size-reported", message: "The view never reports its height, so a host clips or pads it." }];
  const steps = heights.slice(1).map((height, index) => Math.sign(height - (heights[index] ?? 0)));
  const direction = steps.at(-1);
  const isSteady = steps.length - 1 - steps.findLastIndex((step) => step !== direction) >= LOOP_REPORTS;
  // An animation also reports a run of heights, but its content has a height of its own to end at.
  const hasNoRest = state.followsFrame ? state.contentHeight !== state.frameHeight : last < HEIGHT.least;
  if (isSteady && hasNoRest) {
    const message = `The view ${direction === 1 ? "grows" : "shrinks"} endlessly: each height that it reports changes the next.`;
    return [{ rule: "apps/size-loop", message }];
  }
  if (last <= CLIPPED_PIXELS && !state.followsFrame && state.text !== "")
    return [{ rule: "apps/size-reported", message: `The view reports a height of ${last}px, so a host hides it.` }];
  const isClipped = !state.followsFrame && state.contentHeight > Math.max(last, state.frameHeight) + CLIPPED_PIXELS;
  if (!isClipped || last >= HEIGHT.most) return [];
  const evidence = [{ label: "height", text: `${last}px reported, ${state.contentHeight}px needed` }];
  return [{ rule: "apps/size-reported", message: "The view is clipped: it is taller than it reports.", evidence }];
}

function teardown(log: ViewLog): Fault[] {
  // An error is an answer too: the SDK gives one unless the view has a handler.
  const isUnanswered = sentBy(log, "host", METHODS.teardown).some((request) => !answerTo(log, "view", request));
  return isUnanswered
    ? [{ rule: "apps/teardown-answered", message: "The view did not answer ui/resource-teardown." }]
    : [];
}
