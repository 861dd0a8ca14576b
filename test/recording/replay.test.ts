import { expect, test } from "vitest";
import { workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { complete, modern } from "./client-faults.js";
import {
  answered,
  asked,
  call,
  called,
  HELLO,
  handshake,
  hosted,
  listening,
  notified,
  OPEN,
  request,
  result,
  text,
  told,
  traceOf,
  traceText,
} from "./support.js";

async function replaying(events: object[], flags: string[] = []) {
  const host = hosted(["replay", traceOf([...handshake(), ...events]), ...flags]);
  await host.ask("initialize", { ...HELLO, clientInfo: { name: "another", version: "2" } });
  host.send({ method: "notifications/initialized" });
  const use = async (name: string, args?: object, _meta?: object) => {
    const { result, error } = await host.ask("tools/call", { _meta, arguments: args, name });
    return error ?? result.content[0].text;
  };
  return { ...host, use };
}

test("matches on method and arguments, and plays repeats and their notifications in sequence", async () => {
  const host = await replaying([
    call(1, "count", {}, { _meta: { progressToken: "old" } }),
    call(2, "sum", { a: 1, b: 2 }),
    notified("progress", { progressToken: "old", progress: 1 }),
    result(2, text("3")),
    result(1, text("first")),
    call(3, "count"),
    notified("tools/list_changed"),
    result(3, text("second")),
    ...called(4, "sum", { a: 2, b: 1 }, "also 3"),
  ]);
  expect(await host.use("sum", { b: 1, a: 2 })).toBe("also 3");
  expect(await host.use("count", undefined, { progressToken: "new" })).toBe("first");
  expect([await host.use("count", {}), await host.use("count")]).toEqual(["second", "second"]);
  expect(await host.use("sum", { a: 1, b: 2 })).toBe("3");
  expect((await host.ask("ping")).result).toEqual({});
  expect(host.seen.messages.filter(({ method }) => method)).toMatchObject([
    { method: "notifications/progress", params: { progressToken: "new", progress: 1 } },
    { method: "notifications/tools/list_changed" },
  ]);
});

test("names the nearest recorded request, and with --strict fails for it", async () => {
  const events = [...called(1, "sum", { a: 1, b: 2 }, "3"), ...called(2, "sum", { a: 5, b: 6 }, "11"), call(3, "hang")];
  const host = await replaying(events, ["--strict"]);
  expect(await host.use("summ", { a: 5, b: 7 })).toMatchObject({
    code: -32602,
    message: expect.stringContaining('The nearest is tools/call {"name":"sum","arguments":{"a":5,"b":6}}, on line 8.'),
    data: { nearest: { line: 8 } },
  });
  expect((await host.ask("tools/list")).error).toMatchObject({
    code: -32601,
    data: { nearest: { method: "tools/call" } },
  });
  expect((await host.use({ toString: 1 })).code).toBe(-32602);
  expect((await host.use("hang")).message).toContain("no whole answer");
  host.child.stdin.end("not JSON\n");
  expect(await host.done).toEqual([1, null]);
  expect(host.seen.messages.at(-1).error.code).toBe(-32700);
  expect(host.seen.stderr).toContain("The trace has no tools/call");
});

test("takes a mask only for a secret, and refuses where masks or cuts hide which answer is meant", async () => {
  const host = await replaying([
    ...called(1, "fetch", { apiKey: "[REDACTED]", page: 1 }, "page 1"),
    ...called(2, "search", { query: "[REDACTED]" }, "found"),
    ...called(3, "login", { password: "[REDACTED]" }, "denied"),
    ...called(4, "login", { password: "[REDACTED]" }, "welcome"),
    call(5, "big"),
    { from: "server", text: JSON.stringify(result(5, text("half")).message), cut: true },
  ]);
  expect(await host.use("fetch", { apiKey: "any-key-at-all", page: 1 })).toBe("page 1");
  expect((await host.use("fetch", { apiKey: "any-key-at-all", page: 2 })).code).toBe(-32602);
  expect((await host.use("search", { query: "cats" })).code).toBe(-32602);
  expect((await host.use("login", { password: "a-right-one" })).message).toContain("--show-secrets");
  expect((await host.use("big")).message).toContain("no whole answer");
  expect(host.seen.stderr).not.toMatch(/any-key|a-right/);
});

test("goes on as the recorded server did for the user's answer", async () => {
  const take = (id: number, action: string) => [
    call(id, "ask"),
    asked(id, "elicitation/create", { message: "Sure?" }),
    answered(id, { action }),
    result(id, text(`was ${action}`)),
  ];
  const host = await replaying([...take(1, "accept"), ...take(2, "decline")]);
  const outcomes = [];
  for (const [index, action] of ["decline", "accept", "cancel"].entries()) {
    const outcome = host.use("ask");
    const { id } = await host.awaited((message) => message.method && message.id === index + 1);
    host.send({ id, result: { action } });
    outcomes.push(await outcome);
  }
  expect(outcomes).toMatchObject([
    "was decline",
    "was accept",
    { message: expect.stringContaining("there the client answered") },
  ]);
});

test("sends a subscription's notifications when their cause is played, under the live id", async () => {
  const tag = (id: unknown) => ({ _meta: { "io.modelcontextprotocol/subscriptionId": id } });
  const listen = { notifications: { toolsListChanged: true }, _meta: modern };
  const host = hosted([
    "replay",
    traceOf([
      OPEN,
      request(1, "subscriptions/listen", listen),
      notified("subscriptions/acknowledged", tag(1)),
      call(2, "add", {}, { _meta: modern }),
      result(2, { ...complete, content: [] }),
      notified("tools/list_changed", tag(1)),
      told("cancelled", { requestId: 1 }),
    ]),
  ]);
  expect((await host.ask("initialize", HELLO)).error).toMatchObject({
    code: -32022,
    data: { supported: ["2026-07-28"] },
  });
  host.send({ id: "mine", method: "subscriptions/listen", params: listen });
  await host.awaited(({ method }) => method);
  await host.ask("tools/call", { name: "add", _meta: modern });
  await host.awaited(({ method }) => method === "notifications/tools/list_changed");
  expect(host.seen.messages.slice(1)).toMatchObject([{ params: tag("mine") }, { result: {} }, { params: tag("mine") }]);
  host.child.stdin.end();
  expect(await host.done).toEqual([0, null]);
});

test("serves HTTP from a trace with a cut last line, keeps every digit, and turns foreign pages away", async () => {
  const events = [
    ...handshake(),
    ...called(1, "big", { n: "N" }, { content: [], structuredContent: { n: "N" } }),
    call(2, "x"),
  ];
  const trace = scratch().write("t", traceText(events).replaceAll('"N"', "9007199254740993").slice(0, -9));
  const { url, stop } = await listening(["replay", trace]);
  const exact = await workbench(["call", "big", "n:=9007199254740993", "--url", url, "--json"]);
  expect(exact.stdout).toContain("9007199254740993");
  expect((await workbench(["call", "big", "n:=9007199254740992", "--url", url])).stderr).toContain("The nearest is");
  expect((await fetch(url, { method: "POST", headers: { Origin: "https://page.invalid" } })).status).toBe(403);
  expect((await stop()).stderr).toContain("middle of line 8");
});
