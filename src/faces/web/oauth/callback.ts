import { Hono } from "hono";
import { html } from "hono/html";
import { loadMessages } from "../../../base/text/messages.js";
import { CALLBACK_PATH, type SignIns } from "./sign-ins.js";

const SCRIPT_PATH = "/static/signed-in.js";
const STYLE_PATH = "/static/signed-in.css";
// A tab that no script opened cannot be closed, so the code is removed from its address.
const SCRIPT = 'history.replaceState(null, "", location.pathname);\nclose();\n';
const STYLE =
  ":root{color-scheme:dark light}body{max-width:46ch;margin:30vh auto;padding:0 20px;font:14px/1.5 system-ui,sans-serif;text-align:center}h1{font-size:16px}";

/** Where an authorization server sends the person back to. The page repeats nothing of the request. */
export function callbackRoutes(owners: SignIns[], language: string | undefined): Hono {
  return new Hono()
    .get(SCRIPT_PATH, (c) => c.body(SCRIPT, 200, { "Content-Type": "text/javascript" }))
    .get(STYLE_PATH, (c) => c.body(STYLE, 200, { "Content-Type": "text/css" }))
    .get(CALLBACK_PATH, async (c) => {
      const isAwaited = owners.some((signIns) => signIns.finish(new URL(c.req.url)));
      const wish = language ?? c.req.header("accept-language")?.slice(0, 2);
      const { title, help } = (await loadMessages(wish)).web.callback[isAwaited ? "received" : "unknown"];
      const page = html`<!doctype html>
<html lang="${wish === "ko" ? "ko" : "en"}">
<meta name="viewport" content="width=device-width">
<title>MCP Workbench</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="${STYLE_PATH}">
<main><h1>${title}</h1><p>${help}</p></main>
${isAwaited && html`<script src="${SCRIPT_PATH}"></script>`}
</html>`;
      return c.html(page, isAwaited ? 200 : 400);
    });
}
