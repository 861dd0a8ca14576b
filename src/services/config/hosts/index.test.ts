import { delimiter } from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../../test/support/scratch.js";
import { Redactor } from "../../../base/secrets/redact.js";
import { findHostServer } from "./index.js";
import { searchHosts } from "./search.js";

const servers = (entry, key = "mcpServers", rest = {}) => JSON.stringify({ [key]: { s: entry }, ...rest }, null, 2);
const NODE = { command: "node" };

function machine(files, variables = {}, platform: NodeJS.Platform = "linux") {
  const { path } = scratch({ "app/.git/HEAD": "", ...files });
  const env = { HOME: path("home"), GEMINI_CLI_SYSTEM_SETTINGS_PATH: path("system.json"), ...variables };
  const options = { cwd: path("app"), env, platform };
  const find = (more = {}, name = "s") => findHostServer(name, { ...options, ...more });
  const problem = (more = {}, name = "s") =>
    find(more, name).then(
      () => expect.unreachable(),
      (error) => error.data,
    );
  return { path, options, find, problem };
}

describe("locations", () => {
  test.each([
    ["Claude Code", "app/.mcp.json", servers(NODE), "linux"],
    ["Claude Code", "home/.claude.json", servers(NODE), "linux"],
    ["Claude Desktop", "home/.config/Claude/claude_desktop_config.json", servers(NODE), "linux"],
    ["Claude Desktop", "home/Library/Application Support/Claude/claude_desktop_config.json", servers(NODE), "darwin"],
    ["Claude Desktop", "home/AppData/Roaming/Claude/claude_desktop_config.json", servers(NODE), "win32"],
    ["Cursor", "home/.cursor/mcp.json", servers(NODE), "linux"],
    ["VS Code", "home/.config/Code/User/mcp.json", servers(NODE, "servers"), "linux"],
    ["Copilot", "home/.copilot/mcp-config.json", servers(NODE), "linux"],
    ["Codex", "home/.codex/config.toml", '[mcp_servers.s]\ncommand = "node"', "linux"],
    ["Gemini CLI", "app/.gemini/settings.json", servers(NODE), "linux"],
    ["Claude Code", "app/.mcp.json", JSON.stringify({ s: NODE }), "linux"],
    ["Windsurf", "home/.codeium/windsurf/mcp_config.json", servers(NODE), "linux"],
    ["opencode", "app/opencode.jsonc", servers({ type: "local", command: ["node"] }, "mcp"), "linux"],
    ["Zed", "home/.config/zed/settings.json", servers(NODE, "context_servers"), "darwin"],
    ["Zed", "app/.zed/settings.json", servers({ command: { path: "node" } }, "context_servers"), "linux"],
  ])("%s at %s", async (host, file, text, platform) => {
    const { find, path } = machine({ [file]: text }, {}, platform);
    const expected = { host, file: path(file), target: NODE, warnings: [] };
    expect(await find()).toMatchObject(expected);
    expect(await find({ file: path(file), env: {}, cwd: path("") })).toMatchObject(expected);
  });

  test.each([
    ["VS Code", servers(NODE, "servers")],
    ["Cursor", servers({ command: "${userHome}" })],
    ["Gemini CLI", servers({ httpUrl: "https://a.invalid" })],
    ["Codex", '[mcp_servers.s]\ncommand = "node"'],
    ["a generic host", servers(NODE)],
    ["a generic host", JSON.stringify({ s: NODE })],
    ["Windsurf", servers({ serverUrl: "https://a.invalid" })],
    ["opencode", servers({ type: "remote", url: "https://a.invalid" }, "mcp")],
    ["opencode", JSON.stringify({ mcp: { servers: { s: { type: "local", command: ["node"] } } } })],
    ["VS Code", JSON.stringify({ mcp: { servers: { s: NODE } } })],
    ["Zed", servers(NODE, "context_servers")],
  ])("%s is recognised by content", async (host, text) => {
    expect((await machine({ "app/config": text }).find({ file: "config" })).host).toBe(host);
  });

  test.each([
    ["other.json", { name: "x", tools: [] }, "is not a host's config file in any known format"],
    [".cursor/mcp.json", { servers: { s: NODE } }, 'has no "mcpServers", which is where Cursor looks'],
  ])("%s, of unknown form, is not called empty", async (file, data, text) => {
    const { message, help } = await machine({ [`app/${file}`]: JSON.stringify(data) }).problem({ file });
    expect([message, help]).toEqual([expect.stringContaining(text), `Its keys are: ${Object.keys(data).join(", ")}.`]);
  });

  test("a project's server starts at its root, even from a subfolder", async () => {
    const { find, path } = machine({ "app/.cursor/mcp.json": servers({ command: "./run" }) });
    expect((await find({ cwd: path("app/src") })).target).toMatchObject({ command: "./run", cwd: path("app") });
  });

  test("Claude Code's local scope wins over its user scope, in that project only", async () => {
    const { write, path } = scratch();
    const projects = { [path("app")]: { mcpServers: { s: { command: "local" } } } };
    const file = write(".claude.json", servers(NODE, "mcpServers", { projects }));
    expect((await findHostServer("s", { file, cwd: path("app"), env: {} })).target.command).toBe("local");
    expect((await findHostServer("s", { file, cwd: path("other"), env: {} })).target.command).toBe("node");
  });

  test("a project file wins, and only a different rival is named", async () => {
    const { find, path, options } = machine({
      "app/.vscode/mcp.json": servers(NODE, "servers"),
      "home/.claude.json": servers(NODE),
      "home/.cursor/mcp.json": servers({ command: "other" }),
    });
    const { host, warnings } = await find();
    expect(host).toBe("VS Code");
    expect(warnings).toEqual([expect.stringContaining(`differently in ${path("home/.cursor/mcp.json")} (Cursor);`)]);
    expect((await searchHosts(options)).entries.map(({ host }) => host.name)).toEqual([
      "VS Code",
      "Claude Code",
      "Cursor",
    ]);
  });
});

describe("files", () => {
  test("UTF-16, CRLF, comments, trailing commas and numbers", async () => {
    const entry = '{"command":"node","args":[1.10,9007199254740993,],"env":{"N":1e3,"B":true},}';
    const text = `\ufeff{\r\n// mine\r\n"mcpServers":{"s":${entry}}}`;
    const { target } = await machine({ "app/.mcp.json": Buffer.from(text, "utf16le") }).find();
    expect(target).toMatchObject({ args: ["1.10", "9007199254740993"], env: { N: "1e3", B: "true" } });
  });

  test("TOML keeps its numbers, and forwards named variables", async () => {
    const text = `\ufeff[mcp_servers.s] # it's mine\r\ncommand = "node"\r\nargs = [1.10, "a = 1,", # "\r\n 9007199254740993]\r\nenv = { N = 2.0 }\r\nenv_vars = ["A", "B"]`;
    const { target, warnings } = await machine({ "home/.codex/config.toml": text }, { A: "a" }).find();
    const args = ["1.10", "a = 1,", "9007199254740993"];
    expect(target).toEqual({ transport: "stdio", command: "node", args, env: { A: "a", N: "2.0" }, minimalEnv: true });
    expect(warnings).toEqual([expect.stringContaining("variable B, which is not set")]);
  });

  test.each([
    ["a.json", '{\n  "a": 1\n  "b": 2 }', 3, 3],
    ["a.toml", "a = 1\r\nb = ?", 2, 5],
    ["a.toml", '[mcp_servers.r]\nargs = []\n[mcp_servers.s]\ncommand = "x"\nargs = "y"', 5, 1],
  ])("a broken %s has a line and column", async (file, text, line, column) => {
    const problem = await machine({ [`app/${file}`]: text }).problem({ file });
    expect(problem).toMatchObject({ code: "file", location: { line, column } });
  });

  test("a broken file that is merely found is a warning, and is mentioned for an unknown name", async () => {
    const { find, problem, path } = machine({ "app/.mcp.json": "{", "home/.cursor/mcp.json": servers(NODE) });
    const skipped = `Skipped ${path("app/.mcp.json")}:1:2`;
    expect((await find()).warnings).toEqual([expect.stringContaining(skipped)]);
    const { code, help, evidence } = await problem({}, "ss");
    expect(code).toBe("usage");
    expect(help).toContain(`Did you mean "s"?\n${skipped}`);
    expect(evidence[0].text).toBe(path("home/.cursor/mcp.json"));
  });
});

describe("variables", () => {
  test.each([
    ["app/.mcp.json", "${A} $A ${B:-b} ${C}", "$& $A b ${C}", "${C} stays as written"],
    ["app/.gemini/settings.json", "${A} $A %A% [$C]", "$& $& $& []", "becomes an empty string"],
    ["app/.cursor/mcp.json", "${env:A} ${workspaceFolderBasename}${/} ${A}", "$& app\\ ${A}", "does not expand"],
    ["home/AppData/Roaming/Claude/claude_desktop_config.json", "${A}", "${A}", "does not expand"],
  ])("%s expands %s", async (file, X, value, warning) => {
    const { target, warnings } = await machine(
      { [file]: servers({ ...NODE, env: { X } }) },
      { A: "$&" },
      "win32",
    ).find();
    expect(target.env).toEqual({ X: value });
    expect(warnings).toEqual([expect.stringContaining(warning)]);
  });

  test("VS Code's inputs, cwd and envFile", async () => {
    const entry = { ...NODE, cwd: "sub", envFile: "${workspaceFolder}/.env", env: { B: "${input:api-key}" } };
    const files = { "app/.vscode/mcp.json": servers(entry, "servers"), "app/.env": '\ufeffA="a b"\r\n# c\r\nB=b\r\n' };
    expect((await machine(files).problem()).help).toContain("MCP_WORKBENCH_INPUT_API_KEY=");
    const { find, path } = machine(files, { MCP_WORKBENCH_INPUT_API_KEY: "k" });
    expect((await find()).target).toMatchObject({ cwd: path("app/sub"), env: { A: "a b", B: "k" } });
  });

  test("VS Code expands ~, extends PATH and takes an unset variable as empty", async () => {
    const entry = { command: "~/bin/s", args: ["~/a", "~b", "${env:NOPE}"], env: { PATH: "/more" } };
    const { find, path } = machine({ "app/.vscode/mcp.json": servers(entry, "servers") }, { PATH: "/bin" });
    expect((await find()).target).toMatchObject({
      command: `${path("home")}/bin/s`,
      args: [`${path("home")}/a`, "~b", ""],
      env: { PATH: `/bin${delimiter}/more` },
    });
  });

  test("Gemini CLI has a home of its own, and its .env fills in what the shell lacks", async () => {
    const { find, path, options } = machine({
      "own/.gemini/settings.json": servers({ ...NODE, args: ["$A", "$API_KEY"] }),
      "app/.env": "A=file\nAPI_KEY=q8Zr41LbW7xk29Tm",
    });
    const redactor = new Redactor();
    const { target } = await find({ env: { ...options.env, GEMINI_CLI_HOME: path("own"), A: "shell" }, redactor });
    expect(target.args).toEqual(["shell", "q8Zr41LbW7xk29Tm"]);
    expect(redactor.text("got q8Zr41LbW7xk29Tm")).not.toContain("q8Zr");
  });

  test("opencode's command list, variables and files", async () => {
    const entry = {
      type: "local",
      command: ["node", "{env:A}", 1.5],
      environment: { K: "{file:./k}", E: "{env:NOPE}" },
    };
    const { target } = await machine(
      { "app/opencode.json": servers(entry, "mcp"), "app/k": "key\n" },
      { A: "a" },
    ).find();
    expect(target).toMatchObject({ command: "node", args: ["a", "1.5"], env: { K: "key", E: "" } });
  });

  test("Codex passes on the locale, which does not make its entry differ from another host's", async () => {
    const files = { "app/.codex/config.toml": '[mcp_servers.s]\ncommand = "node"', "home/.claude.json": servers(NODE) };
    const { target, warnings } = await machine(files, { LANG: "ko_KR", OTHER: "x" }).find();
    expect([target.env, warnings]).toEqual([{ LANG: "ko_KR" }, []]);
  });

  test("Codex's headers", async () => {
    const text = `[mcp_servers.s]\nurl = "https://a.invalid"\nbearer_token_env_var = "T"\nhttp_headers = { A = "a", authorization = "x" }\nenv_http_headers = { B = "T" }`;
    const files = { "app/.codex/config.toml": text };
    const headers = { A: "a", B: "t", Authorization: "Bearer t" };
    expect((await machine(files, { T: "t" }).find()).target).toEqual({ url: "https://a.invalid", headers });
    expect((await machine(files).problem()).message).toContain("needs the variable T");
  });
});

test.each([
  [{ command: "${env:NOPE}" }, "needs the variable NOPE"],
  [{ type: "ws", url: "wss://a.invalid" }, "WebSocket transport"],
  [{ url: "unix:///a.sock" }, "over unix://, which is not supported"],
  [{ url: "a.invalid/mcp" }, "no http:// or https:// address"],
  [{ type: "htp", url: "https://a.invalid" }, 'unknown type "htp"'],
  [{ comand: "node" }, 'no "command" and no "url"'],
  [{ ...NODE, url: "https://a.invalid" }, "has both"],
  [{ ...NODE, args: "a b" }, 'bad "args": expected an array'],
  [{ ...NODE, envFile: "absent" }, "there is no such file"],
  ["node", "bad entry: expected an object"],
])("%j is refused", async (entry, text) => {
  const { problem, path } = machine({ "app/.cursor/mcp.json": servers(entry) });
  const location = { file: path("app/.cursor/mcp.json") };
  expect(await problem()).toMatchObject({ message: expect.stringContaining(text), location });
});

test("a disabled entry is used, with a warning", async () => {
  const entry = { type: "sse", url: "https://a.invalid", disabled: true };
  const { target, warnings } = await machine({ "app/.mcp.json": servers(entry) }).find();
  expect(target).toEqual({ transport: "sse", url: "https://a.invalid" });
  expect(warnings).toEqual([expect.stringContaining("is disabled")]);
});

describe("sign-in", () => {
  const url = "https://mcp.invalid/mcp";
  const entry = (file, fields) => machine({ [file]: servers({ url, ...fields }) }, { S: "hidden" });

  test.each([
    [
      "app/.mcp.json",
      { oauth: { clientId: "a", callbackPort: 8123, scopes: "r w" } },
      { clientId: "a", redirectUri: "http://localhost:8123/callback", scope: "r w" },
    ],
    [
      "app/.gemini/settings.json",
      { oauth: { enabled: true, clientId: "a", clientSecret: "$S", scopes: ["r", "w"] } },
      { clientId: "a", clientSecret: "hidden", scope: "r w" },
    ],
    [
      "home/.cursor/mcp.json",
      { auth: { CLIENT_ID: "a", CLIENT_SECRET: "${env:S}" } },
      { clientId: "a", clientSecret: "hidden" },
    ],
    ["app/.gemini/settings.json", { oauth: { enabled: false, clientId: "a" } }, undefined],
  ])("%s with %j", async (file, fields, oauth) => {
    const { target, warnings } = await entry(file, fields).find();
    expect([target.oauth, warnings]).toEqual([oauth, []]);
  });

  test("what is not applied is named, and what cannot work is refused", async () => {
    const partly = await entry("app/.mcp.json", { oauth: { tokenUrl: url } }).find();
    expect(partly.warnings).toEqual([expect.stringContaining('"oauth.tokenUrl"')]);
    const fixed = await entry("app/.mcp.json", { oauth: {}, headers: { authorization: "Bearer x" } }).find();
    expect([fixed.target.oauth, fixed.warnings]).toEqual([
      undefined,
      [expect.stringContaining("its own Authorization")],
    ]);
    const { help } = await entry("app/.mcp.json", { oauth: { clientSecret: "x" } }).problem();
    expect(help).toContain("needs its client id");
  });
});
