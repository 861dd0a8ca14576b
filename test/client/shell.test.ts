import { expect, test } from "vitest";
import { workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { kitSource } from "../support/servers.js";

const NODE = process.execPath;
const NOTES = kitSource(`
const notes = new Map();
let issued;
const json = (value) => text(JSON.stringify(value));
const typed = (properties, run) => ({ inputSchema: { type: "object", properties }, run });
serve({
  capabilities: { tools: {}, resources: {} },
  tools: {
    add: (note) => { const id = crypto.randomUUID(); notes.set(id, note); return json({ id, place: notes.size }); },
    at: typed({ place: { type: "string" } }, ({ place }) => json([...notes.values()][place - 1])),
    count: (_, { params }) => text(notes.size + " for " + params._meta["com.example/tenant"]),
    remove: async ({ id }) => {
      const requestedSchema = { type: "object", properties: { days: { type: "integer" } } };
      const { result } = await ask("elicitation/create", { message: "Keep for how long?", requestedSchema });
      return json({ ...result, removed: result.action === "accept" && notes.delete(id) });
    },
    login: ({ password }) => json({ token: password === "swordfish" && (issued = crypto.randomUUID()) }),
    whoami: ({ proof }) => text(proof === issued ? "owner" : "nobody"),
    buggy: () => ({ ...text("Cannot read properties of undefined (reading 'id')"), isError: true }),
    crash: () => process.exit(3),
  },
  handlers: {
    "resources/list": () => ({ resources: [] }),
    "resources/read": ({ uri }) => ({ contents: [{ uri, text: notes.get(uri.slice(7)).title }] }),
  },
});`);

test("a piped session keeps its state, and is saved as a suite that chains what it reused", async () => {
  const { dir: cwd, read } = scratch({ "server.mjs": NOTES });
  const input = `\ufeff# Written on Windows
    call add title=before
    restart # it's a comment
    call add title="it's C:\\new" tags:=["a b", 1] price='$last' cost=$5 said:="a \\"b c\\""
    set note=$last
    call at place=$note.place
    read note://$note.id
    answer days=7
    call count
    call remove {"id": $note.id}
    answer days=7
    call remove id=$note.id
    call count
    call login password=swordfish
    call whoami proof=$last.token
    call buggy
    save ~/notes.yaml
    exit # here
    call crash`.replaceAll("\n", "\r\n");
  const flags = ["--json", "--meta", "com.example/tenant=acme", "--", NODE, "server.mjs"];
  const { code, stdout, stderr } = await workbench(["shell", ...flags], {
    cwd,
    input: Buffer.from(input, "utf16le"),
    env: { HOME: cwd, USERPROFILE: cwd },
  });
  const lines = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect([code, ...lines.slice(2, -1).map((result) => (result.content ?? result.contents)[0].text)]).toEqual([
    1,
    JSON.stringify({ title: "it's C:\\new", tags: ["a b", 1], price: "$last", cost: "$5", said: 'a "b c"' }),
    "it's C:\\new",
    "1 for acme",
    '{"action":"cancel","removed":false}',
    '{"action":"accept","content":{"days":7},"removed":true}',
    "0 for acme",
    '{"token":"[REDACTED]"}',
    "owner",
    expect.stringContaining("Cannot read"),
  ]);
  expect(stderr).toMatch(/did not ask for 1 answer.*Keep for how long\?.*question was cancelled/s);
  expect(lines.at(-1)).toMatchObject({
    tests: 10,
    skipped: 0,
    notes: expect.arrayContaining([
      expect.stringContaining("1 request from before"),
      expect.stringContaining("Set MCP_ARG_PASSWORD"),
      expect.stringContaining("tool-buggy fails until the server is fixed"),
    ]),
  });
  expect(read("notes.yaml").match(/\S*\$\{\{.*/g)).toEqual([
    "${{ tool_add.content[0].text.place | text }}",
    "note://${{ tool_add.content[0].text.id }}",
    "${{ tool_add.content[0].text.id }}",
    "${{ tool_add.content[0].text.id }}",
    "${{ env.MCP_ARG_PASSWORD }}",
    "${{ tool_login.content[0].text.token }}",
  ]);
  const run = await workbench(["run", "notes.yaml", "--json"], { cwd, env: { MCP_ARG_PASSWORD: "swordfish" } });
  expect([run.json.passed, run.json.failed, run.json.tests.at(-1).status]).toEqual([9, 1, "failed"]);
});

test("a piped session goes on after a failure, uses nothing stale, and fails", async () => {
  const suite = "apiVersion: mcp-workbench.dev/v0alpha1";
  const { dir: cwd, read } = scratch({ "server.mjs": NOTES, "mine.yaml": suite, "notes.md": "mine" });
  const input = `call add
    set id=$last.id
    call ad
    set id=$last.id
    call remove id=$id
    call add title=it's
    call add title="say \\"hi\\""
    call add title=$nothing
    answer accept
    cal remove
    call remove id=other
    save mine.yaml
    save notes.md --overwrite
    call crash
    call count`;
  const shell = (input) => workbench(["shell", "--", NODE, "server.mjs"], { cwd, input });
  const { code, stdout, stderr } = await shell(input);
  expect([code, read("mine.yaml"), read("notes.md")]).toEqual([1, suite, "mine"]);
  expect(stdout).toMatch(/"cancel".*0 for undefined\n$/s);
  expect(stderr).toMatch(
    /"add"\?.*no last result.*set it failed.*quote is not closed.*does not escape.*no variable \$nothing.*"call"\?.*already exists.*not a suite.*code 3.*had ended.*lines: 3, 4, 5, 6, 7, 8, 10, 12, 13, 14\./s,
  );
  const latin = await shell(Buffer.from("call add title=café\n", "latin1"));
  expect(latin).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("not valid UTF-8") });
});

test("--meta, --capability and a quoted --args reach the server", async () => {
  const server = kitSource(`const seen = [];
    serve({ tools: { echo: () => text(JSON.stringify({ argv: process.argv.slice(2), seen })) }, onMessage: ({ id, params }) => id !== undefined && seen.push(params) });`);
  const { dir: cwd } = scratch({ "my server.mjs": server });
  const flags = [
    ...["--command", NODE, "--args", `"my server.mjs" C:\\dir\\ '{"a": 1}' "C:\\Program Files\\"`, "--plain-host"],
    ...["--meta", "com.example/a.b=007", "--meta", "n:=1", "--protocol-version", "legacy"],
    ...["--capability", "sampling", "--capability", 'com.example/x={"on":true}'],
  ];
  const { argv, seen } = (await workbench(["call", "echo", ...flags], { cwd })).json;
  expect(argv).toEqual(["C:\\dir\\", '{"a": 1}', "C:\\Program Files\\"]);
  expect(seen[0].capabilities).toEqual({ sampling: {}, extensions: { "com.example/x": { on: true } } });
  expect(seen).toMatchObject(Array(3).fill({ _meta: { "com.example/a.b": "007", n: 1 } }));
});
