import axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeEach, onTestFinished } from "vitest";
import { need, onPath } from "./needs.js";

const executablePath = process.env.CHROMIUM || onPath("chromium", "chromium-browser");
let browser: Promise<Browser> | undefined;

/** Call it once at the top of a test file that opens pages. */
export function needsBrowser(): void {
  beforeEach((context) => {
    need(context, executablePath, "Chromium was not found: put chromium on PATH, or set CHROMIUM to its path");
  });
  afterAll(async () => (await browser)?.close());
}

/** A page with storage of its own. `trouble` collects its console errors, policy violations among them. */
export async function newPage(options: BrowserContextOptions = {}) {
  browser ??= chromium.launch({ executablePath });
  const context = await (await browser).newContext(options);
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const trouble: string[] = [];
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  return { page, trouble };
}

/** What axe finds serious or critical on the page as it is now. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  await page.evaluate(`window.axe || (() => { ${axe.source} })()`);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
}
