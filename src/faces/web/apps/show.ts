import { once } from "node:events";
import { isIP } from "node:net";
import { type JsonObject, objectAt } from "../../../base/json/value.js";
import { isProblem, Problem, usageProblem } from "../../../base/report/problem.js";
import { openSandbox } from "../../../engines/apps/sandbox.js";
import type { Connection } from "../../../services/client/connection.js";
import { parseView, VIEW_MIME_TYPE, type ViewCsp, viewOf } from "../../../wire/protocol/apps.js";
import { RULES, type RuleId } from "../../../wire/protocol/rules/index.js";
import { allowedAddresses } from "../../../wire/transport/guard.js";
import type { CallDetails } from "../explore/call.js";
import type { Invocation } from "../rpc/procedure.js";
import { isOnLoopback } from "../settings.js";

/** All that the page needs to show the view of one call. */
export interface ShownView {
  sandboxUrl: string;
  policy: string;
  html: string;
  csp: ViewCsp;
  tool: JsonObject;
  tools: JsonObject[];
  input: JsonObject;
  result: JsonObject;
}

/** Keeps a sandbox open for the view of a call, until the page stops showing it. */
export async function showView(
  connection: Connection,
  { params, result }: CallDetails,
  { workspace, origin, signal, emit }: Invocation<ShownView>,
): Promise<void> {
  if (!isOnLoopback({ host: new URL(origin).hostname.replace(/^\[|\]$/g, "") })) {
    const help = "A view needs an origin of its own, and that is served on loopback. Open the UI as localhost.";
    throw usageProblem("Views are shown only on the machine that runs the UI.", help);
  }
  const { items: tools } = await connection.list("tools");
  const tool = tools.find(({ name }) => name === params.name);
  if (!tool || !result) throw usageProblem("That call has no view.");
  const { html, csp: declared } = await readView(connection, tool, signal);
  const csp = withoutGuarded(declared, workspace.settings.blockPrivate);
  const { url: sandboxUrl, policy, close } = await openSandbox(csp, origin);
  try {
    const input = objectAt(params, "arguments") ?? {};
    await emit({ sandboxUrl, policy, html, csp, tool, tools, input, result });
    if (!signal.aborted) await once(signal, "abort");
  } finally {
    await close();
  }
}

/** Refuses what a strict host would. */
async function readView(
  connection: Connection,
  tool: JsonObject,
  signal: AbortSignal,
): Promise<Pick<ShownView, "html" | "csp">> {
  const refusal = (rule: RuleId, reason: string): Problem =>
    new Problem({ code: "bad-response", message: `The view cannot be shown: ${reason}`, help: RULES[rule].help });
  const { uri = "", form } = viewOf(tool) ?? {};
  if (form === "chatgpt") throw refusal("apps/legacy-key", "it has ChatGPT's older form, which no other host renders.");
  if (!uri.startsWith("ui://")) throw refusal("apps/uri-scheme", "its URI does not start with ui://.");
  const read = await connection.readResource(uri, { signal }).catch((error: unknown) => {
    throw isProblem(error, "rpc-error", "capability") ? refusal("apps/resource-exists", error.message) : error;
  });
  const view = parseView(read, uri);
  if (view?.html === undefined) throw refusal("apps/content-present", "it has neither text nor a Base64 blob.");
  if (view.mimeType !== VIEW_MIME_TYPE)
    throw refusal("apps/mime-type", `its mimeType is ${view.mimeType ?? "missing"}, not ${VIEW_MIME_TYPE}.`);
  return { ...view, html: view.html };
}

/** The browser resolves names itself, so only an address that is written out can be kept from it. */
function withoutGuarded(csp: ViewCsp, blockPrivate: boolean): ViewCsp {
  const isAllowed = (source: string): boolean => {
    const host = URL.parse(`http://${source.replace(/^\w+:\/\/|\*\.|:\*/g, "")}`)?.hostname ?? "";
    const address = /(?:^|\.)localhost$/.test(host) ? "127.0.0.1" : host;
    try {
      return host !== "" && (!isIP(address) || allowedAddresses(host, [address], blockPrivate).length > 0);
    } catch {
      return false;
    }
  };
  return Object.fromEntries(Object.entries(csp).map(([list, sources]) => [list, sources.filter(isAllowed)]));
}
