import { expect, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { DEMO } from "../../support/demo.js";
import { openUi } from "../../support/ui-page.js";

needsBrowser();

const DEMO_SERVER = ["--", process.execPath, DEMO];

test("the link's token leaves the address bar, and a reload keeps the place, the theme and the language", async () => {
  const { page, openView, token } = await openUi(DEMO_SERVER);
  await page.getByText("2026-07-28 · stdio").waitFor();
  expect(page.url()).not.toContain(token);
  await openView("Prompts");
  await page.getByRole("button", { name: "Use the light theme" }).click();
  await page.getByLabel("Language").selectOption("ko");
  await page.reload();
  await page.getByText("2026-07-28 · stdio").waitFor();
  expect(await page.locator("[aria-current=page]").textContent()).toContain("프롬프트");
  expect(await page.evaluate("[document.documentElement.dataset.theme, document.documentElement.lang]")).toEqual([
    "light",
    "ko",
  ]);
});

test("the earlier Workbench's theme is kept", async () => {
  const { page } = await openUi();
  await page.evaluate("localStorage.setItem('wb-theme', 'light')");
  await page.reload();
  await page.getByRole("button", { name: "Use the dark theme" }).waitFor();
});

test("the palette finds a tool from the keyboard", async () => {
  const { page, expectAccessible } = await openUi(DEMO_SERVER);
  await page.getByText("2026-07-28 · stdio").waitFor();
  await page.keyboard.press("Control+k");
  await page.keyboard.type("weather tool");
  await page.getByRole("dialog").getByRole("option", { name: "get_weather" }).waitFor();
  await expectAccessible();
  await page.keyboard.press("Enter");
  await page.waitForURL(/#\/tools\/get_weather/);
  expect(await page.getByRole("dialog").count()).toBe(0);
  await page.keyboard.press("Control+k");
  await page.getByRole("dialog").waitFor();
  await page.mouse.click(20, 700);
  await page.getByRole("dialog").waitFor({ state: "detached" });
});

test("a page without the token says where to get it, and recovers when given the link", async () => {
  const { page, url, expectAccessible } = await openUi();
  await page.getByRole("navigation", { name: "Views" }).waitFor();
  await page.evaluate("localStorage.clear()");
  await page.reload();
  await page.getByText("This page needs the link").waitFor();
  await expectAccessible();
  await page.goto(url);
  await page.getByRole("navigation", { name: "Views" }).waitFor();
});

test("the page says so when the command stops", async () => {
  const { page, child, trouble } = await openUi(DEMO_SERVER);
  await page.getByText("2026-07-28 · stdio").waitFor();
  child.kill();
  await page.getByText("The connection to mcp-workbench ui was lost. If").waitFor();
  await page.close();
  // The browser itself logs each attempt to reopen the socket.
  expect(trouble.splice(0).filter((line) => !line.includes("WebSocket connection"))).toEqual([]);
});

test("in a narrow window the current view's tab is in sight, and the page does not scroll sideways", async () => {
  const { page, origin } = await openUi(DEMO_SERVER, { browser: { viewport: { width: 420, height: 800 } } });
  await page.getByText("2026-07-28 · stdio").waitFor();
  await page.goto(`${origin}/#/diff`);
  const overhang = `document.querySelector("[aria-current=page]").getBoundingClientRect().right -
    document.querySelector(".view-tabs").getBoundingClientRect().right`;
  await page.locator("[aria-current=page]", { hasText: "Diff" }).waitFor();
  await expect.poll(() => page.evaluate(overhang), { timeout: 30_000 }).toBeLessThan(1);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(420);
});
