import { expect, test } from "vitest";
import { httpFixture } from "../support/http-fixture.js";
import { proxyTo, secured } from "../support/network.js";
import { finished } from "../support/runs.js";
import { redirectAfter, startProtected, startWorkspace } from "../support/ui-servers.js";

const ALL = { scope: { of: "all" } };

const suiteFor = (server: object, act = "{ method: tools/list }") => ({
  "a.yaml": `apiVersion: mcp-workbench.dev/v0alpha1\nserver: ${JSON.stringify(server)}\ntests:\n  - { id: one, act: ${act} }\n`,
});

test("--proxy and --ca-file hold for the form's servers, for a suite's and for Explorer's routes", async (context) => {
  const { url, port, caFile } = await secured(context);
  const { origin, asked } = await proxyTo(port);
  const ui = await startWorkspace(["--proxy", origin, "--ca-file", caFile], { files: suiteFor({ url }) });
  const tunnels = () => [...new Set(asked.splice(0))];
  const tunnel = [`CONNECT 127.0.0.1:${port}`];

  expect((await finished(ui, "tests", "suites.run", ALL)).report).toMatchObject({ passed: 1, total: 1 });
  expect(tunnels()).toEqual(tunnel);
  const answer = await fetch(`${ui.origin}/api/connect`, { method: "POST", body: JSON.stringify({ url }) });
  expect([answer.status, tunnels()]).toEqual([200, tunnel]);
  await fetch(`${ui.origin}/api/disconnect`, { method: "POST" });
  tunnels();
  expect([(await ui.connect({ url })).state, tunnels()]).toEqual(["connected", tunnel]);
});

test("a suite signs in through the app, and its token serves the next run and the Connect form", async () => {
  const server = await startProtected();
  const ui = await startWorkspace([], { files: suiteFor({ url: server.url, oauth: true }) });
  const first = finished(ui, "tests", "suites.run", ALL);
  await fetch(await redirectAfter((await ui.nextSignIn()).page));
  expect((await first).report).toMatchObject({ passed: 1, total: 1 });
  expect((await finished(ui, "tests", "suites.run", ALL)).report).toMatchObject({ passed: 1, total: 1 });
  expect((await ui.connect({ url: server.url, auth: "oauth" })).state).toBe("connected");
  expect(server.pages).toBe(1);
});

test("a custom header of the open server is masked in a run on it, whatever its name", async () => {
  const secret = "team-secret-41";
  const { url } = await httpFixture(
    (exchange) =>
      exchange.method === "tools/call" && exchange.result({ content: [{ type: "text", text: secret }], isError: true }),
  );
  const ui = await startWorkspace([], { files: suiteFor({ url }, "{ method: tools/call, tool: echo }") });
  const { id: serverId } = await ui.connect({ url, auth: "header", headers: [["X-Team", secret]] });
  const { id: runId } = await finished(ui, "tests", "suites.run", { ...ALL, serverId });
  const report = await ui.call("runs.export", { runId, format: "json" });
  expect(report).not.toContain(secret);
  expect(report).toContain('"text": "[REDACTED]"');
});
