import { Store, useStore } from "./store.js";

export const VIEW_NAMES = [
  "connect",
  "check",
  "server",
  "tools",
  "resources",
  "prompts",
  "protocol",
  "tests",
  "conformance",
  "lint",
  "diff",
] as const;
export type ViewName = (typeof VIEW_NAMES)[number];

/** Where a server opens, unless a link names a view. */
export const FIRST_VIEW = "check";

/** Where the app is: `#/tools/get_weather?server=1`. Opening a link only shows things, and never runs any. */
export interface Route {
  /** Absent on a bare link, where the app chooses. */
  view?: ViewName;
  /** What is selected in the view: a tool's name, a URI, a file. */
  item?: string;
  server?: string;
}

const route = new Store(parse(location.hash));
addEventListener("hashchange", () => route.set(parse(location.hash)));

export function useRoute(): Route {
  return useStore(route);
}

/** The link to a place. The server stays unless another is named. */
export function linkTo({ view, item, server = route.get().server }: Route): string {
  const path = item === undefined ? (view ?? "") : `${view}/${encode(item)}`;
  return `#/${path}${server === undefined ? "" : `?server=${encode(server)}`}`;
}

/** The place to which a change of server leads: the same view, if that shows a server. */
export function placeOf(server: string): Route {
  const { view = FIRST_VIEW } = route.get();
  return { view: view === "connect" ? FIRST_VIEW : view, server };
}

/** With `replace` it adds no history entry, which suits moving through a list. */
export function go(to: Route, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", linkTo(to));
  route.set(parse(location.hash));
}

/** It reads the address bar, which may be ahead of what is rendered, so that it undoes no link just followed. */
export function replaceServer(old: string | undefined, server: string): void {
  const here = parse(location.hash);
  if (here.server === old) go({ ...here, view: here.view ?? FIRST_VIEW, server }, { replace: true });
}

function parse(hash: string): Route {
  const [, name, item, query] = /^#\/([a-z]*)(?:\/([^?]*))?(?:\?(.*))?$/.exec(hash) ?? [];
  return {
    view: VIEW_NAMES.find((view) => view === name),
    item:
      item === undefined ? undefined : (new URLSearchParams(`item=${item.replace(/[+&]/g, encode)}`).get("item") ?? ""),
    server: new URLSearchParams(query).get("server") ?? undefined,
  };
}

/** Unlike `encodeURIComponent`, this does not throw on half a surrogate pair, which a server's name may hold. */
function encode(text: string): string {
  return new URLSearchParams({ text }).toString().slice("text=".length).replaceAll("+", "%20");
}
