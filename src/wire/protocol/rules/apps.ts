import { section } from "./section.js";

const PROBE = { by: "probe" } as const;
const ADVICE = { level: "warning", by: "probe", advice: true } as const;

/** The server's side of MCP Apps. The rules for a view's own behaviour need a browser, and are elsewhere. */
export const APPS = section("MCP Apps", {
  "apps/uri-scheme": {
    level: "error",
    ...PROBE,
    page: "apps#content-requirements",
    statement: "The URI of a tool's view starts with ui://.",
    help: "Serve the page as a resource with a ui:// URI, and name that in _meta.ui.resourceUri. Hosts do not load a URL.",
  },
  "apps/resource-exists": {
    level: "error",
    ...PROBE,
    page: "apps#behavior",
    statement: "A tool's view can be read with resources/read.",
    help: "Register a resource under exactly the URI that the tool names, and declare the resources capability.",
  },
  "apps/mime-type": {
    level: "error",
    ...PROBE,
    page: "apps#content-requirements",
    statement: "A view's content has the type text/html;profile=mcp-app.",
    help: "Set that mimeType on the entry of contents that resources/read returns. Hosts render no other type.",
  },
  "apps/content-present": {
    level: "error",
    ...PROBE,
    page: "apps#content-requirements",
    statement: "A view's content is in text, or in a Base64 blob.",
    help: 'Return an entry in contents, with the HTML in "text".',
  },
  "apps/html-document": {
    level: "error",
    ...PROBE,
    page: "apps#content-requirements",
    statement: "A view is an HTML document.",
    help: "Return the built page itself, from <!doctype html> on.",
  },
  "apps/result-content": {
    level: "error",
    ...PROBE,
    needs: { toolCall: "only" },
    page: "apps#server-behavior",
    statement: "A tool with a view still returns meaningful content.",
    help: "Describe the result in a text block. The model, and a host that renders no view, get nothing else.",
  },
  "apps/text-fallback": {
    level: "warning",
    ...PROBE,
    needs: { toolCall: "only" },
    page: "apps#server-behavior",
    statement: "A tool with a view also works for a host without the extension, if it is listed there.",
    help: "Return the result as text to such a host, or do not list the tool for it.",
  },
  "apps/capability-checked": {
    level: "note",
    ...PROBE,
    page: "apps#server-behavior",
    statement: "A tool that is hidden from the model is not listed for a host without the extension.",
    help: "Such a host ignores visibility, and offers the tool to its model. List it only for clients that declare the extension.",
  },
  "apps/listed-mime-type": {
    level: "warning",
    ...PROBE,
    page: "apps#ui-resource-format",
    statement: "A view that resources/list shows has the type text/html;profile=mcp-app there too.",
    help: "Give the resource that mimeType where you register it.",
  },
  "apps/meta-shape": {
    ...ADVICE,
    page: "apps#ui-resource-format",
    statement: "A view's csp, permissions, domain and prefersBorder are well formed, and its content has its URI.",
    help: "Hosts drop what they cannot read. Each list of csp holds origins such as https://cdn.example.com, and each permission is {}.",
  },
  "apps/meta-misplaced": {
    ...ADVICE,
    page: "apps#4-content-security-policy-enforcement",
    statement: "A view's CSP is where hosts look for it.",
    help: "Put it in _meta.ui.csp of the content that resources/read returns, with keys such as connectDomains. Otherwise hosts block every origin.",
  },
  "apps/visibility": {
    ...ADVICE,
    page: "apps#visibility",
    statement: "A tool's visibility lists model, app or both.",
    help: 'Set _meta.ui.visibility to ["model"], ["app"] or ["model", "app"], or leave it out for both.',
  },
  "apps/legacy-key": {
    ...ADVICE,
    page: "apps#resource-discovery",
    statement: "A tool names its view in _meta.ui.resourceUri.",
    help: "Add that key. A view of ChatGPT's older form also needs the standard MIME type, and the handshake in place of window.openai.",
  },
  "apps/domain": {
    ...ADVICE,
    page: "apps#ui-resource-format",
    statement: "A view's domain suits the hosts that will render it.",
    help: "Leave it out unless the view needs a fixed origin. Claude takes 32 hex digits of the SHA-256 of the server's URL plus .claudemcpcontent.com, and ChatGPT an HTTPS origin, so choose it by client.",
  },
  "apps/assets-declared": {
    ...ADVICE,
    page: "apps#host-behavior",
    statement: "A view's markup loads nothing from a relative URL or an undeclared origin.",
    help: "Bundle the view into one file, or use absolute URLs and list their origins in _meta.ui.csp.",
  },
});
