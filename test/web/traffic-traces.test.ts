import { appendFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { symlink } from "../support/platform.js";
import { scratch } from "../support/scratch.js";
import { socketTo, startUi } from "../support/ui.js";
import { follow, PATIENTLY } from "./traffic-support.js";

const HEADER = '{"kind":"header","format":"mcp-workbench-trace","version":1,"startedAt":"2026-08-01T09:30:00.000Z"}\n';
const line = (seq: number, fields: object, connection = 1) =>
  `${JSON.stringify({ kind: "frame", connection, seq, timeMs: seq * 10, ...fields })}\n`;
const rpc = (fields: object) => ({ jsonrpc: "2.0", ...fields });
const OPEN = line(1, { kind: "open", target: { transport: "stdio", command: "server" } });
const PING = line(2, { from: "client", message: rpc({ id: 1, method: "ping" }) });
const PONG = line(3, { from: "server", message: rpc({ id: 1, result: {} }) });

test("a trace in the project is found, followed as it grows, and read up to its damage", async (context) => {
  const outside = scratch({ "t.ndjson": HEADER });
  const ui = await startUi([], { files: { "logs/t.ndjson": HEADER + OPEN + PING, "other.ndjson": "{}\n" } });
  symlink(context, outside.path("t.ndjson"), ui.project.path("link.ndjson"));
  const socket = await socketTo(ui);
  expect(await socket.call("traces.list")).toMatchObject([{ name: "logs/t.ndjson" }]);

  const log = follow(socket, { trace: "logs/t.ndjson" });
  const grow = (text: string) => appendFileSync(ui.project.path("logs/t.ndjson"), text);
  await log.row({ name: "ping", status: "pending" });
  await vi.waitUntil(() => log.state().trace.phase === "following", PATIENTLY);
  expect(log.state().startedAt).toBe(Date.parse("2026-08-01T09:30:00.000Z"));
  grow(PONG);
  await log.row({ name: "ping", status: "ok", at: 20, durationMs: 10 });

  grow(line(4, { from: "client", message: [2, 3].map((id) => rpc({ id, method: `batch/${id}` })) }));
  grow(
    line(5, { from: "server", message: [rpc({ id: 3, result: {} }), rpc({ id: 2, error: { code: 7, message: "" } })] }),
  );
  await log.row({ name: "batch/3", status: "ok" });
  expect(await log.detail(await log.row({ name: "batch/2", code: 7 }))).toMatchObject({
    answer: { event: 1, index: 1 },
  });

  expect(log.state().trace.hasUnjudged).toBeUndefined();
  grow(`${line(2, { from: "server", text: "no start" }, 2)}garbage\n`);
  await log.row({ subject: "no start", connection: 2 });
  await vi.waitUntil(() => log.state().trace.phase === "ended", PATIENTLY);
  expect(log.state().trace.problem.message).toContain("is damaged: line 8 is not JSON");
  expect(log.state().trace.hasUnjudged).toBe(true);

  ui.project.write("logs/t.ndjson", HEADER + OPEN + line(2, { kind: "stderr", text: "afresh" }));
  await socket.call("traces.forget", { trace: "logs/t.ndjson" });
  await follow(socket, { trace: "logs/t.ndjson" }).row({ id: 2, subject: "afresh" });

  for (const [trace, why] of [
    [outside.path("t.ndjson"), "is outside the project folder"],
    ["link.ndjson", "is outside the project folder"],
    ["logs", "logs is not a file"],
    ["upload:gone", "is no longer held"],
  ]) {
    await expect(socket.call("traffic.watch", { source: { trace } })).rejects.toMatchObject({
      message: expect.stringContaining(why),
    });
  }
});

test("requests of two clients with one id each get the answer of their own exchange", async () => {
  const url = "http://127.0.0.1/mcp";
  const events = [
    { kind: "open", target: { transport: "streamable-http", url } },
    ...[1, 2].flatMap((exchange) => [
      { kind: "http-request", exchange, method: "POST", url, headers: [] },
      { from: "client", exchange, message: rpc({ id: 1, method: `ask/${exchange}` }) },
    ]),
    ...[1, 2].flatMap((exchange) => [
      { kind: "http-response", exchange, status: 200, headers: [] },
      { from: "server", exchange, message: rpc({ id: 1, error: { code: exchange, message: "" } }) },
      { kind: "http-end", exchange },
    ]),
  ];
  const trace = HEADER + events.map((event, index) => line(index + 1, event)).join("");
  const log = follow(await socketTo(await startUi([], { files: { "t.ndjson": trace } })), { trace: "t.ndjson" });
  for (const code of [1, 2])
    expect(await log.row({ name: `ask/${code}`, code })).toMatchObject({ durationMs: 30 + code * 10 });
});

test("a trace from the browser may be divided anywhere, and both its sides are judged", async () => {
  const socket = await socketTo(await startUi());
  const upload = async (text: string) => {
    const [trace, bytes] = [await socket.call("traces.beginUpload", { name: "t.ndjson" }), Buffer.from(text)];
    for (let start = 0; start < bytes.length; start += 7) {
      const part = { base64: bytes.toString("base64", start, start + 7), isLast: start + 7 >= bytes.length };
      await socket.call("traces.continueUpload", { trace, ...part });
    }
    return follow(socket, { trace });
  };
  const call = line(2, { from: "client", message: { id: 1, method: "tools/call", params: { name: "날씨날씨날씨" } } });
  const log = await upload(`${HEADER}${OPEN}${call}${PONG.slice(0, 30)}`);
  const row = await log.row({ subject: "날씨날씨날씨", status: "unanswered", level: "error" });
  expect((await log.detail(row)).findings[0].rule).toMatch(/^client/);
  expect(log.state().trace).toEqual({ name: "t.ndjson", phase: "ended", cutLine: 4 });
  await expect(upload("a,b\n")).rejects.toMatchObject({ message: expect.stringContaining("t.ndjson is not a trace") });
});
