import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { parseYaml } from "../../src/base/files/yaml/yaml.js";
import { parseJsonAsTyped } from "../../src/base/json/codec.js";
import { WORKBENCH, workbench } from "../support/cli.js";
import { startDemoHttp } from "../support/demo.js";
import { DEMO_SERVER, suiteOf } from "../support/runs.js";
import { kitServer } from "../support/servers.js";
import { socketTo, startUi } from "../support/ui.js";
import { follow } from "./traffic-support.js";

const serverId = "1";
const hasShell = process.platform !== "win32";

async function open(args, files = {}) {
  const ui = await startUi(args, { files });
  const { call, start } = await socketTo(ui);
  const { events } = start("servers.watch");
  await vi.waitUntil(() => events.at(-1)?.[0]?.state === "connected", { timeout: 50_000 });
  const calls = start("calls.watch", { serverId }).events;
  let made = 0;
  /** Makes a call as the Tools view does, and gives what that view hands to its buttons. */
  const answered = async (item, input = {}, kind = "tools") => {
    await call("calls.run", { serverId, kind, item, input: kind === "resources" ? undefined : input });
    made++;
    const rows = await vi.waitUntil(() => calls.at(-1)?.length === made && calls.at(-1), { timeout: 50_000 });
    const id = Math.max(...rows.map((row) => row.id));
    const { method, params, result, error } = await call("calls.details", { serverId, id });
    return { serverId, method, params, result, error };
  };
  const save = async (made, file = "a.yaml") => {
    const { id, act, fixtures, assert } = await call("keep.propose", made);
    return call("keep.place", { serverId, file, id, act, fixtures, assert, isPreview: false });
  };
  const run = (env = {}) => workbench(["run", "--json"], { cwd: ui.project.dir, env });
  const shell = (line, env = {}) =>
    workbench(["-c", line.replace("mcp-workbench", `"${process.execPath}" "${WORKBENCH}"`)], { program: ["sh"], env });
  return { ...ui, call, start, answered, save, run, shell };
}

test("volatile values are offered apart, and what is proposed passes, and fails when the server changes", async () => {
  const server = kitServer(`let calls = 0;
    serve({ tools: { order: () => text(JSON.stringify({ id: crypto.randomUUID(), placed: new Date().toISOString(),
      item: { name: process.env.ITEM ?? "tea \${{ env.HOME }}" }, queue: ++calls })) } });`);
  const { answered, call, save, run } = await open(["--", ...server]);
  await answered("order");
  const made = await answered("order");
  const { values } = await call("keep.propose", made);
  const names = (isVolatile) => values.flatMap((each) => (each.isVolatile === isVolatile ? each.name : []));
  expect([names(false), names(true)]).toEqual([["name"], ["id", "placed", "queue"]]);
  await save(made);
  expect((await run()).json).toMatchObject({ passed: 1, total: 1 });
  expect((await run({ ITEM: "coffee" })).json).toMatchObject({ failed: 1 });
});

test("no secret and no mask is written or copied, and both work once the variables are set", async () => {
  const server = kitServer(`serve({ tools: { login: ({ user, password }) =>
    password === "open-sesame-77" && process.env.SHOP_TOKEN === "shop-secret-99"
      ? text("Welcome " + user + ", with " + password + " at " + process.env.SHOP_TOKEN)
      : { ...text("Denied for " + password), isError: true } } });`);
  const { answered, call, save, run, shell, project } = await open([
    "--env",
    "SHOP_TOKEN=shop-secret-99",
    "--",
    ...server,
  ]);
  const made = await answered("login", { user: "o'hara $HOME", password: "open-sesame-77" });
  expect((await call("keep.propose", made)).variables).toEqual([{ name: "MCP_ARG_PASSWORD", key: "password" }]);
  expect((await save(made)).notes).toEqual(["Set SHOP_TOKEN to the server's SHOP_TOKEN."]);
  expect(await save(made)).toMatchObject({ id: "tool-login-2", mismatches: [] });
  const line = await call("keep.command", made);
  expect(project.read("a.yaml") + line).not.toMatch(/sesame|shop-secret|REDACTED/);
  const env = { MCP_ARG_PASSWORD: "open-sesame-77", SHOP_TOKEN: "shop-secret-99" };
  expect((await run(env)).json).toMatchObject({ passed: 2, total: 2 });
  if (hasShell) expect((await shell(line, env)).stdout).toContain("Welcome o'hara $HOME");

  const short = await answered("login", { user: "mina", password: "xq7" });
  expect(JSON.stringify(short.result)).toContain("xq7");
  expect(JSON.stringify(await call("keep.propose", short))).not.toContain("xq7");
});

test("a short value in a field that the schema marks as a password is neither written nor copied", async () => {
  const server = kitServer(`serve({ tools: { unlock: {
    inputSchema: { type: "object", properties: { digits: { type: "string", format: "password" } } },
    run: ({ digits }) => ({ ...text("Tried " + digits), isError: digits !== "x4711" }) } } });`);
  const { answered, call, save, run, project } = await open(["--", ...server]);
  const made = await answered("unlock", { digits: "x4711" });
  await save(made);
  const { tests } = parseYaml(project.read("a.yaml"), "a.yaml").value;
  const [line] = (await call("keep.command", made)).split(" -- ");
  expect(JSON.stringify(tests) + line).not.toContain("x4711");
  expect((await run({ MCP_ARG_DIGITS: "x4711" })).json).toMatchObject({ passed: 1, total: 1 });
});

test("a number keeps its spelling in a test, a command and a resend", async () => {
  const server = kitServer(`serve({ tools: { raw: (_, { line }) => text(/"arguments":{(.*?)}/.exec(line)[1]) } });`);
  const { answered, call, start, save, run, shell, project } = await open(["--", ...server]);
  const typed = '"id":9007199254740993,"ratio":1.0,"size":1e3';
  const made = await answered("raw", parseJsonAsTyped(`{${typed}}`));
  expect(made.result.content[0].text).toBe(typed);
  await save(made);
  expect(project.read("a.yaml")).toMatch(/ratio: 1\.0\b/);
  expect((await run()).json).toMatchObject({ passed: 1, total: 1 });
  if (hasShell) expect((await shell(await call("keep.command", made))).stdout).toContain(typed);

  const source = { serverId };
  const { id } = await follow({ start, call }, source).row({ name: "tools/call" });
  const { method, params } = await call("traffic.draft", { source, id });
  const sending = start("traffic.resend", { source, serverId, id, method, params });
  await sending.done;
  const { events } = await call("traffic.detail", { source, id: sending.events[0] });
  expect(events[0].text).toContain(typed);
});

test("an answer that the user gave in a dialog becomes the test's fixture and the command's flag", async () => {
  const server = kitServer(`serve({ tools: { greet: async () => {
    const { result } = await ask("elicitation/create", { message: "Who?", requestedSchema: { type: "object", properties: { name: { type: "string" } } } });
    return text("Hello, " + result?.content?.name); } } });`);
  const { answered, call, start, save, run, shell } = await open(["--", ...server]);
  const questions = start("questions.watch").events;
  const calling = answered("greet");
  const { id } = await vi.waitUntil(() => questions.at(-1)?.[0], { timeout: 50_000 });
  await call("questions.answer", { id, action: "accept", content: { name: "Mina" } });
  const made = await calling;
  expect((await save(made)).added).toContain('"Hello, Mina"');
  expect((await run()).json).toMatchObject({ passed: 1, total: 1 });
  if (hasShell) expect((await shell(await call("keep.command", made))).stdout).toContain("Hello, Mina");
});

test("reads, prompts, errors and lists are saved and copied too, over HTTP", async () => {
  const demo = await startDemoHttp();
  onTestFinished(demo.stop);
  const args = ["--url", demo.url, "--oauth-scope", "read", "--proxy", "none", "--root", "file:///work"];
  const { answered, call, save, run, shell } = await open(args, { "a.yaml": "# Mine" });
  const read = await answered("note://welcome", undefined, "resources");
  const prompt = await answered("greet", { name: "007" }, "prompts");
  const unknown = await answered("no_such_tool");
  const { items: tools } = await call("servers.list", { serverId, list: "tools" });
  const listed = { serverId, method: "tools/list", result: { tools } };
  for (const made of [read, prompt, unknown, listed]) expect((await save(made)).mismatches).toEqual([]);
  expect((await run()).json).toMatchObject({ passed: 4, total: 4 });
  expect(await call("keep.command", unknown)).toBe(
    `mcp-workbench call no_such_tool --force --root file:///work --url ${demo.url} --oauth --oauth-scope read --proxy none`,
  );
  if (!hasShell) return;
  expect((await shell(await call("keep.command", read))).stdout).toContain(read.result.contents[0].text.slice(0, 20));
  expect((await shell(await call("keep.command", prompt))).stdout).toContain("007");
});

test("a file keeps its text, warns if it is another server's, and is left alone if it is no valid suite", async () => {
  const old = `\ufeff# 메모\n${suiteOf("  - { id: alive, act: { method: ping } }\n")}`.replaceAll("\n", "\r\n");
  const other = old.replace(/server: .*/, "server: { command: other-server }\r\nallowTools: [add_note]");
  const broken = suiteOf("  - { id: alive, akt: 1 }\n");
  const files = { "a.yaml": Buffer.from(old, "utf16le").swap16(), "b/other.yaml": other, "b/broken.yaml": broken };
  const { answered, save, project } = await open(DEMO_SERVER, { ...files, "compose.yml": "services: {}\n" });
  const made = await answered("get_weather", { city: "Seoul" });
  expect(await save(made)).toMatchObject({ mismatches: [], line: 7 });
  expect(readFileSync(project.path("a.yaml"), "utf8").slice(0, old.length - 1)).toBe(old.slice(1));
  expect((await workbench(["run", "a.yaml", "--json"], { cwd: project.dir })).json).toMatchObject({ passed: 2 });

  expect((await save(made, "b/other.yaml")).mismatches).toEqual([
    { kind: "server", server: "other-server" },
    { kind: "allowTools" },
  ]);
  project.write("b/prod.yaml", old.replace("server: {", 'server: {"env":{"DB":"prod"},'));
  expect((await save(made, "b/prod.yaml")).mismatches).toEqual([
    { kind: "server", server: expect.stringMatching(/ \(DB=prod\)$/) },
  ]);
  await expect(save(made, "b/broken.yaml")).rejects.toMatchObject({ location: { line: 4 } });
  await expect(save(made, "compose.yml")).rejects.toMatchObject({ message: "compose.yml is not a YAML suite." });
  await expect(save(made, "../a.yaml")).rejects.toMatchObject({ message: expect.stringContaining("outside") });
  expect([project.read("b/broken.yaml"), project.read("compose.yml")]).toEqual([broken, "services: {}\n"]);
});
