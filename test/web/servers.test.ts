import { expect, test } from "vitest";
import { joinWords } from "../../src/base/text/command-words.js";
import { httpFixture } from "../support/http-fixture.js";
import { kitServer, kitSource } from "../support/servers.js";
import { PATIENTLY, startWorkspace } from "../support/ui-servers.js";

/** Tells how it was started, in its instructions. */
const MIRROR = `serve({ handlers: { initialize: ({ protocolVersion, capabilities }) => ({
  protocolVersion, capabilities: {}, serverInfo: { name: "mirror", version: "1" },
  instructions: JSON.stringify([process.argv.slice(2), process.cwd(), process.env.GREETING, process.env.API_TOKEN?.length]),
}) } })`;

test("the form's command line, folder and variables reach the process, and secrets do not come back", async () => {
  const ui = await startWorkspace([], { files: { "sub/file": "" } });
  const command = `${joinWords(kitServer(MIRROR))} "two words" --api-key very-secret-key`;
  const env = [
    ["GREETING", "hi"],
    ["API_TOKEN", "0123456789"],
  ];
  const { id: serverId, info, kept } = await ui.connect({ command, cwd: "sub", env });
  const args = ["two words", "--api-key", "[REDACTED]"];
  expect(JSON.parse(info.serverInstructions)).toEqual([args, ui.project.path("sub"), "hi", 10]);
  expect(kept.env.flat()).toEqual(["GREETING", "hi", "API_TOKEN", ""]);
  const form = await ui.call("servers.form", { serverId });
  expect(JSON.stringify([form, kept])).not.toMatch(/very-secret-key|0123456789/);

  // What is left masked keeps its value. A mask in a field that was changed is never sent.
  const edited = await ui.connect(
    { ...form, env: [["GREETING", "hello"], form.env[1]] },
    { serverId, remembers: true },
  );
  expect(edited.kept).toMatchObject({ command, env: [["GREETING", "hello"], env[1]] });
  const { id } = await ui.until(({ info }) => info?.serverInstructions.endsWith('"hello",10]'));
  expect(id).toBe(serverId);
  await expect(ui.connect({ ...form, command: `${form.command} more` }, { serverId })).rejects.toMatchObject({
    help: "Type the secret again.",
  });
});

test("a mistake in the form is named, and adds no server", async () => {
  const ui = await startWorkspace();
  const url = "http://127.0.0.1:1/mcp";
  const mistakes = [
    [{ command: " " }, "command is empty"],
    [{ command: 'node "a' }, "quote"],
    [{ command: "A=1 node" }, "starts with a variable"],
    [{ command: "node", env: [["NOT_SET_ANYWHERE", ""]] }, "has no value"],
    [{ command: "node", elicitation: "accept", elicitationContent: "[" }, "not a JSON object"],
    [{ url: "localhost:3000" }, "http://"],
    [{ url, auth: "bearer" }, "token is empty"],
    [{ url, auth: "header" }, "a name and a value"],
    [{ url, auth: "oauth", clientSecret: "s" }, "client id"],
    [{ url, auth: "oauth", clientMetadataUrl: "https://app.test" }, "have a path"],
  ];
  for (const [fields, words] of mistakes)
    await expect(ui.connect(fields)).rejects.toMatchObject({ code: "usage", message: expect.stringContaining(words) });
  expect((await ui.connect({ command: "no-such-program" })).id).toBe("1");
});

test("the simulated host declares and answers what the form says", async () => {
  const ui = await startWorkspace();
  const command = joinWords(
    kitServer(`serve({ handlers: { "notifications/initialized": async () => {
      const methods = ["roots/list", "sampling/createMessage", "elicitation/create"];
      const answers = await Promise.all(methods.map((method) => ask(method, {})));
      fs.writeFileSync(process.env.OUT, JSON.stringify(answers.map(({ result, error }) => result ?? error.code)));
    } } })`),
  );
  const answersTo = async (name: string, fields: object) => {
    const { info } = await ui.connect({ command, protocol: "legacy", env: [["OUT", name]], ...fields });
    return [
      Object.keys(info.clientCapabilities).sort(),
      expect.poll(() => JSON.parse(ui.project.read(name)), PATIENTLY),
    ];
  };
  const [all, canned] = await answersTo("canned", {
    roots: "file:///a\n\n.",
    sampling: "answer",
    samplingText: "Hello",
    elicitation: "accept",
    elicitationContent: '{"name":"T"}',
  });
  expect(all).toEqual(["elicitation", "extensions", "roots", "sampling"]);
  await canned.toMatchObject([
    { roots: [{ uri: "file:///a" }, { uri: expect.stringMatching(/^file:.*mcpwb-/) }] },
    { content: { text: "Hello" } },
    { action: "accept", content: { name: "T" } },
  ]);
  const [none, refusals] = await answersTo("off", { sampling: "off", elicitation: "off", apps: "off" });
  expect(none).toEqual([]);
  await refusals.toEqual([-32601, -32601, -32601]);
  const asking = await ui.connect({ command: joinWords(kitServer("serve()")) });
  expect(Object.keys(asking.info.clientCapabilities).sort()).toEqual(["elicitation", "extensions", "sampling"]);
});

test("a custom header is sent and masked, whatever its name", async () => {
  const echoing = await httpFixture((exchange) => exchange.status(403, {}, `No: ${exchange.headers["x-tenant"]}`));
  const ui = await startWorkspace();
  const { problem } = await ui.connect({ url: echoing.url, auth: "header", headers: [["X-Tenant", "open-sesame"]] });
  expect(echoing.seen[0].headers["x-tenant"]).toBe("open-sesame");
  expect(problem.evidence).toContainEqual({ label: "body", text: "No: [REDACTED]" });
});

test("headers that the form does not show stay with their origin", async () => {
  const [first, second] = await Promise.all([httpFixture(), httpFixture()]);
  const ui = await startWorkspace(["--url", first.url, "--oauth", "--header", "X-Key: for-the-first"]);
  const { id: serverId } = await ui.until(({ state }) => state === "connected");
  const form = await ui.call("servers.form", { serverId });
  await ui.connect({ ...form, url: `${first.url}2` }, { serverId });
  expect(first.sent("initialize").map(({ headers }) => headers["x-key"])).toEqual(["for-the-first", "for-the-first"]);
  await ui.connect({ ...form, url: second.url }, { serverId });
  expect(second.sent("initialize").map(({ headers }) => headers["x-key"])).toEqual([undefined]);
});

test("config files are listed without their secrets, and only an entry of theirs can be started", async () => {
  const entry = { command: process.execPath, args: ["server.mjs", "--token", "hidden-value"] };
  const ui = await startWorkspace([], {
    files: {
      "server.mjs": kitSource("serve()"),
      "workbench.config.yaml": `servers:\n  own: ${JSON.stringify(entry)}\n`,
      ".mcp.json": JSON.stringify({ mcpServers: { hosted: { ...entry, disabled: true }, odd: {} } }),
      ".vscode/mcp.json": "{",
    },
  });
  const { servers, broken } = await ui.call("servers.configured");
  expect(servers).toMatchObject([
    { name: "own", address: expect.stringContaining("--token [REDACTED]") },
    { name: "hosted", host: "Claude Code" },
    { name: "odd", fault: expect.stringContaining('no "command"') },
  ]);
  expect(broken).toEqual([expect.stringContaining("mcp.json")]);
  for (const { id, name } of servers.slice(0, 2)) {
    await ui.call("servers.addConfigured", { id });
    const { warnings } = await ui.until((view) => view.name === name && view.state === "connected");
    expect(warnings).toEqual(name === "own" ? [] : [expect.stringContaining("is disabled")]);
  }
  await expect(ui.call("servers.addConfigured", { id: '["/etc/passwd"]' })).rejects.toMatchObject({ code: "usage" });
});

test("a restart ends the process before the next starts, and keeps the log level", async () => {
  const ui = await startWorkspace();
  const command = joinWords(
    kitServer(`const note = (line) => fs.appendFileSync("life", line + " ");
      try { process.kill(Number(fs.readFileSync("pid", "utf8")), 0); note("overlap"); } catch { note("start"); }
      fs.writeFileSync("pid", String(process.pid));
      setInterval(() => {}, 1000);
      serve({ capabilities: { logging: {} }, handlers: { "logging/setLevel": ({ level }) => (note(level), {}) } });`),
  );
  const { id: serverId } = await ui.connect({ command, protocol: "legacy" });
  await ui.call("servers.setLogLevel", { serverId, level: "error" });
  await Promise.all(["disconnect", "reconnect"].map((verb) => ui.call(`servers.${verb}`, { serverId })));
  await expect.poll(() => ui.project.read("life"), PATIENTLY).toBe("start error start error ");
});
