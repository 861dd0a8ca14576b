import { generateKeyPairSync } from "node:crypto";
import { chmodSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { type Browser, connect, type OAuthSettings, signOut } from "../../src/faces/library/index.js";
import { ROOT, workbench } from "../support/cli.js";
import { IS_WINDOWS, needPosix } from "../support/platform.js";
import { scratch } from "../support/scratch.js";
import { traced } from "../support/traced.js";

// oidc-provider warns of its in-memory store at every start.
vi.spyOn(console, "warn").mockImplementation(() => {});

const fixture = (name: string) => join(ROOT, "test", "fixtures", name);
const { browse } = await import(fixture("browser.mjs"));
const { protectedServer } = await import(fixture("protected-server.mjs"));
const BROWSER = `"${process.execPath}" "${fixture("browser.mjs")}"`;
const MACHINE = { grant_types: ["client_credentials"], redirect_uris: [], response_types: [] };

async function serve(options?: object) {
  const server = await protectedServer(options);
  onTestFinished(server.close);
  return server;
}

async function signIn(url: string, oauth: OAuthSettings = {}) {
  const connection = await connect({ url, oauth: { browser: { open: agree }, ...oauth } });
  onTestFinished(() => connection.close());
  return connection;
}

const agree: Browser["open"] = (page) => browse(page);

test("--oauth signs in and steps up, and no secret shows", async () => {
  const server = await serve();
  const run = await traced(["call", "write", "--oauth"], { url: server.url }, { env: { BROWSER } });
  expect(run.code, run.stderr).toBe(0);
  expect(run.stdout).toContain("write done");
  expect(run.stderr).toContain(`${server.issuer}/auth?`);
  const requests = run.trace().filter(({ kind }) => kind === "oauth");
  const once = ["resource metadata", "server metadata", "registration", "authorization", "token"];
  expect(requests.map(({ step }) => step)).toEqual([...once, ...once]);
  const pages = requests.filter(({ step }) => step === "authorization").map(({ url }) => new URL(url).searchParams);
  expect(pages.map((page) => page.get("scope"))).toEqual([
    "notes:read offline_access",
    "notes:read offline_access notes:write",
  ]);
  expect(server.secrets).toHaveLength(10);
  for (const secret of server.secrets) expect(run.stdout + run.stderr + run.traceText()).not.toContain(secret);
});

test("requests that meet one expiry share one refresh", async () => {
  const server = await serve();
  const connection = await signIn(server.url);
  for (const _ of [1, 2]) {
    await server.revokeAccessTokens();
    await Promise.all([1, 2, 3].map(() => connection.callTool("read")));
  }
  expect(server.grants).toEqual(["authorization_code", "refresh_token", "refresh_token"]);
});

test("a token is renewed before it expires", async () => {
  const server = await serve();
  const connection = await signIn(server.url);
  const { refusals } = server;
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 580_000 });
  onTestFinished(() => void vi.useRealTimers());
  await Promise.all([connection.callTool("read"), connection.callTool("read")]);
  expect(server.grants).toEqual(["authorization_code", "refresh_token"]);
  expect(server.refusals).toBe(refusals);
});

test("the wait for a person is on no clock but its own", async () => {
  const server = await serve();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const open: Browser["open"] = (page) => {
    vi.advanceTimersByTime(200_000);
    return browse(page);
  };
  const connection = await connect({ url: server.url, oauth: { browser: { open } } }, { maxTimeMs: 60_000 });
  expect((await connection.callTool("write")).content).toEqual([{ type: "text", text: "write done" }]);
  expect(server.pages).toBe(2);
  await connection.close();
});

test("a web page brings its own callback route, and can sign out", async () => {
  const server = await serve();
  const redirectUri = "http://127.0.0.1:1/oauth/callback";
  const browser: Browser = { redirectUri, open: (page) => browse(page, redirectUri) };
  await Promise.all([signIn(server.url, { browser }), signIn(server.url, { browser })]);
  expect(server.pages).toBe(1);
  await signOut({ url: server.url, oauth: { browser } });
  await signIn(server.url, { browser });
  expect(server.pages).toBe(2);
});

test("suites share one sign-in, and one refusal", async () => {
  const server = await serve();
  const suite = `server: { url: "${server.url}", oauth: true }\ntests:\n  - { id: reads, act: { method: tools/call, tool: read } }\n`;
  const head = "apiVersion: mcp-workbench.dev/v0alpha1\n";
  const { dir } = scratch({ "a.yaml": head + suite, "b.yaml": head + suite });
  const run = await workbench(["run", "a.yaml", "b.yaml"], { cwd: dir, env: { BROWSER } });
  expect(run.code, run.stdout + run.stderr).toBe(0);
  expect(server.pages).toBe(1);
  server.denies = true;
  const denied = await workbench(["run", "a.yaml", "b.yaml"], { cwd: dir, env: { BROWSER } });
  expect(denied.code).toBe(1);
  expect(denied.stdout).toContain("The authorization server answered access_denied");
  expect(server.pages).toBe(2);
});

test("a cache file is private, and spares the next run a person", async (context) => {
  const server = await serve();
  const cacheFile = scratch().path("tokens.json");
  await signIn(server.url, { cacheFile });
  if (!IS_WINDOWS) expect(statSync(cacheFile).mode & 0o777).toBe(0o600);
  await server.revokeAccessTokens();
  const nobody = () => ({ isAvailable: false, open: agree });
  await signIn(server.url, { cacheFile, browser: nobody() });
  expect(server.grants).toEqual(["authorization_code", "refresh_token"]);
  needPosix(context, "modes");
  chmodSync(cacheFile, 0o644);
  await expect(signIn(server.url, { cacheFile, browser: nobody() })).rejects.toThrow("Other users have access");
});

test("client credentials work with a secret, and generate writes them down by name", async () => {
  const server = await serve({ clients: [{ ...MACHINE, client_id: "ci", client_secret: "the-ci-password" }] });
  const flags = [
    "--oauth-grant",
    "client_credentials",
    "--oauth-client-id",
    "ci",
    "--oauth-client-secret-env",
    "PLAIN",
  ];
  const options = { cwd: scratch().dir, env: { PLAIN: "the-ci-password" } };
  const made = await traced(["generate", "-o", "s.yaml", "--allow-tools", "*", ...flags], { url: server.url }, options);
  expect(made.code, made.stderr).toBe(0);
  for (const secret of ["the-ci-password", btoa("ci:the-ci-password")]) expect(made.traceText()).not.toContain(secret);
  const run = await workbench(["run", "s.yaml"], options);
  expect(run.code, run.stdout + run.stderr).toBe(0);
  expect(server.grants).toEqual(["client_credentials", "client_credentials", "client_credentials"]);

  const wrong = signIn(server.url, { grant: "client_credentials", clientId: "ci", clientSecret: "another" });
  await expect(wrong).rejects.toThrow("failed at the token step. The authorization server answered invalid_client");
});

test("client credentials work with a signed JWT", async () => {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const jwks = { keys: [publicKey.export({ format: "jwk" })] };
  const server = await serve({
    clients: [{ ...MACHINE, client_id: "ci", token_endpoint_auth_method: "private_key_jwt", jwks }],
  });
  const privateKeyFile = scratch().write("key.pem", privateKey.export({ type: "sec1", format: "pem" }));
  const connection = await signIn(server.url, { grant: "client_credentials", clientId: "ci", privateKeyFile });
  expect(await connection.listTools()).toHaveLength(2);
});

test("a 401 says what to pass, and a sign-in with nobody there fails at once", async () => {
  const server = await serve();
  const [plain, alone] = await Promise.all([
    workbench(["inspect", "--url", server.url]),
    workbench(["inspect", "--url", server.url, "--oauth", "--detailed-exit-codes"], { env: { BROWSER: undefined } }),
  ]);
  expect(plain.stderr).toContain("Sign in with --oauth");
  expect(alone.code).toBe(3);
  expect(alone.stderr).toContain("It is interactive");
  expect(server.secrets).toEqual([]);
});

test("conformance signs in once, and checks the auth rules without the token", async () => {
  const server = await serve();
  const run = await workbench(["conformance", "--url", server.url, "--oauth", "--json", "--only", "auth/*,tools/*"], {
    env: { BROWSER },
  });
  const passed = run.json.tests.filter(({ status }: { status: string }) => status === "passed");
  const ids = JSON.stringify(passed.map(({ testId }: { testId: string }) => testId));
  expect(ids).toContain("auth/unauthorized-401");
  expect(ids).toContain("tools/");
  expect(server.pages).toBe(1);
});
