// What a view's markup loads, and whether its CSP lets it. Only a browser can tell what its scripts load.
import type { ViewCsp } from "./apps.js";

/** Something in the markup that a host will not load. */
export interface BlockedAsset {
  url: string;
  /** The list that lacks its origin. A relative URL has none, since a view is served from no folder. */
  list?: keyof ViewCsp;
}

// Every branch may also end with the text, so that broken markup takes one pass.
const MARKUP =
  /<!--.*?(?:-->|$)|<(script|style|textarea|title|template|noscript)(?=[\s>])([^>]*)>?(.*?)(?:<\/\1|$)|<(link|img|video|audio|source|iframe|base)\s([^>]*)/gis;
const IN_STYLE = /(?:@import\s*|url\(\s*)["']?(https?:\/\/[^\s"')]+)/gi;

export function blockedAssets(html: string, csp: ViewCsp): BlockedAsset[] {
  const blocked = new Map<string, BlockedAsset>();
  let base: string | undefined;
  for (const [tag, url] of references(html)) {
    const list = tag === "iframe" ? "frameDomains" : tag === "base" ? "baseUriDomains" : "resourceDomains";
    const resolved = URL.canParse(url, base) ? new URL(url, base) : url.startsWith("//") && URL.parse(`https:${url}`);
    if (!resolved) {
      if (tag !== "base") blocked.set(url, { url });
    } else if (/^https?:$/.test(resolved.protocol)) {
      if (!csp[list]?.some((source) => allows(source, resolved))) blocked.set(url, { url: resolved.href, list });
      else if (tag === "base") base ??= resolved.href;
    }
  }
  return [...blocked.values()];
}

function* references(html: string): Generator<[tag: string, url: string]> {
  for (const [, rawTag, rawAttributes, body = "", name = rawTag, attributes = rawAttributes] of html.matchAll(MARKUP)) {
    const tag = name?.toLowerCase();
    if (tag === undefined || attributes === undefined) continue;
    if (tag === "style") for (const [, url = ""] of body.matchAll(IN_STYLE)) yield [tag, url];
    if (tag === "link" && !/stylesheet|preload/i.test(attribute(attributes, "rel") ?? "")) continue;
    const url = attribute(attributes, tag === "link" || tag === "base" ? "href" : "src");
    // One with braces is filled in by a script.
    if (url && !/^#|[{}]/.test(url)) yield [tag, url];
  }
}

function attribute(attributes: string, name: string): string | undefined {
  const [, ...forms] = new RegExp(`(?:^|\\s)${name}=(?:"([^"]*)|'([^']*)|(\\S+))`, "i").exec(attributes) ?? [];
  return forms.find((form) => form !== undefined)?.trim();
}

/** Matches a host source as CSP does, where http also admits https. */
function allows(source: string, { protocol, hostname, port, pathname }: URL): boolean {
  const [, scheme, host = "", ownPort = "", path = "/"] =
    /^(?:(\w+):\/\/)?([^:/]+)(?::([^/]+))?(\/.*)?$/.exec(source) ?? [];
  const name = host.toLowerCase();
  return (
    [undefined, "http", protocol.slice(0, -1)].includes(scheme?.toLowerCase()) &&
    (name.startsWith("*.") ? hostname.endsWith(name.slice(1)) : hostname === name) &&
    (["*", port].includes(ownPort) || (port === "" && ["80", "443"].includes(ownPort))) &&
    (path.endsWith("/") ? pathname.startsWith(path) : pathname === path)
  );
}
