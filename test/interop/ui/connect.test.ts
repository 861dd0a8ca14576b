import type { Page } from "playwright-core";
import { expect, test, vi } from "vitest";
import { joinWords } from "../../../src/base/text/command-words.js";
import { needsBrowser } from "../../support/browser.js";
import { startDemoHttp } from "../../support/demo.js";
import { httpFixture } from "../../support/http-fixture.js";
import { everythingOverHttp, kitServer, kitSource, referenceServer } from "../../support/servers.js";
import { openUi } from "../../support/ui-page.js";

needsBrowser();

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });
const tabs = (page: Page) => page.getByRole("navigation", { name: "Servers" }).getByRole("link");
const storage = (page: Page) => page.evaluate<string>("JSON.stringify([localStorage, sessionStorage])");

test("the demo server and those of config files take one click, and several stay open", async () => {
  const [command, ...args] = referenceServer("everything");
  const files = { ".cursor/mcp.json": JSON.stringify({ mcpServers: { all: { command, args } } }) };
  const { page, openView, expectAccessible } = await openUi([], { files });
  await page.getByRole("button", { name: /^all Cursor/ }).waitFor();
  await expectAccessible();
  await button(page, "Start the demo server").click();
  await page.getByText("2026-07-28 · stdio").waitFor();
  await button(page, "Connect a server").click();
  await page.getByRole("button", { name: /^all Cursor/ }).click();
  await page.getByText("2025-11-25 · stdio").waitFor();
  expect(await tabs(page).count()).toBe(2);
  expect(page.url()).toContain("#/check?server=2");

  await openView("Server");
  await page.getByRole("region", { name: "Instructions" }).getByText("Everything Server").waitFor();
  await page.getByRole("region", { name: "Capabilities" }).getByText("subscribe, listChanged").waitFor();
  await field(page, "Log level").selectOption("warning");
  await page.getByRole("option", { name: "not set" }).waitFor({ state: "detached" });
  await button(page, "Ping").click();
  await page.getByText("Answered in").waitFor();
  await expectAccessible();
  await page.reload();
  expect(await field(page, "Log level").inputValue()).toBe("warning");
});

test("a command that fails shows its stderr beside the form, and is put right in place", async () => {
  const needy = `if (!process.env.DATABASE) { console.error("<b>DATABASE</b> is not set"); process.exit(3); } serve();`;
  const { page, expectAccessible } = await openUi([], { files: { "server.mjs": kitSource(needy) } });
  await field(page, "Command").waitFor();
  await page.keyboard.insertText(joinWords([process.execPath, "server.mjs"]));
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("exited with code 3").waitFor();
  await page.getByRole("alert").getByText("<b>DATABASE</b> is not set").waitFor();
  await expectAccessible();
  await tabs(page).click();
  await page.getByText("The server could not be connected").waitFor();
  await expectAccessible();
  await page.goBack();
  await field(page, "Variable name").fill("DATABASE");
  await field(page, "Variable value").fill("not-for-storage");
  await page.keyboard.press("Enter");
  await page.getByText("2025-11-25 · stdio").waitFor();
  expect(await tabs(page).allTextContents()).toEqual(["kit"]);
  expect(await storage(page)).toContain("server.mjs");
  expect(await storage(page)).not.toContain("not-for-storage");
});

test("a URL's transport is detected, the revision can be edited, and a dead endpoint shows", async ({
  onTestFinished,
}) => {
  const [{ page, openView }, sse, demo] = await Promise.all([openUi(), everythingOverHttp("sse"), startDemoHttp()]);
  onTestFinished(demo.stop);
  await field(page, "Command").fill(sse);
  await field(page, "URL").press("Enter");
  await page.getByText("2025-11-25 · sse").waitFor();
  await button(page, "Connect a server").click();
  await field(page, "Command").fill(demo.url);
  await button(page, "Connect").click();
  await page.getByText("2026-07-28 · streamable-http").waitFor();
  await openView("Server");
  await button(page, "Edit").click();
  await field(page, "Legacy").check();
  await button(page, "Reconnect").click();
  await page.getByText("2025-11-25 · streamable-http").waitFor();
  expect(await tabs(page).count()).toBe(2);
  await demo.stop();
  await page.getByRole("alert").getByText(`The request to ${demo.url} failed`).waitFor();
  await page.getByRole("img", { name: "Failed" }).waitFor();
});

test("credentials are stored only with Remember, and MCP Explorer's history is taken over", async () => {
  const [{ page, expectAccessible }, server] = await Promise.all([openUi(), httpFixture()]);
  const other = `${server.url}/other`;
  const cache = { [server.url]: { authType: "header", authValue: "from-explorer", headerName: "X-Key" } };
  await page.evaluate(
    (items) => {
      for (const [key, value] of items) localStorage.setItem(`mcp-explorer:${key}`, JSON.stringify(value));
    },
    [
      ["url-history", [other, server.url, 7]],
      ["auth-cache", cache],
    ],
  );
  await page.reload();
  const recent = page.getByRole("list", { name: "Recent" });
  const connectAndReturn = async () => {
    await button(page, "Connect").click();
    await page.getByText("2025-11-25 · streamable-http").waitFor();
    await button(page, "Connect a server").click();
    return server.sent("initialize").at(-1).headers;
  };
  await recent.getByTitle(server.url, { exact: true }).click();
  await expectAccessible();
  await page.getByLabel("Remember the credentials").uncheck();
  expect(await connectAndReturn()).toMatchObject({ "x-key": "from-explorer" });
  expect(await storage(page)).not.toContain("from-explorer");
  expect(await recent.getByRole("code").allTextContents()).toEqual([server.url, other]);

  await recent.getByTitle(other, { exact: true }).click();
  await field(page, "Bearer").check();
  await field(page, "Token").fill("to-be-remembered");
  expect(await storage(page)).not.toContain("to-be-remembered");
  await page.getByLabel("Remember the credentials").check();
  await connectAndReturn();
  await page.reload();
  await recent.getByTitle(other, { exact: true }).click();
  expect(await connectAndReturn()).toMatchObject({ authorization: "Bearer to-be-remembered" });
  await button(page, `Forget ${other}`).click();
  expect(await storage(page)).not.toMatch(/to-be-remembered|\/other/);

  await field(page, "Command").fill("https://kim:in-the-url@mcp.invalid/?api_key=in-the-query");
  await expect.poll(() => storage(page)).toContain("mcp.invalid");
  expect(await storage(page)).not.toMatch(/in-the-url|in-the-query/);
});

test("a process that dies shows at once, and can be restarted and disconnected", async () => {
  const mortal = `fs.writeFileSync("pid", String(process.pid));
    process.on("SIGTERM", () => { console.error("last words"); process.exit(9); });
    serve({ tools: { survivor() {} }, handlers: {
      initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "mortal", version: "1", websiteUrl: "javascript:alert(1)" } }),
      "notifications/initialized": () => console.log("stray output"),
    } });`;
  const { page, project, openView, expectAccessible } = await openUi(["--", ...kitServer(mortal)]);
  await page.getByText("Is this server ready?").waitFor();
  await openView("Tools");
  await page.getByRole("option", { name: "survivor" }).waitFor();
  process.kill(Number(project.read("pid")));
  await page.getByRole("alert").getByText("The server exited with code 9.").waitFor();
  await page.getByRole("alert").getByText("last words").waitFor();
  await page.reload();
  await page.getByRole("option", { name: "survivor" }).waitFor();
  await expectAccessible();
  await button(page, "Restart").click();
  await page.getByText("2025-11-25 · stdio").waitFor();
  await openView("Server");
  await page.getByRole("region", { name: "Wire findings" }).getByText("stray output").first().waitFor();
  await page.getByText("javascript:alert(1)").first().waitFor();
  expect(await page.locator("a[href^=javascript]").count()).toBe(0);
  await button(page, "Disconnect").click();
  await page.getByRole("img", { name: "Disconnected" }).waitFor();
  await vi.waitFor(() => expect(() => process.kill(Number(project.read("pid")), 0)).toThrow("ESRCH"), 30_000);
});

test("a server that does not answer can be given up", async () => {
  const { page, expectAccessible } = await openUi(["--", ...kitServer("setInterval(() => {}, 1000)")]);
  await page.getByRole("status").getByText("Connecting").waitFor();
  await expectAccessible();
  await button(page, "Cancel").click();
  await button(page, "Restart").waitFor();
  await page.getByRole("img", { name: "Disconnected" }).waitFor();
});
