import { describe, expect, test } from "vitest";
import { checkTrace } from "../../src/engines/conformance/trace/check-trace.js";
import { workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { CLIENT_FAULTS, modernCall, OPEN_HTTP } from "./client-faults.js";
import { call, called, handshake, notified, OPEN, request, result, text, traceOf, traceText } from "./support.js";

const rulesBroken = async (events: object[]) => (await checkTrace(traceOf(events))).findings.map(({ rule }) => rule);
const after = (...events: object[]) => [...handshake(), ...events];

test.for(CLIENT_FAULTS)("$rule: $says", async ({ rule, says, events }) => {
  const { findings, tests } = await checkTrace(traceOf(events));
  expect(findings).toMatchObject([{ rule, message: expect.stringContaining(says), evidence: [{ label: "sent" }] }]);
  expect(tests.find(({ testId }) => testId === rule).suite).toBe("client");
});

describe("what the trace hides raises no alarm, though the same fault does when it is plain", () => {
  const listed = (outputSchema: object) => [
    request(1, "tools/list"),
    result(1, { tools: [{ name: "a", inputSchema: { type: "object" }, outputSchema }] }),
  ];
  const withToken = (token: object) => listed({ type: "object", properties: { token } });
  const structured = (inText: string, token = inText) =>
    called(2, "a", {}, { ...text(JSON.stringify({ token: inText })), structuredContent: { token } });

  test.for([
    ["tools/output-conforms", (value) => [...withToken({ pattern: "^\\d+$" }), ...structured(value)]],
    ["tools/output-conforms", (value) => [...withToken({ const: value }), ...structured("1")]],
    ["tools/structured-also-text", (value) => structured("1", value)],
    [
      "data that is not Base64",
      (data) => called(1, "a", {}, { content: [{ type: "image", mimeType: "image/png", data }] }),
    ],
  ])("a mask: %s", async ([_, events]) => {
    expect(await rulesBroken(after(...events("[REDACTED]")))).toEqual([]);
    expect(await rulesBroken(after(...events("[plain]")))).toHaveLength(1);
  });

  test("a cut frame", async () => {
    const rest = [notified("progress", { progressToken: 1, progress: 1 }), result(1, text("x"))];
    const cut = ["client", "server"].map((from) => ({ from, text: '{"jsonrpc":"2.0","id":1,"me', cut: true }));
    const { findings, tests } = await checkTrace(traceOf(after(...cut, ...rest)));
    expect(findings).toEqual([]);
    expect(tests).toContainEqual(expect.objectContaining({ testId: "(cut frames)", status: "skipped" }));
    expect(await rulesBroken(after(...rest))).toEqual(["progress/known-token", "jsonrpc/response-id"]);
  });

  test("half a line at the end, but not a whole message without its newline", async () => {
    const halves = ["client", "server"].map((from) => ({ from, text: '{"jsonrpc":"2.0","i', unterminated: true }));
    expect(await rulesBroken(after(...halves))).toEqual([]);
    const whole = { ...result(1, {}), unterminated: true };
    expect(await rulesBroken(after(request(1, "ping"), whole))).toEqual(["stdio/one-line-per-message"]);
  });
});

test("pairs each answer with its own POST when clients without sessions share an id", async () => {
  const first = modernCall("é", "=?base64?w6k=?=");
  const second = modernCall("b", "b", 2);
  second[3] = { ...second[3], message: { ...second[3].message, result: { ...second[3].message.result, content: 1 } } };
  const { findings } = await checkTrace(
    traceOf([OPEN_HTTP, ...first.slice(0, 2), ...second.slice(0, 2), ...first.slice(2), ...second.slice(2)]),
  );
  expect(findings).toMatchObject([{ rule: "tools/result-shape", tool: "b" }]);
});

test("says which side broke what and on which line, in a trace whose last line is cut", async () => {
  const banner = { from: "server", text: "Listening" };
  const events = after(banner, banner, ...called(1, "a", "{}", "x"), call(2, "slow"), result(2, text("lost")));
  const cwd = scratch({ t: traceText(events).slice(0, -9) }).dir;
  const { code, stdout } = await workbench(["conformance", "--from", "t"], { cwd });
  expect(code).toBe(1);
  expect(stdout).toMatch(/^server .*✗ stdio\/stdout-only-messages.*^client .*✗ client\/request-params/ms);
  for (const part of ["t:6:1", "seen 2 times", "tools/call slow (line 10)", "middle of line 11"]) {
    expect(stdout).toContain(part);
  }
  const accepting = ["conformance", "--from", "t", "--baseline", "b.json", "--update-baseline", "--json"];
  expect((await workbench(accepting, { cwd })).json).toMatchObject({ failed: 0, findings: [] });
});

test.for([
  ["a crash", after(call(1, "a"), { kind: "stderr", text: "Boom" }, { kind: "exit", code: 3, signal: null }), "(exit)"],
  ["no answer at all", handshake().slice(0, 2), "(no result)"],
  ["a server that the host stops", after({ kind: "exit", code: null, signal: "SIGTERM" }), undefined],
])("is not green for a server that failed without breaking a rule: %s", async ([_, events, testId]) => {
  const { tests } = await checkTrace(traceOf(events));
  expect(tests.filter(({ status }) => status === "error").map((each) => each.testId)).toEqual(testId ? [testId] : []);
});

test("refuses what would check nothing", async () => {
  await expect(checkTrace(traceOf([OPEN]))).rejects.toThrow("holds no messages");
  const { tests } = await checkTrace(traceOf(after()), { only: ["progress"] });
  expect(tests.at(-1)).toMatchObject({ testId: "(nothing judged)", status: "error" });
  await expect(checkTrace(traceOf(after()), { only: ["auth"] })).rejects.toThrow("takes a probe");
  await expect(checkTrace(traceOf(after()), { only: ["caching"] })).rejects.toThrow("No selected rule applies");
  expect((await workbench(["conformance", "--from", "t", "--", "node"])).stderr).toContain("runs no server");
  expect((await workbench(["conformance", "--only", "client", "--", "node"])).stderr).toContain("--from TRACE");
});
