import { spawn } from "node:child_process";
import { expect, onTestFinished, test, vi } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { WORKBENCH, workbench } from "../../support/cli.js";
import { DEMO } from "../../support/demo.js";
import { scratch } from "../../support/scratch.js";
import { kitServer } from "../../support/servers.js";
import { openUi } from "../../support/ui-page.js";

needsBrowser();

test("with no server, a trace is followed while the recorder writes it, and its link survives a reload", async () => {
  const { page, project, openView, expectAccessible } = await openUi();
  const server = kitServer(`serve({ tools: { odd: () => ({ content: [{ type: "text" }] }) } })`);
  const recorder = spawn(process.execPath, [WORKBENCH, "record", "--output", "host 1.ndjson", "--", ...server], {
    cwd: project.dir,
  });
  onTestFinished(() => void recorder.kill());
  const say = (message: object) => recorder.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const clientInfo = { name: "host", version: "1" };
  say({ id: 1, method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo } });
  await vi.waitFor(() => expect(project.read("host 1.ndjson")).toContain("serverInfo"), { timeout: 50_000 });

  await openView("Protocol");
  await page.getByRole("link", { name: "host 1.ndjson" }).waitFor();
  await expectAccessible();
  await page.getByRole("link", { name: "host 1.ndjson" }).click();
  await page.getByText("Following").waitFor();
  const row = (text: RegExp) => page.getByRole("option").filter({ hasText: text });
  await row(/initialize 2025-11-25.*OK/).waitFor();

  say({ method: "notifications/initialized" });
  say({ id: 2, method: "tools/call", params: { name: "odd" } });
  await row(/tools\/call odd.*Breaks a rule/).click();
  await page.getByText("tools/result-shape").waitFor();
  expect(await page.getByRole("button", { name: "Edit and resend" }).count()).toBe(0);
  await expectAccessible();

  recorder.stdin.end();
  await page.reload();
  await row(/Process ended.*Exit code 0/).waitFor();
  await page.getByText("tools/result-shape").waitFor();

  await page.getByRole("button", { name: "Open a trace" }).click();
  await page.getByLabel("Path in the project folder").fill("../elsewhere.ndjson");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("is outside the project folder").waitFor();
});

test("a file is picked or dropped, and a request from it goes to the connected server", async () => {
  const [demo, file] = [["--", process.execPath, DEMO], scratch().path("call.ndjson")];
  const [{ page, openView, expectAccessible }, recorded] = await Promise.all([
    openUi(["--protocol-version", "2026-07-28", ...demo]),
    workbench(["call", "get_weather", "city=Seoul", "--trace-file", file, ...demo]),
  ]);
  expect(recorded.code, recorded.stdout + recorded.stderr).toBe(0);
  await page.getByText("2026-07-28 · stdio").waitFor();
  await openView("Protocol");
  await page.getByRole("button", { name: "Open a trace" }).waitFor();
  await page.evaluate(`{
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["a,b\\n"], "table.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }`);
  await page.getByRole("alert").getByText("table.csv is not a trace").waitFor();

  await page.getByRole("button", { name: "Open a trace" }).click();
  await page.getByText("No trace was found").waitFor();
  await expectAccessible();
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: "Choose a file" }).click(),
  ]);
  await chooser.setFiles(file);
  await page.getByRole("heading", { name: "call.ndjson" }).waitFor();
  await page.reload();
  await page.getByRole("option", { name: "tools/call get_weather" }).click();
  await page.getByRole("button", { name: "Edit and resend" }).click();
  await page.getByRole("button", { name: "Send", exact: true }).click();
  await page.getByRole("option", { name: /tools\/call get_weather.*Resent OK/, selected: true }).waitFor();
  expect(page.url()).not.toContain("upload");
});
