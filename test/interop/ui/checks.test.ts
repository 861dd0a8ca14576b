import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { DEMO_SERVER } from "../../support/runs.js";
import { referenceServer } from "../../support/servers.js";
import { openUi } from "../../support/ui-page.js";

needsBrowser();

const EVERYTHING = ["--", ...referenceServer("everything")];

async function openCheck(view: string, args: string[]) {
  const ui = await openUi(args);
  await ui.openView(view);
  const results = ui.page.getByRole("region", { name: "Results" });
  return {
    ...ui,
    results,
    details: results.getByRole("region", { name: "Details" }),
    row: (name: string | RegExp) => results.getByRole("option", { name }),
    press: (name: string) => ui.page.getByRole("button", { name, exact: true }).click(),
  };
}

test("conformance skips what needs a call until a tool is allowed, and shows a finding's evidence", async () => {
  const { page, press, results, details, row, expectAccessible } = await openCheck("Conformance", EVERYTHING);
  await page.getByLabel("Revision").selectOption("2025-11-25");
  await press("Run checks");
  await details.getByText("mcp-workbench-no-such-name").first().waitFor();
  await details.getByRole("link", { name: "Read the rule" }).waitFor();
  await expectAccessible();
  await results.getByRole("searchbox").fill("tools/result-");
  await row(/^Skipped tools\/result-/)
    .first()
    .waitFor();

  await press("No tool allowed");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("echo").waitFor();
  expect(await dialog.getByRole("checkbox", { checked: true }).count()).toBe(0);
  await dialog.getByLabel("echo").check();
  await expectAccessible();
  await press("Done");
  await press("Run checks");
  await results
    .getByRole("button", { name: "Stop" })
    .or(row(/^Passed tools\/result-/))
    .first()
    .waitFor();
  await page.reload();
  await page.getByRole("button", { name: "1 tool allowed" }).waitFor();
  await row(/^Passed tools\/result-/)
    .first()
    .waitFor();
});

test("lint shows each host's verdict and the cost, from the keyboard, and its report can be downloaded", async () => {
  const { page, press, results, details, row, expectAccessible } = await openCheck("Lint", EVERYTHING);
  await page.getByText("See which hosts will take these tools").waitFor();
  await page.getByLabel("Token budget").fill("1k");
  await page.getByText("Give a whole number above 0.").waitFor();
  await page.getByLabel("Token budget").fill("100");
  await page.keyboard.press("Control+Enter");
  await details.getByText("tokens/budget").waitFor();
  await results
    .getByRole("status")
    .getByText(/about [\d,]+ tokens in all/)
    .waitFor();

  await page.setViewportSize({ width: 1280, height: 800 });
  const [tokens, pane] = await Promise.all(
    [".matrix-header .matrix-tokens", ".matrix"].map((each) => page.locator(each).boundingBox()),
  );
  expect(tokens.x + tokens.width).toBeLessThan(pane.x + pane.width);
  await row(/get-sum.*Codex: fine/).click();
  await details.getByText("What the model receives in Codex").click();
  await details.getByText('"mcp__everything__get_sum"').waitFor();
  await expectAccessible();
  await results.getByRole("listbox").press("Home");
  await details.getByRole("heading", { name: "echo" }).waitFor();

  const [download] = await Promise.all([page.waitForEvent("download"), press("JSON")]);
  expect(JSON.parse(readFileSync(await download.path(), "utf8"))).toMatchObject({ schemaVersion: 1, failed: 1 });
});

test("a snapshot is saved and compared, and a breaking change comes with its witness", async () => {
  const args = ["--protocol-version", "2026-07-28", ...DEMO_SERVER];
  const { page, press, details, row, project, openView, expectAccessible } = await openCheck("Diff", args);
  await page.getByText("This project has no snapshot").waitFor();
  await press("Save a snapshot");
  await press("Save");
  await page.getByText("Saved contract.json.").waitFor();
  await press("Compare");
  await page.getByText("The server is compatible with the snapshot").waitFor();

  const contract = JSON.parse(project.read("contract.json"));
  const weather = contract.tools.find(({ name }) => name === "get_weather");
  weather.inputSchema.required = [];
  weather.description = `Formerly ${weather.description}`;
  project.write("contract.json", JSON.stringify(contract));
  await press("Compare");
  await details.getByText("these arguments were valid, and no longer are").waitFor();
  await row("reworded").click();
  expect(await details.getByRole("deletion").textContent()).toContain("Formerly");
  await expectAccessible();

  // A verdict is shown only under its own snapshot, and another server's is never the one that is offered.
  const snapshot = page.getByLabel("Snapshot", { exact: true });
  project.write("a-stranger.json", JSON.stringify({ ...contract, serverName: "stranger" }));
  project.write("later.json", JSON.stringify(contract));
  await page.evaluate("sessionStorage.clear()");
  await openView("Diff");
  await page.reload();
  await page
    .locator("optgroup[label='Of other servers']", { hasText: "a-stranger.json" })
    .waitFor({ state: "attached" });
  expect(await snapshot.inputValue()).toBe("contract.json");
  await details.waitFor();
  await snapshot.selectOption("later.json");
  await page.getByText("See what has changed since a snapshot").waitFor();
  await openView("Tools");
  await openView("Diff");
  await expect.poll(() => snapshot.inputValue()).toBe("later.json");
  await snapshot.selectOption("contract.json");

  project.write("contract.json", "{ oops");
  await press("Compare");
  await page.getByRole("alert").getByText("contract.json:1:").waitFor();
});
