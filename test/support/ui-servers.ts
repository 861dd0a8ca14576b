import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { BLANK_FORM, type ConnectForm } from "../../src/faces/web/servers/form.js";
import { ROOT } from "./cli.js";
import { socketTo, startUi, type UiOptions } from "./ui.js";

export const PATIENTLY = { timeout: 50_000, interval: 20 };

/** Starts the UI, and follows its servers and sign-ins as the app does. */
export async function startWorkspace(args: string[] = [], options?: UiOptions) {
  const ui = await startUi(args, options);
  const socket = await socketTo(ui);
  const [views, signIns] = [socket.start("servers.watch").events, socket.start("signIns.watch").events];
  /** Waits until the newest server is as `isReady` wants it. */
  const until = (isReady: (view) => unknown) =>
    vi.waitUntil(() => {
      const view = views.at(-1)?.at(-1);
      return view && isReady(view) && view;
    }, PATIENTLY);
  return {
    ...ui,
    ...socket,
    until,
    signIns,
    nextSignIn: () => vi.waitUntil(() => signIns.at(-1)?.[0], PATIENTLY),
    /** Submits the Connect form. Resolves with the server, and with what the browser may keep. */
    async connect(fields: Partial<ConnectForm>, rest: object = {}) {
      const form = { ...BLANK_FORM, kind: fields.url === undefined ? "command" : "url", ...fields };
      const { events, done } = socket.start("servers.connect", { form, ...rest });
      const kept = await done;
      const state = kept ? "connected" : "failed";
      return { ...(await until((view) => view.id === events[0] && view.state === state)), kept };
    },
  };
}

/** An MCP server behind oidc-provider, until the test ends. */
export async function startProtected(options?: object) {
  // oidc-provider warns of its in-memory store at every start.
  vi.spyOn(console, "warn").mockImplementation(() => {});
  const { protectedServer } = await import(join(ROOT, "test", "fixtures", "protected-server.mjs"));
  const server = await protectedServer(options);
  onTestFinished(server.close);
  return server;
}

/** Agrees on the authorization server's page. Gives the redirect, without following it. */
export async function redirectAfter(page: string): Promise<URL> {
  const { browse } = await import(join(ROOT, "test", "fixtures", "browser.mjs"));
  return browse(page, new URL(page).searchParams.get("redirect_uri"));
}
