import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { suiteOf } from "../../support/runs.js";
import { kitServer, referenceServer } from "../../support/servers.js";
import { openUi } from "../../support/ui-page.js";

needsBrowser();

const WEATHER = suiteOf(`  - { id: alive, act: { method: ping } }
  # Wrong on purpose
  - id: seoul
    act: { method: tools/call, tool: get_weather, args: { city: Seoul } }
    assert:
      - { kind: equals, path: $.structuredContent.city, value: "<b>Busan</b>" }
`);

async function openTests(files = {}, args = []) {
  const ui = await openUi(args, { files });
  const { page } = ui;
  await ui.openView("Tests");
  const results = page.getByRole("region", { name: "Results" });
  return {
    ...ui,
    results,
    editor: page.getByRole("textbox", { name: "Text of" }),
    press: (name: string) => page.getByRole("button", { name, exact: true }).click(),
    verdict: (text: string | RegExp) => results.getByRole("status").filter({ hasText: text }).waitFor(),
  };
}

test("a failure shows expected against actual and leads to its line, where it is mended, run and saved", async () => {
  const { page, press, verdict, results, editor, project, expectAccessible } = await openTests({
    "weather.yaml": WEATHER.replaceAll("\n", "\r\n"),
  });
  await press("Run all");
  await verdict("1 failed · 1 passed");
  await results.locator("[data-side='+']", { hasText: '"Seoul"' }).waitFor();
  expect(await results.locator("[data-side='-'] pre").textContent()).toBe('"<b>Busan</b>"');
  await page.locator(".test-mark.failed").waitFor();
  await expectAccessible();

  const [download] = await Promise.all([page.waitForEvent("download"), press("HTML")]);
  expect(readFileSync(await download.path(), "utf8")).toContain("<title>Failed: 1 failed, 1 passed");

  await press("weather.yaml:9:9");
  await page.locator(".cm-focused .cm-activeLine", { hasText: "Busan" }).waitFor();
  await page.keyboard.press("Shift+End");
  await page.keyboard.insertText("{ kind: notEmpty }");
  await press("Run failed");
  await verdict(/^Passed1 passed/);
  expect(project.read("weather.yaml")).toContain("Busan");

  await editor.press("Control+s");
  await page.getByText("Unsaved").waitFor({ state: "detached" });
  expect(project.read("weather.yaml")).toBe(
    WEATHER.replace(/\{ kind: equals.*/, "{ kind: notEmpty }").replaceAll("\n", "\r\n"),
  );
  await editor.press("Control+Enter");
  await verdict(/^Passed2 passed/);
  await page.locator(".test-mark").first().click();
  await verdict(/^Passed1 passed/);
});

test("a mistake shows as it is typed, a draft survives a reload, and a save yields to an edit made elsewhere", async () => {
  const { page, press, editor, project, expectAccessible } = await openTests({ "weather.yaml": WEATHER });
  await editor.press("Control+End");
  await page.keyboard.type("teardwon: []");
  await page.getByRole("list", { name: "Problems" }).getByText("line 10").waitFor();
  expect(await page.locator(".cm-lintRange-error").textContent()).toBe("teardwon");

  await page.reload();
  await editor.getByText("teardwon").waitFor();
  project.write("weather.yaml", `# Theirs\n${WEATHER}`);
  await editor.press("Control+s");
  await page.getByText("has been changed elsewhere").waitFor();
  expect(project.read("weather.yaml")).toBe(`# Theirs\n${WEATHER}`);
  await expectAccessible();
  await press("Load that version");
  await editor.getByText("# Theirs").waitFor();
  await page.getByText("Valid, 2 tests").waitFor();

  await editor.press("Control+End");
  await page.keyboard.type("# Mine");
  project.write("weather.yaml", WEATHER);
  await editor.press("Control+s");
  await press("Save mine anyway");
  await page.getByText("Unsaved").waitFor({ state: "detached" });
  expect(project.read("weather.yaml")).toBe(`# Theirs\n${WEATHER}# Mine`);
});

test("a suite is generated from server-everything, and the options narrow its run", async () => {
  const { page, press, verdict, results, editor, expectAccessible } = await openTests({}, [
    "--",
    ...referenceServer("everything"),
  ]);
  await page.getByText("This project has no suite yet").waitFor();
  await press("New suite");
  await page.getByLabel("File").fill("../outside.yaml");
  await press("Create");
  await page.getByText("is outside the project folder").waitFor();
  await expectAccessible();
  await page.getByLabel("File").fill("suites/everything.yaml");
  await page.keyboard.press("Enter");
  await editor.getByText("tools-list").waitFor();

  await press("Options");
  await page.getByLabel("Ids").fill("tool-ecko");
  await press("Run all");
  await results.getByText('Did you mean "tool-echo"?').waitFor();
  await page.getByLabel("Ids").fill("tool-echo, tools-list");
  await press("Run all");
  await verdict(/^Passed2 passed · \d+ skipped/);
});

test("results come in live, a running suite survives a reload, and stopping it is no pass", async () => {
  const [command, ...args] = kitServer("serve({ tools: { wait: () => SILENCE } });");
  const tests = [
    { id: "alive", act: { method: "ping" } },
    { id: "hangs", act: { method: "tools/call", tool: "wait" }, timeout: 600_000 },
  ];
  const suite = JSON.stringify({ apiVersion: "mcp-workbench.dev/v0alpha1", server: { command, args }, tests }, null, 2);
  const { page, press, verdict, results, expectAccessible } = await openTests({ "slow.yaml": suite });
  await press("Run file");
  await results.getByText("1 of 2 · hangs").waitFor();
  await page.reload();
  await results.getByRole("option", { name: "Passed alive" }).waitFor();
  await expectAccessible();
  await press("Stop");
  await verdict(/^Stopped1 passed · 1 skipped/);
});

test("of 10,000 tests only those in sight are drawn, and the one that failed is found", async () => {
  const line = (index: number) =>
    `  - { id: t${index}, act: { method: ping }, assert: [{ kind: status, equals: ${index === 7777 ? "error" : "success"} }] }\n`;
  const { page, press, verdict, results } = await openTests({
    "large.yaml": suiteOf(Array.from({ length: 10_000 }, (_, index) => line(index)).join("")),
  });
  page.setDefaultTimeout(100_000);
  await press("Run all");
  await verdict("1 failed · 9999 passed");
  await results.getByRole("option", { name: "Failed t7777", selected: true }).waitFor();
  expect(await results.getByRole("option").count()).toBeLessThan(100);
  await press("Show in the file");
  await page.locator(".cm-focused .cm-activeLine", { hasText: "t7777" }).waitFor();
  await results.getByRole("searchbox").fill("t9999");
  await results.getByRole("heading", { name: "t9999" }).waitFor();
});
