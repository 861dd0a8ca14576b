import { expect, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { openExplorer, SERVERS } from "../../support/ui-explorer.js";

needsBrowser();

test("a prompt's arguments stay text, and completions are taken from the keyboard", async () => {
  const { page, field, choose, run, openView, expectAccessible } = await openExplorer(SERVERS.demo);
  const suggestions = page.getByRole("listbox", { name: "Suggestions" }).getByRole("option");
  await openView("Prompts");
  await choose("greet");
  await field("name").fill("true");
  await field("style").fill("f");
  await expect.poll(() => suggestions.allTextContents(), { timeout: 20_000 }).toEqual(["formal", "friendly"]);
  await expectAccessible();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await run("Greet true in a formal style.");
});

test("server-everything completes one argument by another, and embeds a resource in a message", async () => {
  const { page, field, choose, run, openView } = await openExplorer(SERVERS.everything);
  await openView("Prompts");
  await choose("completable-prompt");
  await field("department").click();
  await page.getByRole("option", { name: "Sales" }).click();
  await field("name").focus();
  await page.getByRole("option", { name: "Eve", exact: true }).click();
  await run("Please promote Eve to the head of the Sales team.");
  await choose("resource-prompt");
  await field("resourceType").fill("Text");
  await field("resourceId").fill("3");
  await run("Resource 3: This is a plaintext resource");
});

test("a list that fails says why, and does not look empty", async () => {
  const { page, openView, expectAccessible } = await openExplorer(SERVERS.forms);
  await openView("Prompts");
  await page.getByRole("alert").getByText("The prompt folder is gone").waitFor();
  expect(await page.getByText("No prompts").count()).toBe(0);
  await expectAccessible();
});
