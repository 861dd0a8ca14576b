import { expect, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { workbench } from "../../support/cli.js";
import { kitSource } from "../../support/servers.js";
import { openUi } from "../../support/ui-page.js";

needsBrowser();

// Every call is logged.
const SERVER = kitSource(`
const called = (name) => fs.appendFileSync("calls.log", name + "\\n");
serve({ tools: {
  halve: {
    description: "Halves a number.",
    inputSchema: { type: "object", properties: { n: { type: "integer" } }, required: ["n"] },
    run({ n } = {}) {
      called("halve");
      if (n === -1 && !fs.existsSync("fixed")) process.exit(3);
      return { ...text(n / 2), isError: !Number.isInteger(n) };
    },
  },
  "drop <b>all</b>": { description: "Drops all.", run: () => (called("drop"), text("Gone")) },
} });`);

test("check gives one verdict, and a finding leads to its tool, a test or the baseline", async () => {
  const { page, openView, project, expectAccessible } = await openUi(["--", process.execPath, "server.mjs"], {
    files: { "server.mjs": SERVER, "calls.log": "" },
  });
  page.setDefaultTimeout(100_000);
  const press = (name: string | RegExp, within = page) => within.getByRole("button", { name, exact: true }).click();
  const results = page.getByRole("region", { name: "Results" });
  const part = (name: string) => results.getByRole("list", { name: "Parts" }).getByRole("link", { name });
  const item = (text: string) => results.getByRole("group").filter({ hasText: text });
  const command = (...args: string[]) =>
    workbench([...args, "--json", "--", process.execPath, "server.mjs"], { cwd: project.dir });
  await openView("Check");
  await press("Check");
  await part("Failed lint").waitFor();
  await part("Passed launch").waitFor();
  await results.getByRole("button", { name: "Open drop <b>all</b>" }).first().waitFor();
  expect(project.read("calls.log")).toBe("");

  await press("Allow tools");
  await page.getByRole("dialog").getByLabel("halve").check();
  await press("Done");
  // The bar may come and go between two looks.
  await page.evaluate(`new MutationObserver(() => {
    window.sawProgress ||= document.querySelector("progress[aria-label=fuzz]") !== null;
  }).observe(document.body, { childList: true, subtree: true })`);
  await press("Check");
  await part("Failed fuzz").waitFor();
  expect(await page.evaluate("window.sawProgress")).toBe(true);
  expect(project.read("calls.log")).not.toContain("drop");
  const crash = item("fuzz/crash");
  await crash.getByText("Fix:").waitFor();
  await press("Save as test", crash);
  await press("Save");
  await crash.getByText("Saved halve-crash.yaml.").waitFor();
  await expectAccessible();

  const calls = project.read("calls.log");
  await press("Open halve with these arguments", crash);
  await expect.poll(() => page.getByLabel("n", { exact: true }).inputValue()).toBe("-1");
  await page.goBack();
  await part("Failed lint").click();
  await results.getByRole("option", { name: "halve" }).waitFor();
  await press("Overview");

  await press("Accept with a reason", crash);
  await page.getByLabel("Reason", { exact: true }).fill("Nobody halves -1");
  await page.keyboard.press("Enter");
  await results.getByText("name mcp-baseline.json under baseline").waitFor();
  await page.reload();
  await crash.getByText("accepted", { exact: true }).waitFor();
  expect(project.read("calls.log")).toBe(calls);
  expect(JSON.parse(project.read("mcp-baseline.json")).accepted).toMatchObject([
    { rule: "fuzz/crash", tool: "halve", foundBy: "fuzz --seed 1 --calls 100", reason: "Nobody halves -1" },
  ]);
  await press("Check");
  await part("fuzz").getByText("1 accepted by the baseline").waitFor();
  expect(await crash.count()).toBe(0);

  // A bad name is one item for several rules of two parts, and the terminal agrees that all of them are accepted.
  await press("Accept with a reason", item("claude/tool-name"));
  await page.getByLabel("Reason", { exact: true }).fill("Callers know this name");
  await page.keyboard.press("Enter");
  await item("claude/tool-name").getByText("accepted", { exact: true }).waitFor();
  const { findings } = (await command("check", "--baseline", "mcp-baseline.json")).json;
  expect(findings.filter(({ rule, level }) => level !== "note" && /name|stale/.test(rule))).toEqual([]);

  expect((await command("run", "halve-crash.yaml")).code).toBe(1);
  project.write("fixed", "");
  expect((await command("run", "halve-crash.yaml")).code).toBe(0);
});
