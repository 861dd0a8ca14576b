import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { joinWords } from "../../src/base/text/command-words.js";
import { Project } from "../../src/faces/web/project.js";
import { BLANK_FORM } from "../../src/faces/web/servers/form.js";
import { startWorkbench, workbench } from "../support/cli.js";
import { httpFixture } from "../support/http-fixture.js";
import { listening } from "../support/listening.js";
import { IS_WINDOWS, symlink } from "../support/platform.js";
import { scratch } from "../support/scratch.js";
import { kitServer } from "../support/servers.js";
import { startUi } from "../support/ui.js";
import { PATIENTLY, startWorkspace } from "../support/ui-servers.js";

type Ui = { origin: string; token: string };

/** Unlike fetch, it sends any header as given. */
async function ask({ origin }: Ui, line: string, headers = {}, body?: object) {
  const [method, path] = line.split(" ");
  const sent = request({ host: "127.0.0.1", port: new URL(origin).port, method, path, headers, agent: false });
  const [response] = await once(sent.end(body && JSON.stringify(body)), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

/** What becomes of a socket that makes a call as soon as it is open. */
function trySocket(ui: Ui, { token = ui.token, headers = {}, call = { call: "about", input: {} } } = {}) {
  const url = `ws://127.0.0.1:${new URL(ui.origin).port}/socket`;
  const socket = new WebSocket(url, ["mcpwb", token].filter(Boolean), { headers });
  onTestFinished(() => socket.terminate());
  return new Promise((resolve) => {
    socket.on("open", () => socket.send(JSON.stringify({ id: 1, ...call })));
    socket.on("message", () => resolve("served")).on("close", (code) => resolve(`closed with ${code}`));
    socket.on("error", (error) => resolve(error.message.replace(/.*: /, "HTTP ")));
  });
}

test("only loopback names and those of MCP_EXPLORER_ALLOWED_HOSTS are served", async () => {
  const ui = await startUi([], { env: { MCP_EXPLORER_ALLOWED_HOSTS: "Dev.test, proxy.test:8443" } });
  for (const host of ["localhost", "127.0.0.1:1", "[::1]:8000", "dev.test:9", "proxy.test:8443"]) {
    expect((await ask(ui, "GET /", { host })).status, host).toBe(200);
    expect(await trySocket(ui, { headers: { host } }), host).toBe("served");
  }
  for (const host of ["rebound.test", "localhost.rebound.test", "127.0.0.1.rebound.test:80", "proxy.test:1"]) {
    for (const path of ["/", "/health", "/api/status", "/oauth/callback"])
      expect((await ask(ui, `GET ${path}`, { host })).status, host + path).toBe(403);
    expect(await trySocket(ui, { headers: { host, origin: `http://${host}` } }), host).toBe("HTTP 403");
  }
});

test("another origin can use neither a route nor the socket, even with the token", async () => {
  const [ui, server] = await Promise.all([startUi(), httpFixture()]);
  const host = new URL(ui.origin).host;
  const foreign = [
    { origin: "http://elsewhere.test" },
    { origin: "http://localhost:1" },
    { origin: "null" },
    { "sec-fetch-site": "cross-site" },
    { "sec-fetch-site": "same-site" },
  ];
  for (const from of foreign) {
    const headers = { host, ...from, "content-type": "text/plain" };
    expect((await ask(ui, "POST /api/connect", headers, { url: server.url })).status).toBe(403);
    expect((await ask(ui, "GET /api/status", headers)).status).toBe(403);
    expect(await trySocket(ui, { headers })).toBe("HTTP 403");
  }
  expect(server.seen).toEqual([]);
  const preflight = await ask(ui, "OPTIONS /api/connect", { host, origin: "http://elsewhere.test" });
  expect(preflight.headers["access-control-allow-origin"]).toBeUndefined();
  const own = { host, origin: ui.origin, "sec-fetch-site": "same-origin" };
  expect((await ask(ui, "POST /api/connect", own, { url: server.url })).status).toBe(200);
  expect(await trySocket(ui, { headers: own })).toBe("served");
});

test("every answer has the security headers, and no page has an inline script or the token", async () => {
  const ui = await startUi();
  const page = await ask(ui, "GET /");
  const script = /src="\.?(\/static\/[^"]+)"/.exec(page.body)?.[1];
  const paths = [
    "/",
    script,
    "/health",
    "/api/status",
    "/api/tools",
    "/oauth/callback",
    "/static/..%2fmcp-workbench.js",
  ];
  const answers = await Promise.all([
    ...paths.map((path) => ask(ui, `GET ${path}`)),
    ask(ui, "GET /", { host: "rebound.test" }),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 200, 400, 400, 404, 403]);
  for (const { headers, body } of answers) {
    expect(headers).toMatchObject({
      "x-frame-options": "DENY",
      "x-content-type-options": "nosniff",
      "referrer-policy": "no-referrer",
      "cross-origin-opener-policy": "same-origin",
    });
    expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
    const directives = headers["content-security-policy"].split("; ");
    // Only frames may come from elsewhere: each view's sandbox has a loopback port of its own.
    expect(directives.filter((directive) => /unsafe|\*|https?:/.test(directive))).toEqual([
      "frame-src http://localhost:* http://127.0.0.1:*",
    ]);
    expect(body).not.toContain(ui.token);
  }
  expect(page.body).not.toMatch(/<script(?![^>]* src=)/);
});

test("nothing is started without this launch's token", async () => {
  const [ui, other] = await Promise.all([startWorkspace(), startUi()]);
  const form = { ...BLANK_FORM, command: joinWords(kitServer("serve()")) };
  const call = { call: "servers.connect", input: { form } };
  for (const token of ["", "wrong", ui.token.slice(0, -1), other.token])
    expect(await trySocket(ui, { token, call })).toBe("closed with 4401");
  expect(await trySocket(ui, { call })).toBe("served");
  // Ids count up, so no earlier attempt added a server.
  expect((await ui.until(() => true)).id).toBe("1");
  expect(ui.token.length).toBeGreaterThanOrEqual(32);
});

// Elsewhere 127.0.0.2 is not an address of the machine.
test.runIf(process.platform === "linux")(
  "it binds 127.0.0.1 alone, unless MCP_EXPLORER_HOST names another",
  async () => {
    const [usual, named] = await Promise.all([startUi(), startUi([], { env: { MCP_EXPLORER_HOST: "127.0.0.2" } })]);
    const second = ({ origin }: Ui) => fetch(`http://127.0.0.2:${new URL(origin).port}/api/status`);
    await expect(second(usual)).rejects.toMatchObject({ cause: { code: "ECONNREFUSED" } });
    expect((await second(named)).status).toBe(200);
    expect(named.url).toMatch(/^http:\/\/127\.0\.0\.2:\d+\/#token=/);
  },
);

test("on loopback, Explorer's routes need the token from whoever comes through a proxy", async () => {
  const ui = await startUi([], { env: { MCP_EXPLORER_ALLOWED_HOSTS: "proxy.test" } });
  const { port } = new URL(ui.origin);
  const status = async (line: string, headers = {}) => (await ask(ui, line, headers)).status;
  for (const name of ["localhost", "127.0.0.1", "[::1]"])
    expect(await status("GET /api/status", { host: `${name}:${port}` }), name).toBe(200);
  const added = ["Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "CF-Connecting-IP"];
  const hosts = ["proxy.test", `proxy.test:${port}`, "localhost", "localhost:1"];
  for (const headers of [...added.map((name) => ({ [name]: "127.0.0.1" })), ...hosts.map((host) => ({ host }))]) {
    const answers = [
      await status("GET /api/status", headers),
      await status("POST /api/disconnect", headers),
      await status("GET /api/status", { ...headers, authorization: `Bearer ${ui.token}` }),
      // The link has the token in its fragment, so the page itself must come without.
      await status("GET /", headers),
    ];
    expect(answers, JSON.stringify(headers)).toEqual([401, 401, 200, 200]);
  }
  const old = connect(Number(port), "127.0.0.1");
  old.write(`GET /api/status HTTP/1.0\r\nHost: 127.0.0.1:${port}\r\n\r\n`);
  expect(await text(old)).toMatch(/^HTTP\S+ 401 /);
});

test("the browser gets a private file that redirects, and no token on its command line", async () => {
  const folder = scratch({
    "browser.cjs": 'require("fs").writeFileSync("seen", JSON.stringify(process.argv.slice(2)));',
  });
  const run = startWorkbench(["ui", "--port", "0", "--json"], {
    cwd: folder.dir,
    env: { BROWSER: "node browser.cjs" },
  });
  const words = await vi.waitFor(() => JSON.parse(folder.read("seen")), { timeout: 50_000 });
  const { url } = await vi.waitFor(() => JSON.parse(run.seen.stdout));
  expect(words).toEqual([expect.stringMatching(/^file:/)]);
  expect(words[0]).not.toContain(url.split("token=")[1]);
  const file = fileURLToPath(words[0]);
  expect(readFileSync(file, "utf8")).toContain(`<meta http-equiv="refresh" content="0;url=${url}">`);
  if (!IS_WINDOWS) expect([file, dirname(file)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
  run.child.kill();
  await run.done;
  expect(existsSync(dirname(file))).toBe(false);
});

test("off loopback, all but /health and /oauth/callback needs the token", async () => {
  const ui = await startUi([], { env: { MCP_EXPLORER_HOST: "0.0.0.0" } });
  const status = async (line: string, headers = {}) => (await ask(ui, line, headers)).status;
  const page = await ask(ui, `GET /?token=${ui.token}`);
  const script = `GET ${/src="\.?(\/static\/[^"]+)"/.exec(page.body)?.[1]}`;
  const closed = ["GET /", "GET /?token=wrong", script, "GET /api/status", "POST /api/disconnect", "GET /nothing"];
  for (const line of [...closed, "GET /health/../api/status"]) expect(await status(line), line).toBe(401);
  expect([await status("GET /health"), await status("GET /oauth/callback?state=x&code=y")]).toEqual([200, 400]);
  expect(await status("GET /api/status", { authorization: `Bearer ${ui.token}` })).toBe(200);
  expect(await status("GET /api/status", { authorization: "Bearer wrong" })).toBe(401);

  // The cookie reaches every port of the host, so it opens the app's files and no more.
  const [cookie] = page.headers["set-cookie"][0].split(";");
  expect(cookie).not.toContain(ui.token);
  expect([await status("GET /", { cookie }), await status(script, { cookie })]).toEqual([200, 200]);
  for (const path of ["/api/status", "/static/../api/status"])
    expect(await status(`GET ${path}`, { cookie })).toBe(401);
  expect(await trySocket(ui, { token: "", headers: { cookie } })).toBe("closed with 4401");
  ui.child.kill();
  expect((await ui.done).stderr).toContain("other machines can connect");
});

test.each([
  ["MCP_EXPLORER_BLOCK_PRIVATE", [], { MCP_EXPLORER_BLOCK_PRIVATE: "1" }],
  ["--block-private", ["--block-private"], {}],
])("%s guards every way to name a server", async (_, args, env) => {
  const server = await httpFixture();
  const files = { ".mcp.json": JSON.stringify({ mcpServers: { near: { type: "http", url: server.url } } }) };
  const ui = await startWorkspace(args, { env, files });
  const blocked = expect.stringContaining("private addresses are blocked");
  for (const host of ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "2130706433"]) {
    const url = server.url.replace("127.0.0.1", host);
    expect((await ui.connect({ url })).problem.message, host).toEqual(blocked);
    const answer = await ask(ui, "POST /api/connect", {}, { url });
    expect([answer.status, answer.body], host).toEqual([502, blocked]);
  }
  const id = await ui.call("servers.addConfigured", (await ui.call("servers.configured")).servers[0]);
  expect((await ui.until((view) => view.id === id && view.problem)).problem.message).toEqual(blocked);
  expect((await ui.connect({ url: server.url, auth: "oauth" }, { serverId: id })).problem.message).toEqual(blocked);
  await expect(ui.call("snapshots.save", { serverId: id, file: "s.json" })).rejects.toMatchObject({ message: blocked });
  expect(server.seen).toEqual([]);
});

test.each([
  [{ MCP_EXPLORER_BLOCK_PRIVATE: "maybe" }, [], "Set it to 1 or 0."],
  [{ MCP_EXPLORER_REDIRECT_URI: "javascript:1" }, [], "not an http or https URL"],
  [{}, ["--header", "A: b"], "--header needs a server."],
])("a setting that would do nothing is refused: %j %j", async (env, args, message) => {
  const run = await workbench(["ui", "--port", "0", "--no-open", ...args], { env });
  expect([run.code, run.stdout, run.stderr]).toEqual([1, "", expect.stringContaining(message)]);
});

test("no path or link leads out of the project folder", (context) => {
  const { path } = scratch({ "project/in/a.yaml": "", "project-other/secret": "" });
  symlink(context, path("project-other"), path("project/folder"));
  symlink(context, path("project-other/secret"), path("project/file"));
  symlink(context, path("project-other/new"), path("project/dangling"));
  symlink(context, path("project/in"), path("project/inner"));
  const project = new Project(path("project"));
  const outside = ["..", "../project-other/secret", "in/../../x", path("project-other/secret"), "file"];
  for (const name of [...outside, "folder/secret", "folder/new/deeper.yaml"])
    expect(() => project.resolve(name), name).toThrow("outside the project folder");
  expect(() => project.resolve("dangling")).toThrow("dangling");
  for (const name of ["in/a.yaml", "inner/a.yaml", "new/b.yaml", "..dots"])
    expect(project.resolve(name)).toBe(path(`project/${name}`));
});

test("the app can neither read nor write through a link that leaves the project", async (context) => {
  const [ui, outside, server] = [await startWorkspace(), scratch({ "a.yaml": "kept" }), await httpFixture()];
  symlink(context, outside.dir, ui.project.path("link"));
  const { id: serverId } = await ui.connect({ url: server.url });
  const calls = {
    "suites.read": { file: "link/a.yaml" },
    "suites.save": { file: "link/b.yaml", text: "" },
    "suites.create": { file: "link/c.yaml" },
    "snapshots.save": { file: "link/d.json", serverId },
  };
  const message = expect.stringContaining("outside the project folder");
  for (const [name, input] of Object.entries(calls))
    await expect(ui.call(name, input), name).rejects.toMatchObject({ message });
  expect(readdirSync(outside.dir)).toEqual(["a.yaml"]);
});

test("a port that was named and is taken is an error, with no link", async () => {
  const { port } = await listening(() => {});
  const run = await workbench(["ui", "--port", String(port), "--no-open"]);
  expect([run.code, run.stdout, run.stderr]).toEqual([1, "", expect.stringContaining(`Port ${port} is taken.`)]);
});

test("if the usual port is taken, it says so and the link leads to another", async () => {
  const holder = createServer().listen(8000, "127.0.0.1");
  onTestFinished(() => void holder.close());
  // Another program that has the port serves as well.
  await once(holder, "listening").catch(() => {});
  const { seen } = startWorkbench(["ui", "--no-open"]);
  const { origin } = new URL(await vi.waitUntil(() => /http:\S+(?=\s)/.exec(seen.stdout)?.[0], PATIENTLY));
  expect(origin).not.toBe("http://localhost:8000");
  expect((await fetch(`${origin}/health`)).status).toBe(200);
  await vi.waitFor(() => expect(seen.stderr).toContain("Port 8000 is taken"), PATIENTLY);
});

test("Ctrl-C leaves no server behind, connected or still starting", async () => {
  const [ui, remote] = await Promise.all([startWorkspace(), httpFixture()]);
  const stubborn = (name: string, rest: string) =>
    joinWords(kitServer(`fs.writeFileSync("${name}", String(process.pid)); setInterval(() => {}, 1000); ${rest}`));
  await ui.connect({ command: stubborn("up", "serve()") });
  ui.start("servers.connect", { form: { ...BLANK_FORM, command: stubborn("starting", "") } });
  await ask(ui, "POST /api/connect", {}, { url: remote.url });
  await vi.waitFor(() => expect(ui.project.read("starting")).not.toBe(""), PATIENTLY);
  ui.child.kill("SIGINT");
  await ui.done;
  for (const name of ["up", "starting"]) expect(() => process.kill(Number(ui.project.read(name)), 0)).toThrow("ESRCH");
  expect(remote.sent("DELETE")).toHaveLength(1);
});
