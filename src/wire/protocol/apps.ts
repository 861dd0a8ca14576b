// MCP Apps (2026-01-26): how a client asks for views, how a tool names one, and what its resource holds.
import {
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  objectAt,
  textAt,
  valueAt,
} from "../../base/json/value.js";

const APPS_EXTENSION = "io.modelcontextprotocol/ui";
export const VIEW_MIME_TYPE = "text/html;profile=mcp-app";
/** That of ChatGPT's older form. */
export const SKYBRIDGE_MIME_TYPE = "text/html+skybridge";

/** Adds the extension to a client's capabilities. One that they already describe stays as it is. */
export function withApps(capabilities: JsonObject): JsonObject {
  const extensions = { [APPS_EXTENSION]: { mimeTypes: [VIEW_MIME_TYPE] }, ...objectAt(capabilities, "extensions") };
  return { ...capabilities, extensions };
}

export function declaresApps(clientCapabilities: JsonObject | undefined): boolean {
  return objectAt(clientCapabilities, "extensions", APPS_EXTENSION) !== undefined;
}

/** Where in its `_meta` a tool may name its view, in the order that hosts look. */
const VIEW_KEYS = {
  standard: ["ui", "resourceUri"],
  deprecated: ["ui/resourceUri"],
  chatgpt: ["openai/outputTemplate"],
} as const;

export interface ToolView {
  uri: string;
  /** A `chatgpt` view expects `window.openai`, which no other host provides. */
  form: keyof typeof VIEW_KEYS;
}

export function viewOf(tool: JsonObject | undefined): ToolView | undefined {
  for (const form of Object.keys(VIEW_KEYS) as ToolView["form"][]) {
    const uri = textAt(tool, "_meta", ...VIEW_KEYS[form]);
    if (uri !== undefined) return { uri, form };
  }
  return undefined;
}

export const AUDIENCES = ["model", "app"] as const;
export type Audience = (typeof AUDIENCES)[number];

/** Who may call a tool, in a host that renders views. */
export function visibilityOf(tool: JsonObject | undefined): Audience[] {
  const listed = valueAt(tool, "_meta", "ui", "visibility");
  return AUDIENCES.filter((audience) => !Array.isArray(listed) || listed.includes(audience));
}

export function isVisibleTo(audience: Audience, tool: JsonObject | undefined): boolean {
  return visibilityOf(tool).includes(audience);
}

/** Whether a server might list this tool otherwise, or not at all, for a host without the extension. */
export function isAppTool(tool: JsonObject): boolean {
  return viewOf(tool) !== undefined || objectAt(tool, "_meta", "ui") !== undefined;
}

export const CSP_LISTS = ["connectDomains", "resourceDomains", "frameDomains", "baseUriDomains"] as const;
export type ViewCsp = Partial<Record<(typeof CSP_LISTS)[number], string[]>>;

export const PERMISSIONS = ["camera", "microphone", "geolocation", "clipboardWrite"] as const;
export type Permission = (typeof PERMISSIONS)[number];

/** A view as a strict host reads it. What is malformed is left out, and the `apps/…` rules report it. */
export interface ViewResource {
  uri?: string;
  mimeType?: string;
  /** Absent if there is neither text nor a blob. */
  html?: string;
  /** Each entry passes `isCspSource`, so it is safe to put in a policy. */
  csp: ViewCsp;
  permissions: Permission[];
  domain?: string;
}

/** The entry of a `resources/read` result that holds the view. */
export function viewContentOf(result: JsonObject | undefined, uri?: string): JsonObject | undefined {
  const contents = listAt(result, "contents").filter(isObject);
  return contents.find((content) => content.uri === uri) ?? contents[0];
}

/** Reads a `resources/read` result. Undefined if it has no contents. */
export function parseView(result: JsonObject | undefined, uri?: string): ViewResource | undefined {
  const content = viewContentOf(result, uri);
  if (!content) return undefined;
  const [ui, blob] = [objectAt(content, "_meta", "ui"), textAt(content, "blob")];
  const lists = CSP_LISTS.map((name) => [name, listAt(ui, "csp", name).filter(isCspSource)] as const);
  const granted = entriesOf(objectAt(ui, "permissions") ?? {}).flatMap(([name, value]) =>
    isObject(value) ? name : [],
  );
  return {
    uri: textAt(content, "uri"),
    mimeType: textAt(content, "mimeType"),
    html: textAt(content, "text") ?? (blob === undefined ? undefined : decodeBlob(blob)),
    csp: Object.fromEntries(lists.filter(([, sources]) => sources.length > 0)),
    permissions: PERMISSIONS.filter((name) => granted.includes(name)),
    domain: textAt(ui, "domain"),
  };
}

/** An origin, perhaps with a wildcard for subdomains or the port, or a path. No keyword, bare scheme or separator. */
export function isCspSource(value: Json): value is string {
  return (
    typeof value === "string" &&
    /^(?:(?:https?|wss?):\/\/)?(?:\*\.)?[a-z\d-]+(?:\.[a-z\d-]+)*(?::(?:\d+|\*))?(?:\/[\w.~%@+/-]*)?$/i.test(value)
  );
}

/** It may start with `*.`. */
export function hostOfSource(source: string): string {
  return source.replace(/^\w+:\/\/|[:/].*/g, "").toLowerCase();
}

// Not Buffer, since the web UI imports this file too.
function decodeBlob(base64: string): string | undefined {
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  } catch {
    return undefined;
  }
}
