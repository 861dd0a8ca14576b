import { expect, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { kitServer } from "../../support/servers.js";
import { openExplorer, SERVERS } from "../../support/ui-explorer.js";

needsBrowser();

test.each(["demo", "legacyDemo"])("%s: the list follows changes, and a subscription counts updates", async (server) => {
  const { page, form, field, button, choose, run, openView, expectAccessible } = await openExplorer(SERVERS[server]);
  await choose("create_note");
  await field("title").fill("First");
  await field("content").fill("Before");
  await run("note://notes/1");
  await openView("Resources");
  await choose("note://notes/1");
  await button("Subscribe").click();
  await form.getByText("no update yet").waitFor();
  await openView("Tools");
  await choose("update_note");
  await field("content").fill("After");
  await run('"After"');
  await openView("Resources");
  await choose("note://notes/{id}");
  await form.getByText("Subscribed: 1 update. Read it").waitFor();
  await run("After");
  if (server === "demo") await expectAccessible();
  await button("Unsubscribe").click();
  await button("Subscribe").waitFor();
  expect(await page.getByText("Subscribed").count()).toBe(0);
});

test("server-everything's documents, blobs and template completions", async () => {
  const { page, field, choose, run, openView } = await openExplorer(SERVERS.everything);
  await openView("Resources");
  await choose("demo://resource/static/document/architecture.md");
  await run("text/markdown");
  await choose("demo://resource/dynamic/blob/{resourceId}");
  await field("resourceId").fill("7");
  expect(await field("Expanded URI").textContent()).toBe("demo://resource/dynamic/blob/7");
  await run("Resource 7: This is a base64 blob");
  await page.getByRole("searchbox").fill("demo://nowhere");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "demo://nowhere" }).waitFor();
  await run("JSON-RPC error");
});

test("templates expand by RFC 6570, a malformed one is refused, and a masked URI is read as listed", async () => {
  const { form, field, button, choose, run, openView } = await openExplorer(SERVERS.forms);
  await openView("Resources");
  await choose("files://{+root}/{name:3}{/rest*}{?a,b}");
  await field("root").fill("x/y");
  await field("name").fill("a/?long");
  await field("Type of rest").selectOption("array");
  for (const [index, part] of ["p", "q r"].entries()) {
    await button("Add item").click();
    await field(`rest[${index}]`).fill(part);
  }
  await field("b").fill("1&2");
  const uri = "files://x/y/a%2F%3F/p/q%20r?b=1%262";
  expect(await field("Expanded URI").textContent()).toBe(uri);
  await run(`read ${uri}`);
  await choose("broken://{oops");
  await form.getByText("is not a valid URI template: its braces do not pair up").waitFor();
  await choose("vault://door?token=[REDACTED]");
  await run("opened");
});

test("a resource that is listed with nothing but its URI is not called unlisted", async () => {
  const server = kitServer(`serve({ capabilities: { tools: {}, resources: {} }, tools: { any() {} },
    handlers: { "resources/list": () => ({ resources: [{ uri: "a://bare" }] }) } });`);
  const { form, choose, openView } = await openExplorer(["--", ...server]);
  await openView("Resources");
  await choose("a://bare");
  expect(await form.textContent()).not.toContain("not listed");
});
