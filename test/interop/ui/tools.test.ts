import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { ROOT } from "../../support/cli.js";
import { openExplorer, SERVERS } from "../../support/ui-explorer.js";

needsBrowser();

test("a tool is called from the keyboard alone, and its draft, result and history survive a reload", async () => {
  const { page, result, field, button, choose, run, show, expectAccessible } = await openExplorer(SERVERS.demo);
  await page.getByText("Choose a tool").waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type("weather");
  await page.keyboard.press("Enter");
  await result.getByText("Not run yet").waitFor();
  await page.locator("textarea:focus").waitFor();
  await page.keyboard.type("Seoul");
  await page.keyboard.press("Enter");
  await result.getByText('"Seoul"').waitFor();
  await field("city").fill("Lima");
  await run('"Lima"');
  await field("city").fill("Qui");

  await page.reload();
  await result.getByText('"Lima"').waitFor();
  expect(await field("city").inputValue()).toBe("Qui");
  await show("Raw");
  await result.getByText('"structuredContent"').waitFor();
  await show("Formatted");
  await choose("draw_swatch");
  await run("32 × 32");
  await button("History 3").click();
  await page.getByRole("option", { name: "Seoul" }).click();
  await result.getByText('"Seoul"').waitFor();
  await expectAccessible();
  await button("Run the selected call again").click();
  await button("History 4").waitFor();
  expect(await page.getByRole("listbox", { name: "History" }).getByRole("option").first().textContent()).toContain(
    "Seoul",
  );

  await choose("get_note");
  await field("id").fill("99");
  await run("Tool error");
  await button("Clear the history").click();
  await result.getByText("Not run yet").waitFor();
});

test("a call shows its progress, goes on through a reload, and can be cancelled", async () => {
  const { page, result, field, button, choose, run, expectAccessible } = await openExplorer(SERVERS.demo);
  await choose("count_down");
  await field("steps").fill("100");
  await field("intervalMs").fill("1000");
  await run(/\d+ \/ 100/);
  expect(await button("Call tool").isDisabled()).toBe(true);
  await page.reload();
  await result.getByRole("progressbar").waitFor();
  await expectAccessible();
  await button("Cancel").click();
  await result.getByText('tools/call "count_down" was cancelled.').waitFor();

  await choose("count_words");
  await field("text").fill("as a task");
  await page.keyboard.press("Control+k");
  await page.keyboard.type("Call tool");
  await page.keyboard.press("Enter");
  await result.getByText("3 words").waitFor();
});

test("server-everything's images, links and embedded resources are shown", async () => {
  const { page, result, field, choose, run, expectAccessible } = await openExplorer(SERVERS.everything);
  await choose("get-sum");
  await field("a").fill("2");
  await field("b").fill("3.5");
  await run("The sum of 2 and 3.5 is 5.5.");
  await choose("get-tiny-image");
  await run(/image\/png · \d+ × \d+/);
  await choose("get-resource-reference");
  await run("This is a plaintext resource");
  await choose("get-resource-links");
  await run("demo://resource/dynamic/text/2");
  await expectAccessible();
  await result.getByRole("link", { name: "demo://resource/dynamic/text/2" }).click();
  await page.getByText("not listed").waitFor();
  await run("Resource 2: This is a plaintext resource");
});

test("odd results are shown whole, as text, with their findings", async () => {
  const { page, result, button, choose, run, expectAccessible } = await openExplorer(SERVERS.forms);
  await choose("kinds");
  await run('<img src="x" onerror="alert(1)">');
  for (const text of ["9007199254740993", "24 × 24", "The data is not Base64.", '"depth"', "Breaks a rule"]) {
    await result.getByText(text).filter({ visible: true }).first().waitFor();
  }
  await expect.poll(() => result.locator("audio").evaluate((audio) => audio.readyState)).toBeGreaterThan(0);
  expect(await result.getByRole("link", { name: "javascript:alert(1)" }).getAttribute("href")).toMatch(
    /^#\/resources\//,
  );
  await expectAccessible();

  await choose("empty");
  await run("The server answered, and the result is empty.");
  await choose("off_schema");
  await run("Breaks a rule");
  await result.getByRole("figure").getByText('"many"', { exact: true }).waitFor();
  await choose("refuse");
  await run("error -32000: Not today");

  await choose("huge");
  await run("Show more (4,980,000 characters left)");
  const [saved] = await Promise.all([page.waitForEvent("download"), button("Save as JSON").click()]);
  expect(JSON.parse(readFileSync(await saved.path(), "utf8")).content[0].text === "𝄞".repeat(2_500_000)).toBe(true);

  await choose("grow");
  await run("grown");
  await choose("sprout");
});

test("of 1,000 tools only those in sight are drawn, and a narrow window shows the list or the tool", async () => {
  const server = ["--", process.execPath, join(ROOT, "bench", "server.mjs"), "1000"];
  const { page, field, button, choose, run, openView, expectAccessible } = await openExplorer(server, {
    browser: { viewport: { width: 420, height: 800 } },
  });
  const list = page.getByRole("listbox", { name: "Tools" });
  await list.press("End");
  await list.getByText("echo_999").waitFor();
  expect(await list.getByRole("option").count()).toBeLessThan(50);
  await choose("echo_512");
  await field("message").fill("narrow");
  await run("narrow");
  expect(await list.isVisible()).toBe(false);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(420);
  await expectAccessible();
  await button("Back to the list").click();
  await list.waitFor();
  await openView("Prompts");
  await page.getByText('The server does not declare the "prompts" capability.').waitFor();
});
