import { expect, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { pythonOverHttp } from "../../support/python.js";
import { kitServer } from "../../support/servers.js";
import { openExplorer } from "../../support/ui-explorer.js";

needsBrowser();

test("a stock FastMCP server over HTTP has no problems, and a cleared log says that it was cleared", async (context) => {
  const url = await pythonOverHttp(context, "fastmcp", "streamable-http");
  const { page, result, button, choose, run, openView } = await openExplorer(["--url", url]);
  // It logs without declaring so, as every server on this SDK does.
  await choose("count_up");
  await run(/^OK$/);
  await result.getByRole("figure").first().waitFor();
  expect(await result.textContent()).not.toMatch(/warning/i);
  await openView("Server");
  await button("Ping").click();
  await page.getByText("Answered in").waitFor();
  await openView("Protocol");
  await page.getByLabel("Show keep-alives").check();
  await page
    .getByRole("option", { name: /ping.*OK/ })
    .first()
    .waitFor();
  await page.getByRole("option", { name: /tools\/call count_up.*OK/ }).waitFor();
  expect(await page.locator(".log").textContent()).not.toMatch(/Warning|\d problem/);

  await page.getByLabel("Show keep-alives").uncheck();
  await button("Clear the log").click();
  await page.getByText("The log was cleared").waitFor();
});

test("a repeated finding is one problem, and a trace hides keep-alives and saves tests for its own server", async () => {
  const odd = kitServer(`serve({ tools: { odd: () => ({ content: [{ type: "text" }] }), fine: () => text("fine") } })`);
  const { page, project, button, choose, run, openView } = await openExplorer(["--", ...odd]);
  await choose("odd");
  for (const count of [1, 2, 3]) {
    await run("Breaks a rule");
    await button(`History ${count}`).waitFor();
  }
  await choose("fine");
  await run(/^OK$/);
  await openView("Server");
  await button("Ping").click();
  await page.getByText("Answered in").waitFor();
  await openView("Protocol");
  await page.getByRole("option", { name: "tools/call fine" }).waitFor();
  expect(await page.getByRole("option", { name: "Breaks a rule" }).count()).toBe(3);
  await page.getByText("1 problem", { exact: true }).waitFor();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button("Export the whole log as a trace").click(),
  ]);
  await download.saveAs(project.path("odd.ndjson"));

  await button("Connect a server").click();
  await button("Start the demo server").click();
  await page.getByText("2026-07-28 · stdio").waitFor();
  await openView("Protocol");
  await button("Open a trace").click();
  await page
    .locator("[type=file]")
    .setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from("a,b\n") });
  await page.getByRole("alert").getByText("a.csv is not a trace").waitFor();
  await button("Open a trace").click();
  await page.getByRole("link", { name: "odd.ndjson" }).click();
  await page.getByRole("option", { name: "tools/call fine" }).click();
  expect(await page.getByRole("alert").count()).toBe(0);
  expect(await page.getByRole("option", { name: /ping.*OK/ }).count()).toBe(0);
  await page.getByLabel("Show keep-alives").check();
  await page
    .getByRole("option", { name: /ping.*OK/ })
    .first()
    .waitFor();

  await button("Save as test").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("server.mjs").first().waitFor();
  expect(await dialog.textContent()).not.toContain("mcp-workbench-demo");
  await page.keyboard.press("Escape");
  await button("Close kit").click();
  await page.getByText("connect the server that answered it").waitFor();
  expect(await button("Save as test").count()).toBe(0);
});
