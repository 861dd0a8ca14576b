import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { ROOT, workbench } from "../../support/cli.js";
import { DEMO } from "../../support/demo.js";
import { everythingOverHttp, kitServer, referenceServer } from "../../support/servers.js";
import { openUi } from "../../support/ui-page.js";

needsBrowser();

const POLL = { timeout: 30_000 };

const rowsOf = (page: Page) => page.getByRole("listbox", { name: "Traffic" }).getByRole("option");
const rowOf = (page: Page, text: string | RegExp) => rowsOf(page).filter({ hasText: text });
const partOf = (page: Page, name: string) =>
  page.getByRole("region", { name: "Details" }).getByRole("region", { name, exact: true });

async function openLog(args: string[]) {
  const ui = await openUi(args);
  await ui.openView("Protocol");
  await rowOf(ui.page, /tools\/list.*OK/)
    .first()
    .click();
  return ui;
}

/** Edits the selected request into a call of this tool. */
async function resend(page: Page, name: string, args: object | string = {}) {
  await page.getByRole("button", { name: "Edit and resend" }).click();
  await page.getByLabel("Method").fill("tools/call");
  const typed = typeof args === "string" ? args : JSON.stringify(args);
  await page.getByLabel("Params").fill(`{"name": "${name}", "arguments": ${typed}}`);
  await page.keyboard.press("Control+Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

test.for(["stdio", "streamableHttp", "sse"] as const)("server-everything over %s", async (mode) => {
  const isStdio = mode === "stdio";
  const target = isStdio ? ["--", ...referenceServer("everything")] : ["--url", await everythingOverHttp(mode)];
  const { page, project, expectAccessible } = await openLog(target);
  await resend(page, "echo", { message: "<b>hello</b>" });
  await partOf(page, "Response").getByText("Echo: <b>hello</b>").waitFor();
  await rowOf(page, /tools\/call echo.*OK\d+ B[\d.]+ m?s/).waitFor();
  if (isStdio) await rowOf(page, "stderr Starting default (STDIO) server").first().waitFor();
  else {
    await page.getByRole("radio", { name: "Headers" }).check();
    await partOf(page, "Request headers").getByText("MCP-Protocol-Version").waitFor();
    await partOf(page, "Response headers")
      .getByText(mode === "sse" ? "HTTP 202" : "HTTP 200")
      .waitFor();
    await rowOf(page, /GET http.*Open/).waitFor();
  }
  if (mode === "streamableHttp") await expectAccessible();

  // The probes for a newer revision and transport were refused, which is no fault.
  await page.getByRole("radio", { name: "Problems" }).check();
  await page.getByText("No problems in this log").waitFor();

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Export the whole log" }).click(),
  ]);
  await download.saveAs(project.path("export.ndjson"));
  expect(project.read("export.ndjson")).toContain("Echo: <b>hello</b>");
  const checked = await workbench(["conformance", "--from", project.path("export.ndjson")]);
  expect(checked.code, checked.stdout + checked.stderr).toBe(0);
});

test("the demo server: filters, search, the keyboard, cancelling, clearing, and a reload that loses nothing", async () => {
  const { page, expectAccessible } = await openLog(["--protocol-version", "2026-07-28", "--", process.execPath, DEMO]);
  const names = () => rowsOf(page).locator(".log-name").allTextContents();
  await resend(page, "count_down", { steps: 100, intervalMs: 1000 });
  await rowOf(page, /count_down.*Waiting/).waitFor();
  await page.getByRole("region", { name: "Details" }).getByRole("button", { name: "Cancel" }).click();
  await rowOf(page, /tools\/call count_down.*Cancelled/).waitFor();
  await resend(page, "get_weather", '{"city": "Seoul", "n": 9007199254740993, "ratio": 1.0}');
  await partOf(page, "Request").getByText("9007199254740993").waitFor();
  await page.getByRole("button", { name: "Save as test" }).click();
  await page
    .getByRole("dialog")
    .getByText(/tool: get_weather[\s\S]*ratio: 1\.0/)
    .waitFor();
  await page.getByRole("dialog").getByRole("button", { name: "Cancel" }).click();

  for (const [filter, expected] of Object.entries({
    Initialize: ["Process started", "server/discover"],
    Prompts: ["prompts/list"],
    Resources: ["resources/list", "resources/templates/list"],
    Tools: ["tools/list", "tools/call", "tools/call"],
  })) {
    await page.getByRole("radio", { name: filter, exact: true }).check();
    await expect.poll(names, POLL).toEqual(expected);
  }
  await page.getByRole("radio", { name: "Notifications" }).check();
  await expect.poll(async () => (await names()).filter((name) => !name.startsWith("notifications/")), POLL).toEqual([]);
  expect(await names()).toContain("notifications/cancelled");
  await page.getByRole("radio", { name: "All" }).check();

  await page.getByRole("button", { name: "Close the details" }).click();
  await page.keyboard.press("/");
  // It is only in the answer.
  await page.keyboard.type("inputschema");
  await expect.poll(names, POLL).toEqual(["tools/list"]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await partOf(page, "Response").getByText('"get_weather"').waitFor();
  await page.reload();
  await partOf(page, "Response").getByText('"get_weather"').waitFor();
  await expect.poll(names, POLL).toEqual(["tools/list"]);
  await page.getByRole("listbox", { name: "Traffic" }).press("Escape");
  await page.getByRole("region", { name: "Details" }).waitFor({ state: "detached" });

  await page.getByLabel("Search payloads").fill("");
  await page.getByRole("button", { name: "Clear the log" }).click();
  await page.getByText("The log was cleared").waitFor();
  await expectAccessible();
  await page.getByRole("button", { name: "Show cleared rows" }).click();
  await rowOf(page, "tools/call get_weather").waitFor();
});

test("the dock shows faults in place, moves and hides, and a resend explains what it will not send", async () => {
  const server = kitServer(`console.log("Listening \\x1b[2J on stdio");
    serve({ tools: { login: ({ password }) => ({ ...text(password.length + " characters"), isError: true }) } })`);
  const { page, openView, expectAccessible } = await openLog(["--", ...server]);
  await resend(page, "login", { password: "open sesame" });
  await openView("Tools");
  const dock = page.getByRole("region", { name: "Protocol log" });
  await dock.getByRole("radio", { name: "Problems 2" }).check();
  await rowOf(page, "stdout Listening \\u001b[2J on stdio").click();
  await dock.getByText("stdio/stdout-only-messages").waitFor();
  await expectAccessible();

  await rowOf(page, /login.*Tool error/).click();
  await dock.getByRole("button", { name: "Edit and resend" }).click();
  const [params, dialog] = [page.getByLabel("Params"), page.getByRole("dialog")];
  const draft = await params.inputValue();
  const send = async (text: string) => {
    await params.fill(text);
    await dialog.getByRole("button", { name: "Send", exact: true }).click();
  };
  await send("{");
  await dialog.getByText("This is not JSON").waitFor();
  await send(draft.replace("[REDACTED]", "[REDACTED]2"));
  await dialog.getByRole("alert").getByText("/arguments/password").waitFor();
  await expectAccessible();
  await send(draft);
  await expect.poll(() => rowOf(page, /login.*Tool error/).count(), POLL).toBe(2);
  await dock.getByRole("option", { selected: true, name: "login" }).waitFor();
  await partOf(page, "Response").getByText("11 characters").waitFor();
  expect(await page.content()).not.toContain("sesame");

  await dock.getByRole("button", { name: "Dock the log on the right" }).click();
  await expect.poll(async () => (await dock.boundingBox())?.x, POLL).toBeGreaterThan(600);
  await dock.getByRole("combobox", { name: "Filter" }).selectOption("all");
  await rowOf(page, "Process started").waitFor();
  await dock.getByRole("button", { name: "Hide the log" }).click();
  await dock.waitFor({ state: "detached" });
});

test("a sign-in shows its steps and none of its secrets", async () => {
  const { protectedServer } = await import(pathToFileURL(`${ROOT}/test/fixtures/protected-server.mjs`).href);
  const client = { client_id: "ci", client_secret: "the-ci-password", grant_types: ["client_credentials"] };
  const server = await protectedServer({ clients: [{ ...client, redirect_uris: [], response_types: [] }] });
  onTestFinished(server.close);
  const flags = [
    "--oauth-grant",
    "client_credentials",
    "--oauth-client-id",
    "ci",
    "--oauth-client-secret-env",
    "PLAIN",
  ];
  const { page, openView } = await openUi(["--url", server.url, ...flags], { env: { PLAIN: client.client_secret } });
  await openView("Protocol");
  await rowOf(page, /tools\/list.*OK/).waitFor();
  await rowOf(page, /server\/discover.*HTTP 401/)
    .first()
    .waitFor();
  await rowOf(page, /OAuth token POST.*HTTP 200/).click();
  await partOf(page, "Response").getByText('"access_token": "[REDACTED]"').waitFor();
  await page.getByRole("radio", { name: "Headers" }).check();
  await partOf(page, "Request headers").getByText("[REDACTED]").waitFor();
  await page.getByRole("radio", { name: "Problems" }).check();
  await page.getByText("No problems in this log").waitFor();
});

test("a flood and a 10 MB frame are drawn only in part, and what was dropped is said", async () => {
  const server = kitServer(`serve({ tools: {
    flood: () => { for (let n = 0; n < 30_000; n++) notify("x/tick", { n }); return text("done"); },
    large: () => text("x".repeat(10_000_000)),
  } })`);
  const { page } = await openLog(["--limit", "uiLogBytes=20000000", "--", ...server]);
  await resend(page, "flood");
  await page.getByText(/^30,0\d\d rows$/).waitFor();
  await resend(page, "large");
  await partOf(page, "Response").getByRole("button", { name: "Show more (9,998,000 characters left)" }).waitFor();
  await page.getByText(/The oldest [\d,]+ rows were dropped/).waitFor();
  await rowOf(page, /large.*10\.0 MB/).waitFor();
  expect(await rowsOf(page).count()).toBeLessThan(100);
  await page.getByLabel("Search payloads").fill('"n":29999');
  await page.getByText(/^1 of [\d,]+ rows$/).waitFor();
});
