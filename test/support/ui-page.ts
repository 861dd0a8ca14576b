import type { BrowserContextOptions } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { accessibilityFaults, newPage } from "./browser.js";
import { startUi, type UiOptions } from "./ui.js";

/**
 * Starts the UI and opens its link. The test fails if the page logs an error, breaks its policy or asks another host
 * for anything. A test that expects such trouble takes it out of `trouble`.
 */
export async function openUi(args: string[] = [], options: UiOptions & { browser?: BrowserContextOptions } = {}) {
  const ui = await startUi(args, options);
  const { page, trouble } = await newPage({
    viewport: { width: 1360, height: 820 },
    locale: "en-US",
    ...options.browser,
  });
  page.on("request", (request) => {
    // A tool's view has an origin of its own.
    if (request.frame() !== page.mainFrame()) return;
    if (new URL(request.url()).origin !== ui.origin && !request.url().startsWith("data:")) trouble.push(request.url());
  });
  onTestFinished(() => expect(trouble).toEqual([]));
  await page.goto(ui.url);
  return {
    ...ui,
    page,
    trouble,
    openView: (name: string) => page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).click(),
    /** Runs axe on what is shown, in both themes. */
    async expectAccessible() {
      for (const theme of ["light", "dark"]) {
        await page.evaluate(`document.documentElement.dataset.theme = "${theme}"`);
        expect(await accessibilityFaults(page)).toEqual([]);
      }
    },
  };
}
