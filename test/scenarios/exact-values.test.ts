import { expect, test } from "vitest";
import { kitSource } from "../support/servers.js";
import { project } from "./project.js";

test("a number of vars or cases stays as typed inside text, and is a number alone", async () => {
  const { cli } = project({
    "a.yaml": `apiVersion: mcp-workbench.dev/v0alpha1
server: { command: node, args: [server.mjs], env: { ZIP: "\${{ vars.zip }}" } }
vars: { zip: 01234, v: 1.10, phone: +4420, deep: { codes: [0x1F, .50, -007] }, other: 1, home: "\${{ suite.dir }}" }
tests:
  - id: a
    cases: [{ room: 007, same: "\${{ vars.zip }}" }]
    act:
      method: tools/call
      tool: echo
      args:
        text: "\${{ vars.zip }} \${{ vars.v }} \${{ vars.phone }} \${{ case.room }} \${{ case.same }} \${{ vars.other }}"
        deep: "\${{ vars.deep.codes[0] }} \${{ vars.deep.codes[1] }} \${{ vars.deep.codes[2] }}"
        alone: \${{ vars.zip }}
    assert: [{ kind: equals, path: $.structuredContent.alone, value: "\${{ vars.zip }}" }]
`,
    "server.mjs": kitSource(
      `serve({ tools: { echo: (args) => ({ ...text(""), structuredContent: { ...args, env: process.env.ZIP } }) } });`,
    ),
  });
  const { json, code } = await cli(["run", "a.yaml", "--json", "--var", "other=0042"]);
  expect([code, json.tests[0].rawResult.structuredContent]).toEqual([
    0,
    { text: "01234 1.10 +4420 007 01234 0042", deep: "0x1F .50 -007", alone: 1234, env: "01234" },
  ]);
});

test("read takes objects and empty lists for a template", async () => {
  const { cli } = project(
    {},
    `serve({ capabilities: { resources: {} }, handlers: {
      "resources/read": ({ uri }) => ({ contents: [{ uri, text: uri }] }) } });`,
  );
  const words = ["x://a{/parts*}{?filter*,tags}", "parts=b", "parts=c", 'filter:={"kind":"a b"}', "tags:=[]"];
  const { stdout } = await cli(["read", ...words, "--", "node", "server.mjs"]);
  expect(stdout).toMatch(/^x:\/\/a\/b\/c\?kind=a%20b$/m);
});

test("True and ~ stay as typed inside text, and keep their types alone", async () => {
  const { cli } = project({
    "a.yaml": `apiVersion: mcp-workbench.dev/v0alpha1
server: { command: node, args: [server.mjs] }
vars: { a: True, home: ~, deep: [NULL, FALSE], other: True }
tests:
  - id: a
    cases: [{ b: False }]
    act:
      method: tools/call
      tool: echo
      args:
        text: "\${{ vars.a }} \${{ vars.home }}/x \${{ vars.deep[0] }} \${{ vars.deep[1] }} \${{ case.b }} \${{ vars.other }}"
        alone: ["\${{ vars.a }}", "\${{ vars.home }}", "\${{ vars.deep }}"]
`,
  });
  const { json } = await cli(["run", "a.yaml", "--json", "--var", "other=false"]);
  expect(json.tests[0].rawResult.structuredContent).toEqual({
    text: "True ~/x NULL FALSE False false",
    alone: [true, null, [null, false]],
  });
});
