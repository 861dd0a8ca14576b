import { valueAt } from "../../../base/json/value.js";
import { blockedFault, type Fault, failedLoads, loadFault, thrown } from "./fault.js";
import { entriesOfKind, handshakeEnd, METHODS, sentBy, stateOf, type ViewLog } from "./log.js";

const NO_HANDSHAKE = "The view never completes the handshake, so it gets no data.";
const NOTHING_SHOWN = "The view stays blank.";

/** The one cause for which the frame is useless, if it is. Ask once the view has settled. */
export function whyBlank(log: ViewLog): Fault | undefined {
  const isReady = handshakeEnd(log) !== undefined;
  if (isReady && (sentBy(log, "host", METHODS.result).length === 0 || stateOf(log)?.isPainted !== false))
    return undefined;
  const cause = (isReady ? undefined : refusedHandshake(log)) ?? brokenPage(log) ?? lastResort(log, isReady);
  const message = [isReady ? NOTHING_SHOWN : NO_HANDSHAKE, cause.message].join(" ").trim();
  // What we withheld is no fault of the view.
  return { ...cause, message, level: cause.rule === "apps/withheld" ? "warning" : "error" };
}

function refusedHandshake(log: ViewLog): Fault | undefined {
  const [request] = sentBy(log, "view", METHODS.initialize);
  if (!request) {
    const isPlain = sentBy(log, "view", "initialize").length > 0;
    return isPlain ? { rule: "apps/initialize-shape", message: "It sends initialize, not ui/initialize." } : undefined;
  }
  if (request.fault === undefined) return undefined;
  const has = (key: string): boolean => valueAt(request.message, "params", key) !== undefined;
  if (has("clientInfo") && !has("appInfo"))
    return { rule: "apps/initialize-shape", message: "Its ui/initialize has clientInfo instead of appInfo." };
  if (!has("appCapabilities"))
    return { rule: "apps/app-capabilities", message: "Its ui/initialize has no appCapabilities." };
  return { rule: "apps/initialize-shape", message: `Its ui/initialize is not valid: ${request.fault}.` };
}

/** What kept its code from running, the likeliest cause first. */
function brokenPage(log: ViewLog): Fault | undefined {
  const [withheld] = entriesOfKind(log, "withheld");
  if (withheld) return { rule: "apps/withheld", message: withheld.text, help: withheld.help };
  const [exception] = entriesOfKind(log, "exception");
  const blocked = entriesOfKind(log, "blocked");
  // Libraries try eval and go on without it, so it is the cause only if that threw.
  const script = blocked.find(({ directive, url }) =>
    /eval$/.test(url) ? /eval/i.test(exception?.text ?? "") : directive.startsWith("script"),
  );
  if (script) return blockedFault(script);
  const missing = failedLoads(log).find(({ element }) => element === "script");
  if (missing) return loadFault(missing);
  if (entriesOfKind(log, "openai").length > 0 && handshakeEnd(log) === undefined)
    return { rule: "apps/initializes", message: "It expects window.openai, which only ChatGPT provides." };
  const request = blocked.find(({ url }) => !/eval$/.test(url));
  const isOfRequest = exception ? /fetch|network/i.test(exception.text) : handshakeEnd(log) !== undefined;
  if (request && isOfRequest) return blockedFault(request);
  return exception && thrown("apps/script-error", "", exception.text);
}

function lastResort(log: ViewLog, isReady: boolean): Fault {
  const evidence = entriesOfKind(log, "console")
    .slice(0, 3)
    .map(({ text }) => ({ label: "console", text }));
  if (isReady) return { rule: "apps/blank", message: "It got the result and drew nothing.", evidence };
  const hasAsked = sentBy(log, "view", METHODS.initialize).length > 0;
  const message = `It does not send ${hasAsked ? METHODS.initialized : METHODS.initialize}.`;
  return { rule: "apps/initializes", message, evidence };
}
