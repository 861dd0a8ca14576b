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
  // Reading another note through the template says nothing about this one.
  await field("id").fill("2");
  await run("JSON-RPC error");
  await field("id").fill("1");
  await form.getByText("Subscribed: 1 update. Read it").waitFor();
  await run("After");
  await choose("note://notes/1");
  await form.getByText("Subscribed: 1 update.", { exact: true }).waitFor();
  if (server === "demo") await expectAccessible();
  await button("Unsubscribe").click();
  await button("Subscribe").waitFor();
  expect(await page.getByText("Subscribed").count()).toBe(0);
});

test("a restart renews a subscription, and says so if it cannot", async () => {
  const server =
    kitServer(`serve({ capabilities: { tools: {}, resources: { subscribe: true } }, tools: { any() {} }, handlers: {
    "resources/list": () => ({ resources: [{ uri: "a://feed", name: "a://feed" }] }),
    "resources/subscribe": ({ uri }) => {
      if (fs.existsSync("refuse")) throw rpcError(-32002, "No such feed");
      notify("notifications/resources/updated", { uri });
      return {};
    } } });`);
  const { page, project, form, button, choose, openView } = await openExplorer(["--", ...server]);
  const restart = async () => {
    await page.keyboard.press("Control+k");
    await page.keyboard.type("Restart");
    await page.keyboard.press("Enter");
  };
  await openView("Resources");
  await choose("a://feed");
  await button("Subscribe").click();
  await form.getByText("Subscribed: 1 update.").waitFor();
  await restart();
  await form.getByText("Subscribed: 2 updates.").waitFor();
  project.write("refuse", "");
  await restart();
  await form.getByText(/could not be renewed.*No such feed/).waitFor();
  await button("Subscribe").waitFor();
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
