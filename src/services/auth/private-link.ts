import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { removeAtExit } from "../../base/files/temp-folder.js";
import { launchBrowser } from "./browser.js";

// Long enough for a browser's first start.
const KEPT_MS = 60_000;

/** Opens a link that contains a secret. Any user can read a command line, so it opens a private file that redirects. */
export async function openPrivateLink({ href }: URL): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "mcpwb-open-"));
  setTimeout(removeAtExit(folder), KEPT_MS).unref();
  const file = join(folder, "open.html");
  const link = href.replace(/[&"<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const page = `<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0;url=${link}">`;
  writeFileSync(file, `${page}<a href="${link}">MCP Workbench</a>\n`, { mode: 0o600 });
  await launchBrowser(pathToFileURL(file));
}
