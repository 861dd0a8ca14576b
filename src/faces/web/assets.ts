import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { MiddlewareHandler } from "hono";
import { getMimeType } from "hono/utils/mime";
import { bundledFile } from "../../base/files/bundled.js";

/** Serves the built app. A path is looked up, never joined, so none can lead out of the folder. */
export function serveAssets(): MiddlewareHandler {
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
