import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { openUi } from "../../support/ui-page.js";
import { startProtected } from "../../support/ui-servers.js";

needsBrowser();

const CONNECTED = "2026-07-28 · streamable-http";
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

test("a 401 leads to a pop-up that signs in and closes itself, and signing out forgets the token", async () => {
  const [{ page, openView, expectAccessible }, server] = await Promise.all([openUi(), startProtected()]);
  await page.getByLabel("Command", { exact: true }).fill(server.url);
  await page.keyboard.press("Enter");
  await page.getByText("Sign in with OAuth under Authentication").waitFor();
  await button(page, "Sign in with OAuth").click();
  await page.getByText(CONNECTED).waitFor();
  await expect.poll(() => page.context().pages(), { timeout: 30_000 }).toHaveLength(1);
  const stored = await page.evaluate<string>("JSON.stringify([localStorage, sessionStorage, document.body.innerHTML])");
  expect(server.secrets).not.toEqual([]);
  for (const secret of server.secrets) expect(stored).not.toContain(secret);

  await openView("Server");
  await button(page, "Edit").click();
  await page.getByText("OAuth settings").click();
  await page.getByText("Simulated host").click();
  await expectAccessible();
  await button(page, "Reconnect").click();
  await page.getByText(CONNECTED).waitFor();
  expect(server.grants).toHaveLength(1);
  await openView("Server");
  await button(page, "Sign out").click();
  await page.getByRole("img", { name: "Disconnected" }).waitFor();
  await button(page, "Sign out").waitFor({ state: "detached" });
  await button(page, "Reconnect").click();
  await page.getByText(CONNECTED).waitFor();
  await button(page, "Sign out").waitFor();
  expect(server.grants).toEqual(["authorization_code", "authorization_code"]);
});

test("with no pop-up, a sign-in can be cancelled, refused, and finished by its link", async () => {
  const server = await startProtected();
  const { page, expectAccessible } = await openUi(["--url", server.url, "--oauth"]);
  await page.evaluate("window.open = () => null");
  const link = page.getByRole("link", { name: "Open the sign-in page" });
  await link.waitFor();
  await expectAccessible();
  await button(page, "Cancel the sign-in").click();
  await page.getByRole("alert").getByText("You cancelled it.").first().waitFor();
  await link.waitFor({ state: "detached" });

  server.denies = true;
  await button(page, "Reconnect").click();
  await link.click();
  await page.getByRole("alert").getByText("access_denied").first().waitFor();
  server.denies = false;
  await button(page, "Reconnect").click();
  await link.click();
  await page.getByText(CONNECTED).waitFor();
});

test("a tool that needs more scope steps up on the same connection, even after a cancelled attempt", async () => {
  const server = await startProtected();
  const { page, origin } = await openUi(["--url", server.url, "--oauth"]);
  await page.evaluate("window.open = () => null");
  const link = page.getByRole("link", { name: "Open the sign-in page" });
  await link.click();
  await page.getByText(CONNECTED).waitFor();
  await page.goto(`${origin}/#/tools/write`);
  await page.getByRole("button", { name: "Call tool" }).click();
  await button(page, "Cancel the sign-in").click();
  await page.getByText("You cancelled it.").first().waitFor();
  await link.waitFor({ state: "detached" });
  expect(await page.getByText(CONNECTED).count()).toBe(1);
  await page.getByRole("button", { name: "Call tool" }).click();
  expect(await link.getAttribute("href")).toContain("notes%3Awrite");
  await link.click();
  await page.getByText("write done").first().waitFor();
  expect(server.grants).toEqual(["authorization_code", "authorization_code"]);
});
