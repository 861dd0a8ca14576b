import { expect, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { modelOnHttp } from "../../support/model-server.js";
import { openUi } from "../../support/ui-page.js";

needsBrowser();

test("the Server view lists the skills, with their files", async () => {
  const { page, openView, expectAccessible } = await openUi(["--url", (await modelOnHttp({ extensions: true })).url]);
  await openView("Server");
  const skills = page.getByRole("region", { name: "Skills" });
  await skills.getByText("Refund a café's order", { exact: true }).waitFor();
  await skills.getByText("2 files").click();
  expect(await skills.textContent()).toContain("skill://acme/refunds/SKILL.md");
  await expectAccessible();
});
