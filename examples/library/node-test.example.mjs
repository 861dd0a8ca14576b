// node --test examples/library/node-test.example.mjs
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { connect, isSuccess, RpcError, renderReport, runSuite } from "mcpwb";

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const target = { command: process.execPath, args: [pathOf("../../dist/mcp-workbench-demo.js")] };

test("a note can be read back", async (t) => {
  const server = await connect(target);
  t.after(() => server.close());

  const created = await server.callTool("create_note", { title: "Harvest", content: "Plums on Friday" });
  const { contents } = await server.readResource(created.structuredContent.uri);
  assert.match(contents[0].text, /Plums on Friday/);
  await assert.rejects(server.readResource("note://nowhere"), RpcError);
});

test("the suite passes", async () => {
  const report = await runSuite(pathOf("../demo.yaml"), { target });
  assert.ok(isSuccess(report), await renderReport(report));
});
