import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import type { Frame, Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { ROOT } from "../../support/cli.js";
import { scratch } from "../../support/scratch.js";
import { socketTo } from "../../support/ui.js";
import { openExplorer, SERVERS } from "../../support/ui-explorer.js";

needsBrowser();

const PATIENTLY = { timeout: 30_000 };
const viewIn = (page: Page) => page.frameLocator(".tool-app iframe").frameLocator("iframe");
const frameOf = (page: Page): Frame => page.mainFrame().childFrames()[0].childFrames()[0];

async function startPeer() {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url ?? "");
    response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end("peer");
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  return { asked, url: `http://127.0.0.1:${(server.address() as { port: number }).port}` };
}

test("the demo's view follows the theme, the width and the display mode, and loads only when it is shown", async () => {
  const { page, field, button, choose, run, expectAccessible } = await openExplorer(SERVERS.demo);
  const hasHost = () =>
    page.evaluate(() => performance.getEntriesByType("resource").some(({ name }) => /AppPane/.test(name)));
  await choose("draw_swatch");
  await run("32 × 32");
  expect(await hasHost()).toBe(false);
  await choose("get_weather");
  await field("city").fill("Oslo");
  await run('"Oslo"');
  await viewIn(page)
    .getByText(/^\d+°C$/)
    .waitFor();
  expect(await hasHost()).toBe(true);
  const inView = (expression: string) => expect.poll(() => frameOf(page).evaluate(expression), PATIENTLY);
  await inView("innerHeight === document.body.offsetHeight").toBe(true);
  await inView("document.documentElement.dataset.theme").toBe("dark");
  await page.getByRole("button", { name: /theme/i }).click();
  await inView("document.documentElement.dataset.theme").toBe("light");

  await button("Full screen").click();
  await inView("innerWidth").toBe(1360);
  await button("Phone width").click();
  await inView("innerWidth").toBe(390);
  await viewIn(page).getByRole("button", { name: "Lima" }).click();
  await button("Allow once").click();
  await viewIn(page).getByRole("heading", { name: "Lima" }).waitFor();
  await button("Picture in picture").click();
  await inView("innerHeight < 380").toBe(true);
  await button("Picture in picture").click();
  // It was never reloaded, and nothing is wrong with it.
  await viewIn(page).getByRole("heading", { name: "Lima" }).waitFor();
  expect(await page.locator(".result .notice").count()).toBe(0);
  await expectAccessible();
});

test("a view reaches only what it is entitled to, and a blank one is explained", async () => {
  const [declared, undeclared] = [await startPeer(), await startPeer()];
  const { path, read } = scratch({ calls: "" });
  const server = ["--", process.execPath, join(ROOT, "test/fixtures/curious-app.mjs")];
  const ui = await openExplorer(["--env", `PEER=${declared.url}`, "--env", `CALLS=${path("calls")}`, ...server]);
  const { page, origin, token, button, choose, run, result } = ui;
  await choose("curious");
  await run("Ran curious");
  await viewIn(page).getByText("Ran curious").waitFor();
  const view = frameOf(page);
  const inView = (body: string) =>
    view.evaluate(`(async () => { try { ${body} } catch ({ name }) { return name; } })()`);
  expect(await inView("return heard.filter((each) => !/context/.test(each))")).toEqual([
    "initialized",
    "ui/notifications/tool-input",
    "ui/notifications/tool-result",
  ]);
  await expect.poll(() => inView("return innerHeight"), PATIENTLY).toBe(123);

  // No token: not from the page, its storage, its cookies or the way here.
  expect(await inView("return origin")).not.toBe(origin);
  for (const reach of ["top.localStorage", "top.document", "top.location.href"])
    expect(await inView(`return ${reach}`)).toBe("SecurityError");
  const known =
    "JSON.stringify([localStorage, document.cookie, parent.document.referrer, parent.location.href, parent.document.body.outerHTML])";
  expect(await inView(`return ${known}`)).not.toContain(token);
  expect(await inView(`top.location = "${declared.url}/away"`)).toBe("SecurityError");
  expect(await inView(`return open("${declared.url}/pop-up")`)).toBeNull();

  // No API, though its CSP lets it ask: not a request that needs no answer, nor the socket, even with the token.
  const connect = `{ method: "POST", mode: "no-cors", body: '{"url":"${declared.url}/mcp"}' }`;
  await inView(`await fetch("${origin}/api/connect", ${connect})`);
  expect(await inView(`await fetch("${origin}/api/status")`)).toBe("TypeError");
  const socket = `new WebSocket("${origin.replace("http", "ws")}/socket", ["mcpwb", "${token}"])`;
  const opening = `return await new Promise((end) => Object.assign(${socket}, { onopen: () => end("open"), onerror: () => end("refused") }))`;
  expect(await inView(opening)).toBe("refused");

  // Only the origins that it declares.
  expect(await inView(`return (await fetch("${declared.url}/data")).text()`)).toBe("peer");
  expect(await inView(`await fetch("${undeclared.url}/data")`)).toBe("TypeError");
  expect([declared.asked, undeclared.asked]).toEqual([["/data"], []]);

  // Only its own server's tools that are visible to apps, and only with the user's word.
  const call = (name: string) => inView(`return JSON.stringify(await ask("tools/call", { name: "${name}" }))`);
  const commands = await socketTo(ui);
  const watching = commands.start("servers.watch");
  await expect.poll(() => watching.events.length, PATIENTLY).toBeGreaterThan(0);
  const hidden = { serverId: watching.events[0][0].id, name: "for-the-model", argumentsJson: "{}" };
  await expect(commands.call("apps.call", hidden)).rejects.toMatchObject({
    message: expect.stringContaining("visible to apps"),
  });
  for (const name of ["for-the-model", "get_weather"]) expect(await call(name)).toContain("visible to apps");
  const answered = async (choice: string) => (await Promise.all([call("for-apps"), button(choice).click()]))[0];
  expect(await answered("Deny")).toContain("did not allow");
  expect(read("calls")).toBe("curious\n");
  expect(await answered("Allow once")).toContain("Ran for-apps");
  expect(await answered("Allow for this view")).toContain("Ran for-apps");
  expect(await call("for-apps")).toContain("Ran for-apps");
  expect(read("calls")).toBe(`curious\n${"for-apps\n".repeat(3)}`);
  expect(await inView('return ask("ui/request-display-mode", { mode: "pip" })')).toEqual({ mode: "inline" });

  expect(await inView('return ask("resources/list")')).toEqual({ resources: [] });

  const sandbox = page.mainFrame().childFrames()[0].url();
  await choose("no-handshake");
  await run("The view never completes the handshake");
  await expect(fetch(sandbox)).rejects.toThrow();
  await choose("wrong-mime-type");
  await run("has the mimeType text/html, not");
  expect(await result.locator("iframe").count()).toBe(0);

  await ui.openView("Protocol");
  for (const [words, row] of [
    ["ui/initialize curious", /view → ui\/initialize/],
    ["teardown", /view → ui\/resource-teardown/],
    ["connect-src", /view blocked connect-src/],
    ["my data", /view console Where is my data\?/],
  ] as const) {
    await page.getByRole("searchbox", { name: "Search payloads" }).fill(words);
    await page.getByRole("option").filter({ hasText: row }).first().click();
  }
  await page.locator(".log-detail").getByText("Where is my data?").waitFor();
  // The refusals above are errors in the view's console.
  ui.trouble.length = 0;
});
