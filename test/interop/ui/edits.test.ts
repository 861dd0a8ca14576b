import { expect, onTestFinished, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { startDemoHttp } from "../../support/demo.js";
import { DEMO_SERVER, suiteOf } from "../../support/runs.js";
import { openExplorer } from "../../support/ui-explorer.js";

needsBrowser();

test("no edit is lost to a saved test, a closed tab, a stale tick or a key in a field's menu", async () => {
  const old = suiteOf(`  - id: seoul
    act: { method: tools/call, tool: get_weather, args: { city: Seoul } }
    assert: [{ kind: snapshot }]
`);
  const { page, openView, choose, field, button, run, project } = await openExplorer(DEMO_SERVER, {
    files: { "weather.yaml": old },
  });
  const editor = page.getByRole("textbox", { name: "Text of" });
  const updating = page.getByLabel("Update snapshots");
  const asked: string[] = [];
  page.on("dialog", (dialog) => {
    asked.push(dialog.type());
    void dialog.accept();
  });

  await openView("Tests");
  await button("Options").click();
  await updating.check();
  await button("Run all").click();
  await page.getByText("1 snapshot").waitFor();
  expect(await updating.isChecked()).toBe(false);
  await updating.check();
  await page.reload();
  await button("Options").click();
  expect([await updating.isChecked(), asked]).toEqual([false, []]);

  const mine = "  - { id: mine, act: { method: ping } }\n";
  await editor.press("Control+End");
  await page.keyboard.insertText(mine);
  await openView("Tools");
  await choose("get_weather");
  await page.reload();
  expect(asked).toEqual(["beforeunload"]);

  await field("city").fill("Oslo");
  for (const keys of [["ArrowDown", "ArrowDown"], ["End"], ["s"]]) {
    await field("Other values for city").focus();
    for (const key of [...keys, "Escape"]) await page.keyboard.press(key);
    expect(await field("city").inputValue(), keys.join()).toBe("Oslo");
  }

  await field("city").fill("Seoul");
  await run("Seoul");
  await button("Save as test").click();
  await page.getByText("The test is added at the end").waitFor();
  await button("Save").click();
  await button("Open in Tests").click();
  await page.getByText("Valid, 3 tests").waitFor();
  expect(project.read("weather.yaml")).toContain("id: tool-get-weather");
  expect(project.read("weather.yaml")).not.toContain("mine");
  await button("Save").click();
  await page.getByText("Unsaved").waitFor({ state: "detached" });
  expect(project.read("weather.yaml")).toContain(`${old}${mine}  - id: tool-get-weather\n`);
});

test("a test that was saved from a server with a token runs here, and the token goes to no other address", async () => {
  const { url, stop } = await startDemoHttp();
  onTestFinished(stop);
  const { page, choose, field, button, run, project } = await openExplorer([
    ...["--url", url],
    ...["--header", "Authorization: Bearer kept-out-of-files"],
  ]);
  const verdict = page.getByRole("region", { name: "Results" });
  await choose("get_weather");
  await field("city").fill("Seoul");
  await run("Seoul");
  await button("Save as test").click();
  await page.getByText("A new file, with this server in it.").waitFor();
  await button("Save").click();
  await button("Run it").click();
  await verdict.getByText("1 passed").waitFor();
  const saved = project.read("mcp-workbench.yaml");
  expect(saved).not.toContain("kept-out-of-files");

  project.write("mcp-workbench.yaml", saved.replace(url, `${url}/other`));
  await button("Run all").click();
  await verdict.getByRole("alert").getByText("AUTHORIZATION").first().waitFor();
});
