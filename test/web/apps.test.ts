// The procedures behind a tool's view. What the view itself can reach is in test/interop/ui/apps.test.ts.
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.js";
import { socketTo, startUi } from "../support/ui.js";

const PATIENTLY = { timeout: 30_000 };
const SECRET = "s3cret-of-the-server";

test("a view's CSP obeys the guard, its rows are masked, and it is shown only on this machine", async () => {
  const variables = ["PEER=http://127.0.0.1:1", "CALLS=calls", `API_TOKEN=${SECRET}`];
  const server = [...variables.flatMap((each) => ["--env", each]), "--", process.execPath];
  const ui = await startUi([...server, join(ROOT, "test/fixtures/curious-app.mjs")], {
    env: { MCP_EXPLORER_BLOCK_PRIVATE: "1", MCP_EXPLORER_ALLOWED_HOSTS: "ui.example.invalid" },
  });
  const { start, call } = await socketTo(ui);
  const servers = start("servers.watch");
  await expect.poll(() => servers.events.at(-1)?.[0]?.state, PATIENTLY).toBe("connected");
  const serverId = servers.events[0][0].id;
  await call("calls.run", { serverId, kind: "tools", item: "curious", input: {} });

  const shown = start("apps.show", { serverId, id: 1 });
  await expect.poll(() => shown.events.length, PATIENTLY).toBe(1);
  expect(shown.events[0].policy).toContain("; connect-src 'none';");
  expect(shown.events[0].refused.map(({ host }) => host)).toEqual(["127.0.0.1", "localhost"]);

  const log = start("traffic.watch", { source: { serverId } });
  const text = JSON.stringify({ jsonrpc: "2.0", method: "notifications/message", params: { data: SECRET } });
  await call("apps.log", { serverId, line: { from: "view", name: "notifications/message", text } });
  const row = () => log.events.flatMap(({ rows }) => rows).find(({ kind }) => kind === "view");
  await expect.poll(row, PATIENTLY).toBeDefined();
  const detail = await call("traffic.detail", { source: { serverId }, id: row().id });
  expect(detail).toMatchObject({ payload: { params: { data: "[REDACTED]" } } });
  expect(JSON.stringify([detail, log.events])).not.toContain(SECRET);

  const remote = await socketTo(ui, "ui.example.invalid");
  await expect(remote.call("apps.show", { serverId, id: 1 })).rejects.toMatchObject({
    message: "Views are shown only on the machine that runs the UI.",
  });
});
