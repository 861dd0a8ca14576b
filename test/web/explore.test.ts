import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.js";
import { kitServer } from "../support/servers.js";
import { socketTo, startUi } from "../support/ui.js";

const FORMS_SERVER = [process.execPath, join(ROOT, "test", "fixtures", "forms-server.mjs")];

async function connected(server = FORMS_SERVER, env = {}) {
  const socket = await socketTo(await startUi(["--", ...server], { env }));
  const servers = socket.start("servers.watch");
  await expect.poll(() => servers.events.at(-1)?.[0]?.state, { timeout: 20_000 }).toBe("connected");
  const calls = socket.start("calls.watch", { serverId: "1" });
  calls.done.catch(() => {});
  return { call: (name, input) => socket.call(name, { serverId: "1", ...input }), rows: () => calls.events.at(-1) };
}

test("the history is bounded, a runaway pattern is cut short, and a mask is never sent as a URI", async () => {
  const { call, rows } = await connected();
  for (let count = 1; count <= 102; count++)
    await call("calls.run", { kind: "tools", item: "plain", input: { count } });
  await expect.poll(() => [rows().length, rows().at(-1).preview]).toEqual([100, '{"count":3}']);
  await expect(call("calls.rerun", { id: 1 })).rejects.toMatchObject({
    message: "That call is no longer in the history.",
  });

  const check = await call("forms.check", { schema: { pattern: "^(a+)+$" }, value: `${"a".repeat(60)}!` });
  expect(check.unchecked).toContain("took more than 250 ms");

  const masked = { kind: "resources", item: "vault://window?token=[REDACTED]" };
  await expect(call("calls.run", masked)).rejects.toMatchObject({
    message: expect.stringContaining("Nothing was sent"),
  });

  const schema = { properties: { count: { type: "integer" }, pin: { writeOnly: true } } };
  const input = { count: "many", pin: "1", inner: { pin: "2" }, code: "007", blank: "", tags: ["a"] };
  expect(await call("calls.run", { kind: "tools", item: "plain", input, schema })).toEqual({
    code: "007",
    tags: ["a"],
  });
});

test("a call is not blamed for the faults of others that run meanwhile", async () => {
  const { call, rows } = await connected(
    kitServer(`let release;
      serve({ capabilities: { resources: {} }, handlers: {
        "resources/list": () => ({ resources: [] }),
        "resources/read": async ({ uri }) => {
          if (uri === "a://broken") return { contents: [{ uri }] };
          if (uri === "a://slow") await new Promise((resolve) => { release = resolve; });
          else release();
          return { contents: [{ uri, text: "fine" }] };
        } } });`),
  );
  const read = (item) => call("calls.run", { kind: "resources", item });
  const slow = read("a://slow");
  await read("a://broken");
  await Promise.all([read("a://release"), slow]);
  await expect
    .poll(() => rows().map(({ item, state }) => `${item} ${state}`))
    .toEqual(["a://release done", "a://broken faulty", "a://slow done"]);
});

test("a choice that is masked in a tool's schema is sent as the server listed it, or not at all", async () => {
  const { call, rows } = await connected(
    kitServer(`serve({ tools: { open: {
      inputSchema: { type: "object", properties: {
        engine: { enum: ["postgres-7f3a", "sqlite"] }, mirror: { enum: ["https://a.invalid/?token=one1a2b3c4", "https://a.invalid/?token=two2a2b3c4"] } } },
      run: ({ engine }) => text(engine === process.env.DB_PASSWORD) } } });`),
    { DB_PASSWORD: "postgres-7f3a" },
  );
  const { engine, mirror } = (await call("servers.list", { list: "tools" })).items[0].inputSchema.properties;
  expect(engine.enum[0]).toBe("[REDACTED]");
  await call("calls.run", { kind: "tools", item: "open", input: { engine: engine.enum[0] } });
  await expect.poll(() => rows()[0]?.state).toBe("done");
  const { params, result } = await call("calls.details", { id: rows()[0].id });
  expect([params.arguments.engine, result.content[0].text]).toEqual(["[REDACTED]", "true"]);
  await expect(
    call("calls.run", { kind: "tools", item: "open", input: { mirror: mirror.enum[0] } }),
  ).rejects.toMatchObject({
    message: expect.stringContaining("Nothing was sent"),
  });
});
