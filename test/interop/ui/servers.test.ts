import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { joinWords } from "../../../src/base/text/command-words.js";
import { needsBrowser } from "../../support/browser.js";
import { httpFixture } from "../../support/http-fixture.js";
import { kitSource } from "../../support/servers.js";
import { openExplorer } from "../../support/ui-explorer.js";
import { openUi } from "../../support/ui-page.js";

needsBrowser();

/** Notes each call in a file that is named after its database. */
const SHOP = kitSource(`const db = process.env.DB;
  const schema = (properties) => ({ type: "object", properties });
  const noted = (name, run) => async (args) => (fs.appendFileSync(db + ".log", name + " " + JSON.stringify(args) + "\\n"), run(args));
  serve({ tools: {
    add_row: { inputSchema: schema({ password: { type: "string" }, force: { type: "boolean" } }),
      run: noted("add_row", () => text(JSON.stringify({ id: db.length, made: { in: db } }))) },
    delete_row: { inputSchema: schema({ id: { type: "integer" }, force: { type: "boolean" }, table: { type: "string" } }),
      run: noted("delete_row", () => text("deleted")) },
    slow: { inputSchema: schema({}), run: async () => {
      while (!fs.existsSync("go")) await sleep(20);
      return text('{"ticket":"late-1"}');
    } } } });`);
const COMMAND = joinWords([process.execPath, "server.mjs"]);

const tabs = (page: Page) => page.getByRole("navigation", { name: "Servers" }).getByRole("link");
const storage = (page: Page) => page.evaluate<string>("JSON.stringify([localStorage, sessionStorage])");

function openShop() {
  const files = { "server.mjs": SHOP, "next/server.mjs": SHOP };
  return openExplorer(["--env", "DB=staging", "--", process.execPath, "server.mjs"], {
    files,
    browser: { viewport: { width: 1280, height: 800 } },
  });
}

test("servers that share a command share no input, result or call", async () => {
  const { page, project, result, field, button, choose, run, openView, expectAccessible } = await openShop();
  const connect = async (cwd: string, db: string) => {
    await button("Connect a server").click();
    await field("Command").fill(COMMAND);
    await field("Working directory").fill(cwd);
    await field("Variable name").fill("DB");
    await field("Variable value").fill(db);
    await button("Connect").click();
    await page.getByText("Is this server ready?").waitFor();
    await openView("Tools");
    await page.getByRole("option", { name: "add_row" }).waitFor();
  };
  await choose("add_row");
  await field("password").fill("for-staging-only");
  await field("force").selectOption("true");
  await run('"staging"');

  await connect("", "production");
  expect(await tabs(page).allTextContents()).toEqual(["kitDB=staging", "kitDB=production"]);
  await choose("delete_row");
  expect(await field("id").inputValue()).toBe("");
  await choose("add_row");
  await run('"production"');
  expect(project.read("production.log")).toBe("add_row {}\n");
  expect(await storage(page)).not.toContain("staging");

  // The first server still has its own id, and the flag stays behind.
  await page.keyboard.press("Control+k");
  await page.keyboard.type("kit staging");
  await page.keyboard.press("Enter");
  await page.waitForURL(/server=1/);
  await choose("delete_row");
  await run("deleted");
  expect(project.read("staging.log")).toContain('delete_row {"id":7}\n');

  await connect("", "dev");
  await connect("next", "production");
  expect(await tabs(page).last().textContent()).toMatch(/^kitDB=production · .*next$/);
  await button("Connect a server").click();
  const recent = page.getByRole("list", { name: "Recent" }).getByRole("listitem");
  expect(await recent.allTextContents()).toEqual(
    ["DB=production · next", "DB=dev", "DB=production"].map((difference) => COMMAND + difference),
  );
  await recent.nth(1).getByTitle(COMMAND, { exact: true }).click();
  expect(await field("Variable value").inputValue()).toBe("dev");
  await expectAccessible();

  // An edit makes it another server, with none of the old one's results.
  await tabs(page).first().click();
  await openView("Server");
  await button("Edit").click();
  await field("Variable value").fill("test");
  await button("Reconnect").click();
  await page.getByText("Is this server ready?").waitFor();
  await openView("Tools");
  await choose("delete_row");
  await result.getByText("Not run yet").waitFor();
  expect(await field("id").inputValue()).toBe("");
  await openView("Protocol");
  await button("Show cleared rows").waitFor();
  expect(await page.getByRole("option", { name: "tools/call" }).count()).toBe(0);

  // Closed in another tab, it does not give way to the next server, even from a link that names none.
  const other = await page.context().newPage();
  await page.goto(`${new URL(page.url()).origin}/#/tools/delete_row`);
  await page.waitForURL(/server=1/);
  await other.goto(page.url());
  await other.getByRole("button", { name: /^Close kit \(DB=test/ }).click();
  await other.waitForURL(/server=2/);
  await page.getByText("That server has been closed").waitFor();
  expect(await button("Call tool").count()).toBe(0);
  await expectAccessible();
});

test("a call has a timeout, its values outlast a reload, and 0.6.0's draft and a typed value fill a form", async () => {
  const { page, project, result, field, button, choose, run, expectAccessible } = await openShop();
  await choose("slow");
  await field("Timeout (ms)").fill("soon");
  await page.getByRole("alert").getByText("Give a whole number").waitFor();
  await field("Timeout (ms)").fill("50");
  await run("no answer came within 50 ms");
  await result.getByText("raise the Timeout field").waitFor();
  await field("Timeout (ms)").fill("");
  await run("Running");

  const address = (await tabs(page).getAttribute("title")).split("\n")[1];
  const draft = { type: "object", fields: [{ name: "id", draft: { type: "number", text: "41" } }], extras: [] };
  const drafts = [{ key: JSON.stringify([address, "tools", "delete_row", 0]), draft, touched: ["id"] }];
  await page.evaluate((text) => sessionStorage.setItem("mcpwb:drafts", text), JSON.stringify({ version: 1, drafts }));
  await page.reload();
  await result.getByText("Running", { exact: true }).waitFor();
  project.write("go", "");
  await button("Parameters 1").click();
  await page.getByRole("region", { name: "Parameters" }).getByText("late-1").waitFor();

  const add = async (name: string, value: string) => {
    await field("Parameter name").fill(name);
    await field("Parameter value").fill(value);
    await page.keyboard.press("Enter");
  };
  await add("api_key", "typed-secret");
  await page.getByText("It was not stored").waitFor();
  await add("table", "007");
  await choose("delete_row");
  await run("deleted");
  expect(project.read("staging.log")).toBe('delete_row {"table":"007","id":41}\n');
  expect(await storage(page)).not.toContain("typed-secret");
  await expectAccessible();
});

test("a token does not follow an edit to another origin, and many tabs leave the + button in sight", async () => {
  const [first, second] = await Promise.all([httpFixture(), httpFixture()]);
  const args = ["--url", first.url, "--header", "Authorization: Bearer for-the-first"];
  const { page, openView } = await openUi(args, { browser: { viewport: { width: 1280, height: 800 } } });
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  await page.getByText("2025-11-25 · streamable-http").waitFor();
  await openView("Server");
  await button("Edit").click();
  await page.getByLabel("URL", { exact: true }).fill(second.url);
  await button("Reconnect").click();
  await page.getByRole("alert").getByText("The bearer token is empty.").waitFor();
  expect(second.seen).toEqual([]);

  for (let count = 0; count < 6; count++) {
    await button("Connect a server").click();
    await page
      .getByRole("form", { name: "Connect a server" })
      .getByLabel("Command", { exact: true })
      .fill(`${second.url}/a-long-path-${count}`);
    await button("Connect").click();
    await page.waitForURL(/#\/check/);
  }
  await tabs(page).first().click();
  const isOverflowing = `(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth)(document.querySelector(".server-tabs"))`;
  expect(await page.evaluate(isOverflowing)).toBe(true);
  const { x, y } = await button("Connect a server").boundingBox();
  expect(await page.evaluate(`document.elementFromPoint(${x + 5}, ${y + 5}).closest("button").ariaLabel`)).toBe(
    "Connect a server",
  );
});
