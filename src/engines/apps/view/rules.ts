import type { Level, Rule } from "../../../base/report/finding.js";

const SPECIFICATION = "https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx";

/** The rules that take a browser. Whatever leaves the frame hidden or empty is reported as an error. */
const CATALOGUE = {
  "apps/initializes": [
    "warning",
    "lifecycle",
    "A view sends ui/initialize, awaits the answer, and then sends ui/notifications/initialized.",
    "Call app.connect() of @modelcontextprotocol/ext-apps, or send both messages. Until then, hosts send no data, and some hide the frame.",
  ],
  "apps/app-capabilities": [
    "error",
    "app-capabilities-in-uiinitialize",
    "ui/initialize carries appCapabilities.",
    'Add "appCapabilities": {} to its params.',
  ],
  "apps/initialize-shape": [
    "warning",
    "lifecycle",
    "ui/initialize carries appInfo and protocolVersion.",
    "Send ui/initialize with appInfo, appCapabilities and protocolVersion. Hosts refuse the clientInfo of the specification's sample.",
  ],
  "apps/waits-for-handshake": [
    "warning",
    "lifecycle",
    "A view makes no request before the handshake is complete.",
    "Await app.connect() first. A host may drop an earlier request.",
  ],
  "apps/message-shape": [
    "warning",
    "communication-protocol",
    "A view's messages are JSON-RPC 2.0, with a known method and valid parameters.",
    "Correct the message, or send it with @modelcontextprotocol/ext-apps.",
  ],
  "apps/modes-declared": [
    "error",
    "display-modes",
    "A view requests only display modes that it declares.",
    "List every mode in appCapabilities.availableDisplayModes.",
  ],
  "apps/mode-offered": [
    "error",
    "display-modes",
    "A view requests only display modes that the host offers.",
    "Check availableDisplayModes in the host's context first, and hide the control if the mode is absent.",
  ],
  "apps/mode-refusal": [
    "error",
    "display-modes",
    "A view copes when it gets another display mode than it asked for.",
    "Use the mode in the answer, which may be the current one.",
  ],
  "apps/partial-input": [
    "error",
    "notifications-host--view",
    "Partial arguments trigger no destructive tool.",
    "Only preview tool-input-partial. Act on tool-input, which has the complete arguments.",
  ],
  "apps/partial-tolerated": [
    "warning",
    "notifications-host--view",
    "A view copes with missing and changing fields in partial arguments.",
    "Treat every field of tool-input-partial as optional, or ignore that notification.",
  ],
  "apps/error-result": [
    "warning",
    "tool-error-results",
    "A view handles a result with isError.",
    "Check isError before reading structuredContent, and show the result's text.",
  ],
  "apps/result-missed": [
    "warning",
    "lifecycle",
    "A view shows its result, even one that arrives right after the handshake.",
    "Set ontoolinput and ontoolresult before calling app.connect(). A host sends each only once.",
  ],
  "apps/size-reported": [
    "warning",
    "container-dimensions",
    "A view reports the height of its content.",
    "Send ui/notifications/size-changed from a ResizeObserver, as the SDK's autoResize does.",
  ],
  "apps/size-loop": [
    "warning",
    "container-dimensions",
    "A view's height settles.",
    "Do not size the page from its frame, as 100vh and innerHeight do: the host sizes the frame from the page.",
  ],
  "apps/context-merged": [
    "warning",
    "notifications-host--view",
    "A partial change of the host's context keeps the other fields.",
    "host-context-changed has only what changed. Merge it into the context that you have.",
  ],
  "apps/permission-optional": [
    "warning",
    "ui-resource-format",
    "A view works when its permissions are denied.",
    "Catch the refusal. A host need not grant what a view asks for.",
  ],
  "apps/tool-visible": [
    "warning",
    "visibility",
    "A view calls only tools that are visible to apps.",
    'Call a tool of this server whose _meta.ui.visibility has "app". Hosts refuse any other.',
  ],
  "apps/teardown-answered": [
    "warning",
    "4-cleanup",
    "A view answers ui/resource-teardown.",
    "Answer it with an empty result. A host waits for that before it removes the view.",
  ],
  "apps/csp-violation": [
    "warning",
    "host-behavior",
    "A view does nothing that its content security policy blocks.",
    "Bundle it into the HTML, or declare its origin in _meta.ui.csp of the resource's content. No declaration allows eval or blob: URLs.",
  ],
  "apps/asset-loads": [
    "warning",
    "host-behavior",
    "A view's scripts, styles and images load.",
    "A host serves only the HTML, so a relative URL does not load. Bundle the file into it, or use a full URL of a declared origin.",
  ],
  "apps/script-error": [
    "warning",
    "lifecycle",
    "A view throws no uncaught exception.",
    "Fix or catch it. The web UI shows the view with its console errors.",
  ],
  "apps/blank": [
    "warning",
    "lifecycle",
    "A view shows something once it has the result.",
    "Draw the result in the handler of ui/notifications/tool-result.",
  ],
  "apps/style-fallback": [
    "warning",
    "theming",
    "A view is legible without the host's style variables.",
    "Give each variable a fallback, as in var(--color-text-primary, #171717).",
  ],
  "apps/withheld": [
    "note",
    "sandbox-proxy",
    "A view was judged with all that it asked for.",
    "What depends on this was not judged.",
  ],
} as const satisfies Record<string, [level: Level, clause: string, statement: string, help: string]>;

export type ViewRuleId = keyof typeof CATALOGUE;

export function viewRule(id: ViewRuleId): Rule {
  const [level, clause, statement, help] = CATALOGUE[id];
  return { id, level, statement, help, url: `${SPECIFICATION}#${clause}` };
}

export const VIEW_RULES: Rule[] = (Object.keys(CATALOGUE) as ViewRuleId[]).map(viewRule);
