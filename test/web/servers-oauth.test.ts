import { expect, test } from "vitest";
import { freePort } from "../support/servers.js";
import { PATIENTLY, redirectAfter, startProtected, startWorkspace } from "../support/ui-servers.js";

test("the callback takes only a state that is awaited, and that only once", async () => {
  const server = await startProtected();
  const ui = await startWorkspace(["--url", server.url, "--oauth", "--oauth-scope", "notes:read notes:write"]);
  const { page } = await ui.nextSignIn();
  expect(Object.fromEntries(new URL(page).searchParams)).toMatchObject({
    redirect_uri: `${ui.origin}/oauth/callback`,
    code_challenge_method: "S256",
    resource: server.url,
    scope: expect.stringContaining("notes:write"),
  });
  for (const query of ["", "code=forged", "code=forged&state=", "error=<b>&state=guess"]) {
    const answer = await fetch(`${ui.origin}/oauth/callback?${query}`);
    expect([answer.status, await answer.text()]).toEqual([400, expect.not.stringMatching(/forged|<b>|<script/)]);
  }
  const redirect = await redirectAfter(page);
  expect([(await fetch(redirect)).status, (await fetch(redirect)).status]).toEqual([200, 400]);
  const { id: serverId } = await ui.until(({ state }) => state === "connected");

  // The token serves the checks' own connections and the same server again, until the user signs out.
  await ui.call("snapshots.save", { serverId, file: "snapshot.json" });
  expect(ui.project.read("snapshot.json")).toContain('"write"');
  await ui.connect(await ui.call("servers.form", { serverId }));
  expect(server.pages).toBe(1);
  await ui.call("servers.signOut", { serverId });
  await ui.until(({ id, state }) => id !== serverId && state === "disconnected");
  ui.start("servers.reconnect", { serverId });
  expect((await ui.nextSignIn()).page).not.toBe(page);
});

test("a sign-in that nobody finishes times out, and its late answer is refused", async () => {
  const [ui, server] = await Promise.all([startWorkspace(["--limit", "signInMs=200"]), startProtected()]);
  const { problem } = await ui.connect({ url: server.url, auth: "oauth" });
  expect(problem.message).toContain("The sign-in was not completed");
  await expect.poll(() => ui.signIns.at(-1), PATIENTLY).toEqual([]);
  expect((await fetch(await redirectAfter(ui.signIns.flat()[0].page))).status).toBe(400);
  expect(server.grants).toEqual([]);
});

test("MCP_EXPLORER_REDIRECT_URI is the redirect, and a client's own secret is used but not kept", async () => {
  const proxied = "https://proxy.test/workbench/oauth/callback";
  const client = { client_id: "mine", client_secret: "the-client-password", redirect_uris: [proxied] };
  const server = await startProtected({ clients: [client] });
  const ui = await startWorkspace([], { env: { MCP_EXPLORER_REDIRECT_URI: proxied } });
  expect(await ui.call("signIns.redirectUri")).toBe(proxied);
  const connecting = ui.connect({
    url: server.url,
    auth: "oauth",
    clientId: "mine",
    clientSecret: client.client_secret,
  });
  const redirect = await redirectAfter((await ui.nextSignIn()).page);
  expect(redirect.origin + redirect.pathname).toBe(proxied);
  await fetch(`${ui.origin}/oauth/callback${redirect.search}`);
  expect(await connecting).toMatchObject({ state: "connected", kept: { clientId: "mine", clientSecret: "" } });
});

test("a redirect URI that the user registered elsewhere on loopback is listened on", async () => {
  const [server, port] = await Promise.all([startProtected(), freePort()]);
  const ui = await startWorkspace(["--url", server.url, "--oauth-redirect-uri", `http://127.0.0.1:${port}/back`]);
  const redirect = await redirectAfter((await ui.nextSignIn()).page);
  expect(redirect.port).toBe(String(port));
  await fetch(redirect);
  await ui.until(({ state }) => state === "connected");
});

test("signing out works although earlier settings for the server could not", async () => {
  const machine = { grant_types: ["client_credentials"], redirect_uris: [], response_types: [] };
  const server = await startProtected({ clients: [{ ...machine, client_id: "ci", client_secret: "the-ci-password" }] });
  const ui = await startWorkspace(["--url", server.url, "--oauth-grant", "client_credentials"]);
  const { id: serverId } = await ui.until(({ problem }) => problem?.code === "usage");
  const form = await ui.call("servers.form", { serverId });
  await ui.connect({ ...form, clientId: "ci", clientSecret: "the-ci-password" }, { serverId });
  await ui.call("servers.signOut", { serverId });
  await ui.call("servers.reconnect", { serverId });
  expect(server.grants).toEqual(["client_credentials", "client_credentials"]);
});
