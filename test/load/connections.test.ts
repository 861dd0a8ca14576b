import { expect, test } from "vitest";
import { workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { sharedStateServer } from "../support/shared-state-server.js";

const LOAD = ["--connections", "3", "--calls", "9", "--warmup", "0", "--protocol-version", "2025-11-25", "--json"];
const bench = async (url: string, ...words: string[]) => workbench(["bench", ...words, ...LOAD, "--url", url]);
const rules = ({ findings }) => findings.map(({ rule }) => rule);

test("each call has its own mark, on a connection of several", async () => {
  const { url, seen } = await sharedStateServer("sound");
  const { code, json } = await bench(url, "--tool", "echo", "text=<{{mark}}>");
  expect([code, seen.handshakes, new Set(seen.texts).size]).toEqual([0, 3, 9]);
  expect(json.load).toMatchObject({ connections: 3, concurrency: 3, calls: 9, errors: 0 });
  expect(rules(json)).not.toContain("load/unmarked");
});

test("another's result fails whatever share of errors is allowed, and without a mark a note says so", async () => {
  const { url } = await sharedStateServer("one-argument");
  const marked = await bench(url, "--tool", "echo", "text={{mark}}", "--max-errors", "99");
  expect([marked.code, marked.json.load.errorKinds]).toMatchObject([1, [{ kind: "crossed" }]]);
  expect(rules((await bench(url, "--tool", "echo", "text=same")).json)).toContain("load/unmarked");
});

test("a suite is set up on each connection", async () => {
  const { url, seen } = await sharedStateServer("sound");
  const act = (text: string) => ({ method: "tools/call", tool: "echo", args: { text } });
  const suite = {
    apiVersion: "mcp-workbench.dev/v0alpha1",
    server: { transport: "streamable-http", url },
    setup: [{ id: "prepare", act: act("setup") }],
    tests: [{ id: "echo", act: act("test"), assert: [{ kind: "status", equals: "success" }] }],
  };
  const file = scratch().write("suite.yaml", JSON.stringify(suite));
  const { code, json } = await workbench(["bench", "--suite", file, ...LOAD]);
  expect([code, json.load.calls, seen.texts.filter((text) => text === "setup").length]).toEqual([0, 9, 3]);
});
