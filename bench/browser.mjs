// Opens the web UI in Chromium, for the jobs that measure it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { quantile } from "./pairs.mjs";

const ROUNDS = 5;

const executablePath =
  process.env.CHROMIUM ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => [join(folder, "chromium"), join(folder, "chromium-browser")])
    .find(existsSync);

/** Starts `mcp-workbench ui` with these arguments, and gives `work` a blank page and the link to open in it. */
export async function withUi(folder, args, work) {
  if (!executablePath) throw new Error("Chromium was not found: put chromium on PATH, or set CHROMIUM to its path");
  const command = [resolve("dist/mcp-workbench.js"), "ui", "--port", "0", "--no-open", "--json", ...args];
  const browser = await chromium.launch({ executablePath });
  const child = spawn(process.execPath, command, { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  try {
    const [line] = await Promise.race([once(child.stdout, "data"), closed]);
    if (!Buffer.isBuffer(line)) throw new Error("The UI did not start.");
    const page = await browser.newPage({ viewport: { width: 1360, height: 820 }, locale: "en-US" });
    await page.addInitScript(watchBlocks);
    return await work(page, JSON.parse(line).url);
  } finally {
    await browser.close();
    child.kill();
    await closed;
  }
}

/**
 * Playwright has the page copy each socket message to it, which for 10 MB costs more than all that the app does. It
 * has no public switch for that.
 */
export function stopWatchingNetwork(page) {
  return page._connection.toImpl(page).delegate._mainFrameSession._client.send("Network.disable");
}

/** The longest that the page's main thread was kept from a timer, in milliseconds, since it loaded or was last asked. */
export function longestBlock(page) {
  return page.evaluate(async () => {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 50)));
    const { longestBlock } = globalThis;
    globalThis.longestBlock = 0;
    return longestBlock;
  });
}

/** A row of the benchmark from several rounds of `measureOnce`, which gives milliseconds. */
export async function overRounds(measureOnce) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measureOnce());
  const at = (share) => quantile(times, share).toFixed(0);
  return { figure: `${at(0.5)} ms`, spread: `${at(0.25)}–${at(0.75)}` };
}

// Runs in the page. The browser's own record of long tasks has nothing under 50 ms.
function watchBlocks() {
  globalThis.longestBlock = 0;
  let last;
  setInterval(() => {
    const now = performance.now();
    globalThis.longestBlock = Math.max(globalThis.longestBlock, now - (last ?? now));
    last = now;
  }, 4);
}
