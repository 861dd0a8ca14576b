import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { HttpBindings } from "@hono/node-server";
import { Hono, type MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { getMimeType } from "hono/utils/mime";
import { bundledFile } from "../../base/files/bundled.js";
import { problemOf } from "../../base/report/problem.js";
import { type Gate, isDirect, isSameOrigin } from "./gate.js";
import { callbackRoutes } from "./oauth/callback.js";
import { CALLBACK_PATH, type SignIns } from "./oauth/sign-ins.js";
import { isOnLoopback } from "./settings.js";
import type { Workspace } from "./workspace.js";

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  // A result's images and sounds arrive as Base64.
  "img-src 'self' data: blob:",
  "media-src data: blob:",
  // A tool's view has a port of its own.
  "frame-src http://localhost:* http://127.0.0.1:*",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

const HEADERS = {
  "Content-Security-Policy": POLICY.join("; "),
  "X-Frame-Options": "DENY",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "no-referrer",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
};

const OPEN_PATHS = ["/health", CALLBACK_PATH];
const PAGE_COOKIE = "mcpwb-page";

/** Routes to serve under /api, behind the app's checks of host, origin and token. */
export interface RestApi {
  routes: Hono;
  /** Its sign-ins come back to the app's callback route. */
  signIns: SignIns;
  close(): Promise<void>;
}

/** Every HTTP route. The app itself talks over the socket of rpc/socket.ts. */
export function createApp(workspace: Workspace, gate: Gate, rest: RestApi): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.use(async (c, next) => {
    await next();
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    if (!c.res.headers.has("Cache-Control")) c.header("Cache-Control", "no-store");
  });
  app.use(async (c, next) => {
    if (gate.knowsHost(c.req.header("host"))) return next();
    return c.json({ error: "This Host is not served. Add it to MCP_EXPLORER_ALLOWED_HOSTS." }, 403);
  });
  app.use("/api/*", async (c, next) => {
    if (isSameOrigin((name) => c.req.header(name))) return next();
    return c.json({ error: "Requests from other origins are refused." }, 403);
  });
  const requireToken = tokenRequired(gate);
  if (isOnLoopback(workspace.settings))
    app.use("/api/*", (c, next) => (isDirect(c.env.incoming) ? next() : requireToken(c, next)));
  else app.use(requireToken);

  app.get("/health", (c) => c.json({ status: "ok" }));
  app.route("/api", rest.routes);
  app.route("/", callbackRoutes([workspace.servers.signIns, rest.signIns], workspace.language));
  app.get("*", serveAssets());
  app.notFound((c) => c.json({ error: `There is no route ${c.req.method} ${c.req.path}.` }, 404));
  app.onError((error, c) => c.json({ error: workspace.redactor.text(problemOf(error).message) }, 500));
  return app;
}

/** A browser sends the token once, in the link, and then a cookie for the app's files. */
function tokenRequired(gate: Gate): MiddlewareHandler {
  return async (c, next) => {
    const { path } = c.req;
    const bearer = /^Bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
    if (OPEN_PATHS.includes(path) || gate.isToken(bearer)) return next();
    if (path === "/" && gate.isToken(c.req.query("token"))) {
      setCookie(c, PAGE_COOKIE, gate.pagePass, { httpOnly: true, sameSite: "Lax" });
      return next();
    }
    if ((path === "/" || path.startsWith("/static/")) && gate.isPagePass(getCookie(c, PAGE_COOKIE))) return next();
    return c.json(
      { error: "The token is needed. Open the link that mcp-workbench ui printed, or send its token as a Bearer." },
      401,
    );
  };
}

/** Serves the built app. A path is looked up, never joined, so none can lead out of the folder. */
function serveAssets(): MiddlewareHandler {
  const folder = bundledFile("ui");
  const names = ["index.html", ...readdirSync(join(folder, "static")).map((name) => `static/${name}`)];
  // Read at once, so that an upgrade on disk cannot break a running app.
  const files = new Map(names.map((name) => [name, new Uint8Array(readFileSync(join(folder, name)))]));
  return async (c, next) => {
    const name = c.req.path === "/" ? "index.html" : c.req.path.slice(1);
    const content = files.get(name);
    if (!content) return next();
    // Their names hold a hash of their content.
    if (name.startsWith("static/")) c.header("Cache-Control", "private, max-age=31536000, immutable");
    return c.body(content, 200, { "Content-Type": getMimeType(name) ?? "application/octet-stream" });
  };
}
