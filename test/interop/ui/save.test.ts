import { expect, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { WORKBENCH, workbench } from "../../support/cli.js";
import { DEMO_SERVER, suiteOf } from "../../support/runs.js";
import { kitServer, referenceServer } from "../../support/servers.js";
import { openExplorer } from "../../support/ui-explorer.js";
import { openUi } from "../../support/ui-page.js";

needsBrowser();

async function openTool(tool: string, args: string[], files = {}) {
  const ui = await openUi(args, { files, browser: { permissions: ["clipboard-read", "clipboard-write"] } });
  const { page } = ui;
  await page.goto(`${ui.origin}/#/tools/${tool}`);
  return {
    ...ui,
    dialog: page.getByRole("dialog"),
    press: (name: string) => page.getByRole("button", { name, exact: true }).first().click(),
    run: () => workbench(["run", "--json"], { cwd: ui.project.dir }),
  };
}

test("a call of server-everything becomes a test that passes under run, and a command that runs", async () => {
  const { page, press, dialog, run, project, expectAccessible } = await openTool("get-resource-reference", [
    "--",
    ...referenceServer("everything"),
  ]);
  await page.getByRole("button", { name: /^Call/ }).first().click();
  await press("Save as test");
  await dialog.getByText("A new file, with this server in it.").waitFor();
  // Its text says at what time the resource was made.
  const timed = dialog.getByRole("group", { name: "Likely to change" }).getByRole("checkbox", { name: "created at" });
  expect(await timed.isChecked()).toBe(false);
  await timed.check();
  await dialog
    .getByRole("figure")
    .getByText(/created at \d/)
    .waitFor();
  await timed.uncheck();
  await expectAccessible();
  await press("Save");
  await dialog.getByText("Saved tool-get-resource-reference in mcp-workbench.yaml.").waitFor();
  await expectAccessible();
  await press("Done");
  expect(project.read("mcp-workbench.yaml")).not.toMatch(/created at \d/);
  expect((await run()).json).toMatchObject({ passed: 1, total: 1 });

  await press("Copy as command");
  await expect
    .poll(() => page.evaluate("navigator.clipboard.readText()"), { timeout: 30_000 })
    .toMatch(/^mcp-workbench call /);
  const line = await page.evaluate<string>("navigator.clipboard.readText()");
  const shell = await workbench(["-c", line.replace("mcp-workbench", `"${process.execPath}" "${WORKBENCH}"`)], {
    program: ["sh"],
  });
  expect(shell).toMatchObject({ code: 0, stdout: expect.stringContaining("Resource 1") });
});

test("a call of the demo server joins a file that keeps its comments, and is run from the dialog", async () => {
  const old = `# Ours\n${suiteOf("  - { id: tool-get-weather, act: { method: ping } } # First\n")}`;
  const other = old.replace(/server: .*/, "server: { command: other-server }");
  const { page, press, dialog, project } = await openTool("get_weather", DEMO_SERVER, {
    "a.yaml": other,
    "b.yaml": old,
  });
  await page.getByLabel("city").first().fill("Seoul");
  await page.keyboard.press("Control+Enter");
  await press("Save as test");
  await dialog.getByText("This file tests another server: other-server").waitFor();
  await dialog.getByLabel("File").fill("b.yaml");
  await dialog.getByText("another server").waitFor({ state: "detached" });
  await dialog.getByText("so this test gets tool-get-weather-2").waitFor();
  await dialog.getByRole("checkbox", { name: "temperature" }).uncheck();
  await page.keyboard.press("Control+Enter");
  await press("Run it");
  await page.getByRole("option", { name: "Passed tool-get-weather-2" }).waitFor();
  await page.locator(".cm-activeLine", { hasText: "tool-get-weather-2" }).waitFor();

  const text = project.read("b.yaml");
  expect(text.slice(0, old.length)).toBe(old);
  expect(text).toMatch(/city: Seoul,?\s+temperature\w*:\s+(?:\{ )?\$any: number/);
  expect((await workbench(["run", "b.yaml", "--json"], { cwd: project.dir })).json).toMatchObject({ passed: 2 });
});

test("a saved test brings the call that made its id, fails on any change, and says when it checks a part", async () => {
  const server = kitServer(`const orders = new Set();
    serve({ tools: {
      place: () => text(JSON.stringify({ id: [...orders.add(crypto.randomUUID())].at(-1) })),
      track: {
        inputSchema: { type: "object", properties: { order: { type: "string" } } },
        run: ({ order }) => text(JSON.stringify({ order, isKnown: orders.has(order), late: JSON.parse(process.env.LATE ?? "[]") })),
      },
      all: () => text(JSON.stringify(Object.fromEntries([...orders].map((id) => [id, "open"])))),
    } });`);
  const { page, choose, run, result, field, button, project } = await openExplorer(["--", ...server]);
  await choose("place");
  await run("id");
  const [id] = /[\da-f-]{36}/.exec(await result.innerText());
  await choose("all");
  await run("open");
  await button("Save as test").click();
  await page.getByText("This test checks only a part of the result. Some of its keys change").waitFor();
  await button("Cancel").click();

  await choose("track");
  await field("order").fill(id);
  await run("isKnown");
  await button("Save as test").click();
  expect(await page.getByLabel("First call place again").isChecked()).toBe(true);
  await page.getByText("The whole result is compared.").waitFor();
  await button("Save").click();
  await button("Run it").click();
  await page.getByRole("region", { name: "Results" }).getByText("2 passed").waitFor();
  const changed = await workbench(["run", "--json"], { cwd: project.dir, env: { LATE: '["Plums"]' } });
  expect(changed.json).toMatchObject({ passed: 1, failed: 1 });
});
