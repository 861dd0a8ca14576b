import { expect, test } from "vitest";
import { needsBrowser } from "../../support/browser.js";
import { kitServer } from "../../support/servers.js";
import { openExplorer, SERVERS } from "../../support/ui-explorer.js";

needsBrowser();

test("values go by their declared types, and absent, empty and null stay apart", async () => {
  const { page, form, field, button, choose, run, show, expectAccessible } = await openExplorer(SERVERS.forms);
  await choose("plain");
  expect(await field("count").getAttribute("placeholder")).toBe("default: 5");
  await run("got {}");

  await field("code").fill("007");
  await field("count").fill("9007199254740993");
  await field("ratio").fill("1.0");
  await field("flag").selectOption("false");
  await field("level").selectOption('"1"');
  await button("Send null for note").click();
  await field("mode").selectOption("null");
  await field("Other values for tags").selectOption("Send []");
  await field("Other values for __proto__").selectOption('Send ""');
  await field("constructor").fill(" true ");
  const all = `{"code":"007","count":9007199254740993,"ratio":1.0,"flag":false,"level":"1","note":null,"mode":null,"tags":[],"__proto__":"","constructor":" true "}`;
  await run(`got ${all}`);
  await expectAccessible();

  await button("Reset the form").click();
  await button("Put this call's input in the form").click();
  await show("JSON");
  expect((await field("Input as JSON").inputValue()).replace(/\n *|(?<=":) /g, "")).toBe(all);
  await field("Input as JSON").fill('{"level": 1, "count": 0, "stray": ["a\\"');
  await form.getByText("This is not JSON yet").waitFor();
  await show("Form");
  expect(await field("Input as JSON").inputValue()).toBe('{"level": 1, "count": 0, "stray": ["a\\"');
  expect(await button("Call tool").isDisabled()).toBe(true);
  await field("Input as JSON").fill('{"level": 1, "count": 0, "stray": {"deep": 1e400}}');
  await show("Form");
  expect(await field("count").inputValue()).toBe("0");
  await run('got {"level":1,"count":0,"stray":{"deep":1e400}}');

  await field("count").fill("-");
  await form.getByText('count: expected integer, got string "-"').waitFor();
  await run('"count":"-"');
  await page.getByText("The input was sent although it was not valid.").waitFor();

  await page.getByRole("option", { name: "The second of its name." }).click();
  await field("other").waitFor();
  await run("got {}");
  await show("Schema");
  await form.getByText('"inputSchema"').waitFor();
});

test("references, unions, recursion, nested arrays and maps each get their controls", async () => {
  const { page, form, field, button, choose, run, show, expectAccessible } = await openExplorer(SERVERS.forms);
  const inside = (name: string) => form.getByRole("group", { name, exact: true });
  await choose("nested");
  await field("Type of shape").selectOption("label");
  await field("radius").fill("2");
  await field("value").fill("1");
  await inside("next").getByRole("button", { name: "Fill in" }).click();
  await page.keyboard.type("2");
  await button("Add item").click();
  await inside("grid[0]").getByRole("button", { name: "Add item" }).click();
  await page.keyboard.type("3");
  await field("Type of size").selectOption("integer");
  await field("size").fill("4");
  await field("wed").check();
  await field("mon").check();
  await button("Add entry").click();
  await page.keyboard.type("cpu");
  await field("cpu").fill("8");
  const rest = `"tree":{"value":1,"next":{"value":2}},"grid":[[3]],"size":4,"days":["wed","mon"],"limits":{"cpu":8}}`;
  await run(`got {"shape":{"kind":"label","radius":"2"},${rest}`);
  await expectAccessible();

  // The draft comes back with the branches that hold it.
  await page.reload();
  expect(await field("Type of shape").locator("option:checked").textContent()).toBe("label");
  expect(await field("Type of size").locator("option:checked").textContent()).toBe("integer");
  await field("Type of shape").selectOption("circle");
  await field("radius").fill("2");
  await run(`got {"shape":{"kind":"circle","radius":2},${rest}`);

  await choose("remote");
  await form.getByText("The input was not checked.").waitFor();
  await field("Type of thing").selectOption("JSON");
  await field("thing").fill("[null]");
  await run('got {"thing":[null]}');
  await show("JSON");
  await field("Input as JSON").fill("[]");
  await run("got []");
});

test("a union's branch is sent with its tag, though the tag is optional or the branch was never picked", async () => {
  const server = kitServer(`const pet = (kind, field) =>
      ({ type: "object", properties: { kind: { const: kind, default: kind }, [field]: { type: "integer" } } });
    serve({ tools: { adopt: {
      inputSchema: { type: "object", properties: { pet: { oneOf: [pet("cat", "lives"), pet("dog", "tricks")] } }, required: ["pet"] },
      run: (args) => text("got " + JSON.stringify(args)) } } });`);
  const { field, choose, run } = await openExplorer(["--", ...server]);
  await choose("adopt");
  await field("lives").fill("9");
  await run('got {"pet":{"kind":"cat","lives":9}}');
  await field("Type of pet").selectOption("dog");
  await field("tricks").fill("2");
  await run('got {"pet":{"kind":"dog","tricks":2}}');
});

test("the parameter store fills forms, takes over MCP Explorer's values, and keeps to one server", async () => {
  const { page, form, field, button, choose, run, expectAccessible } = await openExplorer(SERVERS.demo);
  const stored = () =>
    page.evaluate(
      "Object.fromEntries(JSON.parse(localStorage['mcpwb:parameters']).parameters.map((p) => [p.name, p.value]))",
    );
  await page.evaluate(`
    localStorage['mcp-explorer:param-store'] = '{"steps":"2","api_key":"old-secret","city":"Oslo"}';
    localStorage['mcpwb:param-sources'] = '{"version":1,"byName":{"city":"https://other.invalid/mcp"}}'`);
  await page.reload();
  await choose("count_down");
  await form.getByText("auto", { exact: true }).waitFor();
  await run("Counted down from 2.");
  await field("steps").fill("");
  await run("Counted down from 3.");

  await choose("get_weather");
  expect(await field("city").inputValue()).toBe("");
  await field("Other values for city").focus();
  await field("Other values for city").selectOption('city = "Oslo" · https://other.invalid/mcp');
  expect(await field("city").inputValue()).toBe("Oslo");

  await choose("create_note");
  await field("title").fill("First");
  await field("content").fill("Hello");
  await run("note://notes/1");
  await expect
    .poll(stored)
    .toEqual({ city: "Oslo", steps: 2, title: "First", content: "Hello", id: 1, uri: "note://notes/1" });
  expect(await page.evaluate("JSON.stringify(localStorage)")).not.toContain("old-secret");
  await choose("get_note");
  expect(await field("id").inputValue()).toBe("1");

  await button("Parameters 7").click();
  await page.getByText("other server").waitFor();
  await expectAccessible();
  await button("Forget id").click();
  expect(await field("id").inputValue()).toBe("");
  await button("Clear the parameter store").click();
  expect(await stored()).toEqual({});
});

test("a stored number keeps its spelling through a reload", async () => {
  const { page, field, choose } = await openExplorer(SERVERS.forms);
  await page.evaluate(`localStorage['mcp-explorer:param-store'] = '{"ratio":1.0}'`);
  await page.reload();
  await choose("plain");
  expect(await field("ratio").inputValue()).toBe("1.0");
});

test("secrets reach no storage, and a rerun sends the real ones and never the mask", async () => {
  const { page, result, field, button, choose, run, show } = await openExplorer(SERVERS.forms);
  const storage = () => page.evaluate<string>("JSON.stringify([{ ...localStorage }, { ...sessionStorage }])");
  const expectNoSecret = async () => expect(await storage()).not.toMatch(/hunter2|pin-4321|REDACTED/);
  await choose("login");
  await field("user").fill("ada");
  await field("password").fill("hunter2-secret");
  await field("pin").fill("pin-4321");
  expect(await field("pin").getAttribute("type")).toBe("password");
  await run("welcome");
  await button("Parameters 1").waitFor();
  await expectNoSecret();
  await show("JSON");
  for (const text of ['{"user": "ada", "pin": "pin-4321', '{"user": "ada", "password": "hunter2-secret"}']) {
    await field("Input as JSON").fill(text);
    await expectNoSecret();
  }

  await page.reload();
  expect(JSON.parse(await field("Input as JSON").inputValue())).toEqual({ user: "ada" });
  await button("Run this call again").click();
  await button("History 2").waitFor();
  await result.getByText("welcome").waitFor();
  await expectNoSecret();
  await button("Put this call's input in the form").click();
  await run("wrong password");
  await show("Request");
  await result.getByText('"ada"').waitFor();
  expect(await result.textContent()).not.toMatch(/password|pin|REDACTED/);
});
