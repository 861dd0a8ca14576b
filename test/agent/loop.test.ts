import { expect, test } from "vitest";
import { scratch } from "../support/scratch.js";
import { kitSource } from "../support/servers.js";
import { agent, NODE, suiteOf } from "./support.js";

const SERVER = { command: NODE, args: ["server.mjs"] };
const SOURCE = kitSource(`import { word } from "./lib/word.mjs";
let count = 0;
serve({ tools: {
  say: (_, { params }) => text(word + ++count + (params._meta.tenant ?? "")),
  write: () => (fs.writeFileSync("generated.js", ""), text("written")),
  confirm: async () => {
    const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
    return text(JSON.stringify((await ask("elicitation/create", { message: "Who?", requestedSchema })).result));
  },
  buggy() {
    try { return null.length; } catch (error) { console.error("Starting"); console.error(error); return { ...text(error.message), isError: true }; }
  },
} });`);
const PLACE = `server.mjs:${SOURCE.split("\n").findIndex((line) => line.includes("null.length")) + 1}`;

test("an agent edits, calls, answers, reads a trace, and runs a part of a suite", async () => {
  const act = (tool: string) => ({ method: "tools/call", tool });
  const project = scratch({
    "server.mjs": SOURCE,
    "lib/word.mjs": 'export const word = "old";',
    "suite.yaml": suiteOf(
      SERVER,
      { id: "says", tags: ["quick"], act: act("say"), assert: [{ kind: "snapshot" }] },
      ...Array.from({ length: 60 }, (_, n) => ({ id: `bug-${n}`, act: act("buggy") })),
    ),
  });
  const { call, raw, refused } = await agent("serve", { project });
  await call("context", { server: SERVER });
  const said = async (tool: string, more = {}) => {
    const { restarted, changedFiles, untrusted } = await call("call_server", { tool, ...more });
    return [untrusted.result.content[0].text, restarted, changedFiles].filter(Boolean);
  };
  expect([await said("say"), await said("write"), await said("say", { meta: { tenant: "a" } })]).toEqual([
    ["old1"],
    ["written"],
    ["old2a"],
  ]);
  expect(await call("run_spec", { specPath: "suite.yaml", tags: ["quick"] })).toMatchObject({
    success: true,
    passed: 1,
  });

  project.write("lib/word.mjs", "export const word = nothing;");
  expect((await refused("call_server", { tool: "say" })).text).toContain("nothing is not defined");
  project.write("lib/word.mjs", 'export const word = "newer";');
  expect([await said("say"), await said("say")]).toEqual([
    ["newer1", true, [expect.stringMatching(/^lib.word/)]],
    ["newer2"],
  ]);

  const unanswered = await raw("call_server", { tool: "confirm" });
  expect(unanswered.content[0].text).toContain("call again with elicit");
  expect(unanswered.structuredContent.untrusted.questions).toEqual([expect.stringMatching(/Who\?.*"name"/)]);
  expect(
    await Promise.all([{ name: "Quinn" }, undefined, "decline"].map((elicit) => said("confirm", { elicit }))),
  ).toEqual([['{"action":"accept","content":{"name":"Quinn"}}'], ['{"action":"cancel"}'], ['{"action":"decline"}']]);

  expect((await call("call_server", { tool: "buggy" })).untrusted.problems[0]).toMatch(`${PLACE})`);
  expect((await call("read_traffic", { kind: "stderr" })).untrusted.entries).toMatchObject([
    { text: "Starting" },
    { text: expect.stringMatching(/^TypeError.*\n +at .*\n +at /), exception: expect.stringContaining(PLACE) },
  ]);
  expect((await call("read_traffic", { filter: "quinn" })).untrusted.entries.map(({ kind }) => kind)).toEqual([
    "client",
    "server",
  ]);

  const whole = await raw("run_spec", { specPath: "suite.yaml" });
  const run = whole.structuredContent;
  expect(whole.content.at(-1).text.length).toBeLessThanOrEqual(8000);
  expect([run.success, run.failed, run.failures[0].testId, run.tests.length + run.omitted]).toEqual([
    false,
    61,
    "says",
    61,
  ]);
  const { summary, causes } = await call("explain_failure", { runResult: run });
  expect([summary, causes[0].examples[0].exception, causes[0].examples[1].exception]).toEqual([
    "61 assertion failures",
    undefined,
    { type: "TypeError", message: expect.stringContaining("null"), place: expect.stringContaining(PLACE) },
  ]);
  const updated = await call("run_spec", { specPath: "suite.yaml", ids: ["says"], updateSnapshots: true });
  expect(updated).toMatchObject({ success: true, passed: 1, snapshotsUpdated: 1 });
});
