import { symlinkSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { type ConnectOptions, connect, type OAuthSettings, type Problem } from "../../src/faces/library/index.js";
import { type Exchange, httpFixture } from "../support/http-fixture.js";
import { listening } from "../support/listening.js";
import { needPosix } from "../support/platform.js";
import { scratch } from "../support/scratch.js";

interface Bends {
  resource?: (origin: string) => object;
  metadata?: (origin: string) => object;
  token?: object;
  redirect?: Record<string, string>;
  mcp?: (exchange: Exchange) => unknown;
}

/** A server that is its own authorization server, with a browser that comes straight back. */
async function ownAuthority(bends: Bends = {}, options?: { stateless: boolean }) {
  const server = await httpFixture((exchange) => {
    const { origin } = server;
    const documents: Record<string, object> = {
      "/.well-known/oauth-protected-resource/mcp": {
        resource: server.url,
        authorization_servers: [origin],
        ...bends.resource?.(origin),
      },
      "/.well-known/oauth-authorization-server": {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
        scopes_supported: null,
        ...bends.metadata?.(origin),
      },
      "/register": { client_id: "registered", redirect_uris: [] },
      "/token": bends.token ?? { access_token: "the-token", token_type: "Bearer", refresh_token: null },
    };
    if (bends.mcp?.(exchange)) return true;
    if (documents[exchange.path]) return exchange.status(200, {}, JSON.stringify(documents[exchange.path]));
    if (exchange.path !== "/mcp") return exchange.status(404);
    return exchange.headers.authorization !== "Bearer the-token" && exchange.status(401);
  }, options);
  const pages: URLSearchParams[] = [];
  const warnings: string[] = [];
  const warn = (message: string) => void warnings.push(message);
  const redirectUri = "http://127.0.0.1:1/back";
  const open = async ({ searchParams }: URL) => {
    pages.push(searchParams);
    const query = { code: "the-code", state: searchParams.get("state") ?? "", ...bends.redirect };
    return new URL(`${redirectUri}?${new URLSearchParams(query)}`);
  };
  const signIn = (oauth?: OAuthSettings, options?: ConnectOptions, target?: object) =>
    connect({ url: server.url, ...target, oauth: { browser: { redirectUri, open, warn }, ...oauth } }, options);
  const call = async (oauth?: OAuthSettings, options?: ConnectOptions) => {
    const connection = await signIn(oauth, options);
    return connection.callTool("t").finally(() => connection.close());
  };
  const failure = (oauth?: OAuthSettings, options?: ConnectOptions) =>
    call(oauth, options).then(
      () => expect.unreachable("it signed in"),
      ({ data }: Problem) => [data.message, data.help, ...(data.evidence ?? []).map(({ text }) => text)].join("\n"),
    );
  return {
    ...server,
    pages,
    warnings,
    signIn,
    call,
    failure,
    asked: (path: string) => server.seen.filter((each) => each.path === path),
  };
}

const onMcp = (answer: (exchange: Exchange) => unknown) => (exchange: Exchange) =>
  exchange.path === "/mcp" && answer(exchange);

test("small faults are tolerated and reported, and no empty scope is sent", async () => {
  const server = await ownAuthority({ resource: () => ({ scopes_supported: [] }) });
  await server.call();
  expect(server.pages[0]?.has("scope")).toBe(false);
  expect(server.pages[0]?.get("resource")).toBe(server.url);
  expect(server.warnings).toEqual([
    expect.stringContaining("gives null for scopes_supported"),
    expect.stringContaining("gives null for refresh_token"),
  ]);
});

test("broken resource metadata and a token of another type do not pass unsaid", async () => {
  const server = await ownAuthority({
    token: { access_token: "the-token", token_type: "DPoP" },
    mcp: (exchange) => exchange.path.includes("protected-resource") && exchange.status(500),
  });
  await server.call();
  expect(server.warnings.join("\n")).toMatch(/protected-resource\/mcp was answered with HTTP 500[\s\S]*of type DPoP/);
});

test("a proxy's 407 tells missing credentials from refused ones", async () => {
  const { origin } = await listening((_, response) => response.writeHead(407).end());
  const help = (proxy: string) => connect({ url: `${origin}/mcp`, proxy }).catch(({ data }: Problem) => data.help);
  expect(await help(origin)).toContain("user:password@");
  expect(await help(origin.replace("//", "//me:wrong@"))).toContain("refuses the credentials");
});

test("a server of 2025-03-26 needs no metadata", async () => {
  const server = await ownAuthority({
    mcp: (exchange) => exchange.path.includes("well-known") && exchange.status(404),
  });
  await server.call();
  expect(server.asked("/token")).toHaveLength(1);
});

test("the user's scope replaces the suggested ones", async () => {
  const server = await ownAuthority({ resource: () => ({ scopes_supported: ["all"] }) });
  await server.call({ scope: "mine" });
  expect(server.pages[0]?.get("scope")).toBe("mine");
});

test.for<[string, Bends, RegExp]>([
  [
    "a resource",
    { resource: (origin) => ({ resource: `${origin}/mcp/` }) },
    /trailing slash[\s\S]*\/mcp"\n"http.*\/mcp\/"/,
  ],
  ["an issuer", { metadata: (origin) => ({ issuer: `${origin}/` }) }, /trailing slash[\s\S]*\d"\n"http.*\d\/"/],
  ["a state", { redirect: { state: "other" } }, /authorization step. The redirect's state/],
  ["an iss", { redirect: { iss: "https://other.invalid" } }, /authorization step. The redirect's iss/],
  ["a registration endpoint", { metadata: () => ({ registration_endpoint: undefined }) }, /pass oauth\.clientId/],
  ["a document", { metadata: () => ({ token_endpoint: undefined }) }, /is malformed: token_endpoint/],
  ["a page's scheme", { metadata: () => ({ authorization_endpoint: "file:///page" }) }, /starts with http/],
  ["a page's encryption", { metadata: () => ({ authorization_endpoint: "http://as.invalid/" }) }, /not encrypted/],
])("%s that is wrong stops the sign-in before a token is asked for", async ([, bends, expected]) => {
  const server = await ownAuthority(bends);
  expect(await server.failure()).toMatch(expected);
  expect(server.asked("/token")).toEqual([]);
});

test("an issuer that does not list PKCE is refused, unless the user names it", async () => {
  const silent = await ownAuthority({ metadata: () => ({ code_challenge_methods_supported: undefined }) });
  expect(await silent.failure()).toMatch(/lists no code_challenge_methods_supported[\s\S]*oauth\.issuer/);
  expect(silent.asked("/register")).toEqual([]);
  await silent.call({ issuer: silent.origin });
  expect(silent.warnings).toContainEqual(expect.stringContaining("because you named this issuer"));
  const plain = await ownAuthority({ metadata: () => ({ code_challenge_methods_supported: ["plain"] }) });
  expect(await plain.failure({ issuer: plain.origin })).toContain("lists no S256");
});

test.for([
  ["bare-opaque-value", "bare-opaque-value"],
  ["8273645519", '{"access_token":"8273645519"}'],
  ["8273645519", "access_token=8273645519&token_type=bearer"],
])("a malformed token answer is quoted without %s: %s", async ([secret, body]) => {
  const server = await ownAuthority({
    mcp: (exchange) => exchange.path === "/token" && exchange.status(200, {}, body),
  });
  const text = await server.failure();
  expect(text).toMatch(/token step[\s\S]*\[REDACTED\]/);
  expect(text).not.toContain(secret);
});

test("a token that would travel in the clear gives a warning", async () => {
  const url = "http://mcp.invalid/mcp";
  // The fixture is its own proxy, so the name is never looked up.
  const server = await ownAuthority({
    resource: () => ({ resource: url }),
    mcp: (exchange) => {
      const { pathname: path } = new URL(exchange.path);
      if (path !== "/mcp" || exchange.headers.authorization) return void Object.assign(exchange, { path });
      return exchange.status(401);
    },
  });
  await (await server.signIn({}, {}, { url, proxy: server.origin })).close();
  expect(server.warnings).toContainEqual(expect.stringContaining("http://mcp.invalid is not encrypted"));
});

test("a tool that always answers 401 troubles the person once, whatever succeeds in between", async () => {
  const server = await ownAuthority({ mcp: (exchange) => exchange.method === "tools/call" && exchange.status(401) });
  const connection = await server.signIn();
  onTestFinished(() => connection.close());
  for (const _ of [1, 2, 3]) {
    await connection.ping();
    await expect(connection.callTool("t")).rejects.toThrow("HTTP 401");
  }
  expect(server.pages).toHaveLength(2);
});

const lacking = (scope: string) => ({ "WWW-Authenticate": `Bearer error="insufficient_scope", scope="${scope}"` });

test("a subscription steps up", async () => {
  const mcp = (exchange: Exchange) => {
    if (exchange.method !== "subscriptions/listen") return false;
    if (server.pages.length < 2) return exchange.status(403, lacking("watch"));
    const params = {
      _meta: { "io.modelcontextprotocol/subscriptionId": exchange.id },
      notifications: { toolsListChanged: true },
    };
    const method = "notifications/subscriptions/acknowledged";
    exchange.stream().write(`data: ${JSON.stringify({ jsonrpc: "2.0", method, params })}\n\n`);
    return true;
  };
  const server = await ownAuthority({ mcp }, { stateless: true });
  const connection = await server.signIn();
  onTestFinished(() => connection.close());
  expect((await connection.subscribe({ listChanges: true })).acknowledged).toEqual({ toolsListChanged: true });
  expect(server.pages[1]?.get("scope")).toBe("watch");
});

test("a scope that an earlier run was denied is asked for again", async () => {
  const server = await ownAuthority({
    mcp: (exchange) =>
      exchange.method === "tools/call" && server.pages.length < 3 && exchange.status(403, lacking("w")),
  });
  const cacheFile = scratch().path("tokens.json");
  expect(await server.failure({ cacheFile })).toContain("that was not enough");
  await server.call({ cacheFile });
  expect(server.pages).toHaveLength(3);
});

test("a cache that cannot keep tokens fails before the page opens", async (context) => {
  needPosix(context, "devices");
  const server = await ownAuthority();
  const { write, path } = scratch();
  expect(await server.failure({ cacheFile: "/dev/null" })).toContain("is not a token cache");
  expect(await server.failure({ cacheFile: `${write("file", "")}/tokens.json` })).toContain("Cannot read");
  symlinkSync("/proc/gone", path("link"));
  expect(await server.failure({ cacheFile: path("link/tokens.json") })).toContain("Cannot write");
  expect(server.pages).toEqual([]);
});

test("a secret's variable wins over a written secret", async () => {
  const server = await ownAuthority();
  vi.stubEnv("MCPWB_NEW", "new");
  onTestFinished(() => void vi.unstubAllEnvs());
  await server.call({ clientId: "a", clientSecret: "old", clientSecretFromEnv: "MCPWB_NEW" });
  expect(server.asked("/token")[0]?.headers.authorization).toBe(`Basic ${btoa("a:new")}`);
});

test("a failure lists each URL that was tried", async () => {
  const server = await ownAuthority({ resource: (origin) => ({ authorization_servers: [`${origin}/tenant`] }) });
  const text = await server.failure();
  for (const path of [
    "/.well-known/oauth-authorization-server/tenant",
    "/.well-known/openid-configuration/tenant",
    "/tenant/.well-known/openid-configuration",
  ]) {
    expect(text).toContain(`server metadata: GET ${server.origin}${path} → 404`);
  }
});

test("an error with status 200 is shown without the code that it repeats", async () => {
  const server = await ownAuthority({ token: { error: "invalid_grant", error_description: "the-code is spent" } });
  expect(await server.failure()).toContain(
    "token step. The authorization server answered invalid_grant: [REDACTED] is spent.",
  );
});

test("a token request does not follow a redirect to another origin", async () => {
  let arrivals = 0;
  const other = await listening((_, response) => response.end(String(++arrivals)));
  const server = await ownAuthority({
    mcp: (exchange) => exchange.path === "/token" && exchange.status(307, { Location: `${other.origin}/token` }),
  });
  expect(await server.failure()).toContain("Credentials do not follow a redirect");
  expect(arrivals).toBe(0);
});

test("a token that is refused brings no second sign-in", async () => {
  const server = await ownAuthority({ mcp: onMcp((exchange) => exchange.status(401)) });
  expect(await server.failure()).toContain("succeeded, but the server refuses its token");
  expect(server.pages).toHaveLength(1);
});

test("a server that always wants another scope gets one step-up", async () => {
  let demands = 0;
  const demand = () => ({
    "WWW-Authenticate": `Basic realm="x", Bearer error="insufficient_scope", scope="s${++demands}"`,
  });
  const server = await ownAuthority({
    mcp: onMcp((exchange) => exchange.method === "tools/call" && exchange.status(403, demand())),
  });
  expect(await server.failure()).toContain('asked for "s1", and that was not enough');
  expect(server.pages).toHaveLength(2);
});

test("a supplied client goes to no other issuer", async () => {
  const server = await ownAuthority();
  expect(await server.failure({ clientId: "mine", issuer: "https://as.invalid" })).toContain(
    "another authorization server",
  );
  expect(server.pages).toEqual([]);
});

test("the wait for a person ends at its limit, or when it is cancelled", async () => {
  const server = await ownAuthority();
  const idle = { open: async () => undefined };
  expect(await server.failure({ browser: idle }, { limits: { signInMs: 1 } })).toContain(
    "The sign-in was not completed",
  );
  const stop = new AbortController();
  const leaving = { open: async () => void stop.abort() };
  expect(await server.failure({ browser: leaving }, { signal: stop.signal })).toContain("cancelled");
});

test("HTTP+SSE signs in when its stream is refused", async () => {
  let stream: ReturnType<Exchange["stream"]> | undefined;
  const server = await ownAuthority({
    mcp: onMcp((exchange) => {
      if (exchange.verb === "POST" && !stream) return exchange.status(405);
      if (!exchange.headers.authorization) return false;
      if (exchange.verb === "GET") return (stream = exchange.stream()).write("event: endpoint\ndata: /mcp\n\n");
      const result = { protocolVersion: "2024-11-05", capabilities: { tools: {} }, content: [] };
      if (exchange.id !== undefined) stream?.write(`data: ${exchange.frame({ result })}\n\n`);
      return exchange.status(202);
    }),
  });
  expect(await server.call()).toMatchObject({ content: [] });
  expect(server.pages).toHaveLength(1);
});

test.for<[OAuthSettings, string]>([
  [{ grant: "client_credentials", clientId: "a" }, "needs a client id, and a secret or a private key"],
  [{ clientId: "a", clientSecretFromEnv: "MCPWB_UNSET" }, "MCPWB_UNSET is not set"],
  [{ redirectUri: "http://0.0.0.0:8976/" }, "must be on loopback"],
  [{ clientMetadataUrl: "https://client.invalid" }, "have a path"],
])("settings that cannot work send nothing: %j", async ([oauth, expected]) => {
  const server = await ownAuthority();
  expect(await server.failure(oauth)).toContain(expected);
  expect(server.seen).toEqual([]);
});

test("the resource parameter is left out or replaced on request, and Entra's refusal says how", async () => {
  const redirect = { code: "", error: "invalid_request", error_description: "AADSTS901002: Not supported." };
  expect(await (await ownAuthority({ redirect })).failure()).toMatch(/Entra.*oauth.resource.*none/);
  for (const [resource, sent] of [
    ["none", null],
    ["api://app", "api://app"],
  ]) {
    const server = await ownAuthority();
    await server.call({ resource });
    const token = new URLSearchParams(server.asked("/token")[0].body);
    expect([server.pages[0].get("resource"), token.get("resource")]).toEqual([sent, sent]);
  }
});
