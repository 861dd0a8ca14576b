import { join } from "node:path";
import { ROOT } from "./cli.js";
import { DEMO } from "./demo.js";
import { referenceServer } from "./servers.js";
import { openUi } from "./ui-page.js";

export const SERVERS = {
  demo: ["--", process.execPath, DEMO],
  legacyDemo: ["--protocol-version", "legacy", "--", process.execPath, DEMO],
  everything: ["--", ...referenceServer("everything")],
  forms: ["--", process.execPath, join(ROOT, "test", "fixtures", "forms-server.mjs")],
};

/** The UI with the log put away, and short ways to work in the Tools, Resources and Prompts views. */
export async function openExplorer(...args: Parameters<typeof openUi>) {
  const ui = await openUi(...args);
  const { page } = ui;
  await ui.openView("Tools");
  await page.getByRole("searchbox", { name: "Search tools" }).waitFor();
  await page.keyboard.press("Control+j");
  const result = page.getByRole("region", { name: "Result" });
  return {
    ...ui,
    result,
    form: page.locator("form.request"),
    field: (name: string) => page.getByLabel(name, { exact: true }),
    button: (name: string | RegExp) => page.getByRole("button", { name, exact: true }),
    show: (name: string) => page.getByRole("radio", { name, exact: true }).click(),
    /** Finds an entry of the current list by its name, and opens it. */
    async choose(name: string) {
      await page.getByRole("searchbox").first().fill(name);
      await page.getByRole("listbox").first().getByText(name, { exact: true }).first().click();
      await page.getByRole("heading", { name, exact: true }).waitFor();
    },
    /** Sends the form with the keyboard, and waits for this text in the result. */
    async run(expected: string | RegExp) {
      await page.locator("form.request [type=submit][aria-disabled=false]").waitFor();
      await page.keyboard.press("Control+Enter");
      await result.getByText(expected).first().waitFor();
    },
  };
}
