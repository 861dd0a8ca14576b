import { expect, test } from "vitest";
import { byId, COMMON_TOOLS, call, project, statuses, suite } from "./project.js";

const SERVER = `const cancelled = new Set();
const progress = ({ params }, step) =>
  notify("notifications/progress", { progressToken: params._meta.progressToken, progress: step });
serve({
  capabilities: { tools: { listChanged: true }, logging: {}, resources: { subscribe: true } },
  handlers: {
    "logging/setLevel": () => ({}),
    "resources/subscribe": () => ({}),
    "resources/unsubscribe": () => ({}),
    "notifications/cancelled": ({ requestId }) => cancelled.add(requestId),
  },
  tools: { ${COMMON_TOOLS}
    busy: (_, message) => {
      for (const step of [1, 2]) progress(message, step);
      notify("notifications/message", { level: "info", data: "working" });
      notify("notifications/resources/updated", { uri: "note://1" });
      return text("done");
    },
    announce: () => (setTimeout(() => notify("notifications/tools/list_changed"), 20), text("later")),
    consult: async () => {
      await ask("sampling/createMessage", { messages: [], maxTokens: 9 });
      await ask("elicitation/create", { message: "Name?", requestedSchema: { type: "object", properties: {} } });
      return text("asked");
    },
    work: async ({ stubborn }, message) => {
      for (let step = 1; step < 1000 && (stubborn || !cancelled.has(message.id)); step++) {
        progress(message, step);
        await sleep(10);
      }
      return SILENCE;
    },
  },
}); process.stdin.on("end", () => process.exit());`;

const data = call("echo", { list: [{ a: 1 }, { b: 2 }], n: 1 });
const subset = (value, more = {}) => ({ kind: "subset", path: "$.structuredContent", value, ...more });
const note = (method, more = {}) => ({ kind: "notification", method, within: 0, ...more });
const asked = (method, more = {}) => ({ kind: "serverRequest", method, ...more });
const cancelling = (act, cancelAfter = 20) => ({ ...act, cancelAfter });
const subscribed = { subscribe: "note://1" };

/** Each kind is shown both holding and failing. */
const ROWS = [
  ["passed", data, subset({ list: [{}, { a: 1 }] })],
  ["failed", data, subset({ list: [{ a: 1 }, { a: 1 }] })],
  ["failed", data, subset({ list: [{ b: 2 }, { a: 1 }] }, { ordered: true })],
  ["failed", data, subset({ n: "1" })],
  ["passed", call("refuse"), { kind: "error", code: -32001, message: "plums", matches: "^Out", data: { stock: 0 } }],
  ["failed", call("refuse"), { kind: "error", code: -32602 }],
  ["failed", call("refuse"), { kind: "error", message: "pears" }],
  ["failed", data, { kind: "error" }],
  ["passed", call("busy"), note("progress", { equals: 2 })],
  ["failed", call("busy"), note("progress", { min: 3 })],
  ["passed", call("busy"), note("log", { params: { level: "info" } })],
  ["failed", call("busy"), note("log", { params: { level: "error" } })],
  ["passed", call("busy"), note("resourceUpdated", { params: { uri: "note://1" } }), subscribed],
  ["failed", data, note("resourceUpdated"), subscribed],
  ["passed", call("announce"), note("toolsChanged", { within: 30_000 })],
  ["failed", data, note("toolsChanged")],
  ["passed", call("consult"), asked("sampling", { params: { maxTokens: 9 } })],
  ["passed", call("consult"), asked("elicitation", { equals: 1 })],
  ["failed", call("consult"), asked("elicitation", { max: 0 })],
  ["failed", data, asked("sampling")],
  ["passed", data, { kind: "duration", max: 600_000 }],
  ["failed", data, { kind: "duration", min: 600_000 }],
  ["passed", data, { kind: "size", max: 500 }],
  ["failed", data, { kind: "size", max: 10 }],
  // A refused request is quick and quiet, which must not pass for a good answer.
  ["error", call("refuse"), { kind: "duration", max: 600_000 }],
  ["error", call("no-such-tool"), note("log", { max: 0 })],
  ["error", { method: "prompts/list" }, asked("sampling", { max: 0 })],
  ["passed", cancelling(call("work")), { kind: "cancelled", within: 100 }],
  ["failed", cancelling(data, 30_000), { kind: "cancelled" }],
  ["failed", cancelling(call("work", { stubborn: true })), { kind: "cancelled", within: 1500 }],
];

test("assertions on subsets, errors, traffic, cancellation, duration and size", async () => {
  const tests = ROWS.map(([, act, assertion, more], index) => ({
    id: `${index} ${assertion.kind}`,
    act,
    assert: [assertion],
    ...more,
  }));
  const fixtures = { sampling: { content: { type: "text", text: "ok" } }, elicitation: { action: "decline" } };
  const { json } = await project({ "s.yaml": suite({ fixtures, tests }) }, SERVER).cli(["run", "--json"]);
  expect(statuses(json)).toEqual(Object.fromEntries(tests.map(({ id }, index) => [id, ROWS[index][0]])));
  const why = (id) => byId(json)[id].assertionResults[0];
  expect(why("1 subset").diff).toContain('[{"a":1},{"b":2}]');
  expect(why("11 notification").help).toContain('"level":"info"');
  expect(why("29 cancelled").message).toContain("continued after the cancellation");
});

test("an assertion that could never fail, or never pass, is refused with the file", async () => {
  const tests = [note("progres", { max: 0 }), { kind: "cancelled" }, note("resourceUpdated"), { kind: "duration" }].map(
    (assertion, index) => ({ id: `t${index}`, act: data, assert: [assertion] }),
  );
  const { stderr, code } = await project({ "s.yaml": suite({ tests }) }).cli(["run", "--json"]);
  const { error } = JSON.parse(stderr);
  expect([code, error.others.length]).toEqual([1, 3]);
  expect(stderr).toMatch(/progres.*Nothing cancels this call.*without a subscription/);
});
