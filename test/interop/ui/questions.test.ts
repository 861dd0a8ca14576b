import { expect, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { socketTo } from "../../support/ui.js";
import { openExplorer, SERVERS } from "../../support/ui-explorer.js";

needsBrowser();

test.each(["demo", "legacyDemo"])("%s: questions open dialogs, which a cancelled call closes", async (server) => {
  const ui = await openExplorer(SERVERS[server]);
  const { page, result, field, button, choose, run } = ui;
  const dialog = page.getByRole("dialog");
  await choose("ask_name");
  await run("Running");
  await dialog.getByText("What is your name?").waitFor();
  await page.reload();
  await dialog.getByRole("textbox").waitFor();
  await page.keyboard.type("Ada");
  await page.keyboard.press("Enter");
  await result.getByText("Hello, Ada!").waitFor();
  await run("Running");
  await dialog.waitFor();
  await page.keyboard.press("Escape");
  await result.getByText("The user dismissed the question.").waitFor();

  await choose("summarize");
  await field("text").fill("A long story");
  await run("Running");
  await dialog.getByText("Summarize this in one sentence").waitFor();
  await dialog.getByLabel("text", { exact: true }).fill("It was short.");
  if (server === "demo") await ui.expectAccessible();
  await button("Send reply").click();
  await result.getByText("It was short.").waitFor();
  await run("Running");
  await button("Reject").click();
  await result.getByText("The user rejected the sampling request.").first().waitFor();

  await run("Running");
  await dialog.waitFor();
  const otherTab = await socketTo(ui);
  const { events } = otherTab.start("calls.watch", { serverId: "1" });
  await expect.poll(() => events.length).toBeGreaterThan(0);
  await otherTab.call("calls.cancel", { serverId: "1", id: events[0][0].id });
  await dialog.waitFor({ state: "detached" });
  await result.getByText("Cancelled", { exact: true }).waitFor();
});

test("server-everything's form, link and task questions", async () => {
  const { page, origin, result, field, button, choose, run, expectAccessible } = await openExplorer(SERVERS.everything);
  const dialog = page.getByRole("dialog");
  await choose("trigger-elicitation-request");
  await run("Running");
  await dialog.getByLabel("name", { exact: true }).fill("Ada");
  await dialog.getByLabel("check", { exact: true }).selectOption("true");
  expect(await dialog.getByLabel("integer", { exact: true }).inputValue()).toBe("42");
  await expectAccessible();
  await button("Accept").click();
  await result.getByText(/"name": "Ada",\s+"check": true[\s\S]*"integer": 42/).waitFor();

  await choose("trigger-url-elicitation");
  await field("url").fill("javascript:alert(1)");
  await run("Running");
  await dialog.getByText("cannot be opened from here").waitFor();
  expect(await dialog.getByRole("link").count()).toBe(0);
  await button("Decline").click();
  await result.getByText("User declined to open the URL").waitFor();
  const url = `${origin}/health?token=not-for-masking`;
  await field("url").fill(url);
  await run("Running");
  await dialog.getByText(url).waitFor();
  await expectAccessible();
  const [opened] = await Promise.all([
    page.context().waitForEvent("page"),
    dialog.getByRole("link", { name: "Open" }).click(),
  ]);
  await opened.waitForURL(url);
  await opened.close();
  await result.getByText("User completed the URL elicitation flow").waitFor();
  await field("errorPath").selectOption("true");
  await run("JSON-RPC error");
  await result.getByRole("link", { name: "https://modelcontextprotocol.io" }).waitFor();

  await choose("simulate-research-query");
  await field("topic").fill("python");
  await field("ambiguous").selectOption("true");
  await run("Running");
  await dialog.getByLabel("interpretation", { exact: true }).selectOption({ index: 2 });
  await button("Accept").click();
  await result.getByText("Research Report: python (snake)").waitFor();
});
