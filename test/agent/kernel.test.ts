import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { workbench } from "../support/cli.js";
import { needPosix, symlink } from "../support/platform.js";
import { scratch } from "../support/scratch.js";
import { agent, HANDSHAKE, NODE, STATELESS, SURFACES } from "./support.js";

const ALWAYS = ["context", "artifact.begin", "artifact.list", "artifact.get"];
const ALL = [...ALWAYS, "artifact.update", "artifact.guidance", "artifact.validate"];
const BOTH_LISTS = ["resources/list", "tools/list"];
const fileOf = (id: string, more = "") =>
  `---\nid: ${id}\ntype: assumption\ntitle: A: B\nupdated: 2026-01-01T00:00:00Z\n${more}---\n\n## Statement\n\nOld.\n\n## Evidence\n`;

test.for([HANDSHAKE, STATELESS])(
  "the official client begins, selects, updates and validates in %s",
  async (revision) => {
    const { client, call, refused, toolNames, project, seen } = await agent("kernel", { revision });
    const hides = revision === HANDSHAKE;
    const read = async (uri: string) => (await client.readResource({ uri })).contents[0].text;
    expect(client.getServerVersion().name).toBe("workbench");
    expect(await toolNames()).toEqual(hides ? ALWAYS : ALL);
    expect(await call("artifact.list")).toEqual({ artifacts: [], problems: [] });
    expect(existsSync(project.path("docs"))).toBe(false);
    expect((await refused("artifact.validate")).code).toBe("workbench.artifact.selection_missing");
    expect((await call("artifact.guidance", { type: "risk" })).next).toHaveLength(5);

    const begun = await call("artifact.begin", { type: " Decision Record ", title: " ", focus: "pick a queue" });
    const { id, created, path } = begun.artifact;
    expect(Object.keys(begun)).toEqual(["artifact"]);
    expect(path).toBe(`docs/artifacts/${id}.md`);
    expect(created).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/);
    expect(project.read(path)).toBe(
      `---\nid: "${id}"\ntype: "decision_record"\ntitle: "Decision Record Draft"\nstatus: "draft"\ncreated: "${created}"\nupdated: "${created}"\n---\n\n` +
        "# Decision Record Draft\n\nFocus: pick a queue\n\n## Decision\n\n## Rationale\n\n## Alternatives\n\n## Follow-up\n\n## Source References\n\n## Open Questions\n",
    );
    if (!hides) expect((await call("artifact.validate", { artifact_id: id })).issues).toHaveLength(4);

    const context = await call("context", { artifact_id: id });
    expect(context.sync).toEqual(
      hides
        ? { generation: 1, status: "synced", required: BOTH_LISTS, observed: BOTH_LISTS, timed_out: false }
        : { generation: 0, status: "unchanged", required: [], observed: [], timed_out: false },
    );
    expect(seen.announced).toHaveLength(hides ? 2 : 0);
    expect(await toolNames()).toEqual(ALL);
    expect(context.capability_index.tools.map(({ name }) => name)).toEqual(ALL.toSorted());
    expect(context.context_document).toBe(await read("workbench:///context"));
    expect(context.context_document).toContain(`- version: 1\n- focus: none\n- artifact_id: ${id}\n`);
    expect((await client.listResources()).resources.map(({ name }) => name)).toEqual([
      "context",
      ...(hides ? ["selected_artifact"] : []),
    ]);

    await call("artifact.update", {
      title: "Queue",
      set_sections: { decision: " SQLite. ", Rationale: "TBD", source_refs: "a" },
    });
    expect((await call("artifact.guidance")).next.map((line) => line.split(":")[0])).toEqual([
      "Fill `rationale`",
      "Fill `alternatives`",
      "Fill `follow_up`",
    ]);
    expect((await call("artifact.validate")).issues[0]).toBe("missing required section body: rationale");
    const updated = await call("artifact.update", {
      set_sections: { rationale: "r", alternatives: "a", "follow-up": "f", extra: "x" },
      clear_section: ["extra"],
    });
    expect(updated.sections).toEqual({
      decision: "SQLite.",
      rationale: "r",
      alternatives: "a",
      follow_up: "f",
      source_refs: "a",
      open_questions: "",
      extra: "",
    });
    expect(updated.markdown).toContain("# Queue\n\nFocus: pick a queue\n");
    expect(await call("artifact.validate")).toEqual({ artifact_id: id, valid: true, issues: [] });
    expect(await read(`workbench:///artifacts/${id}`)).toBe(project.read(path));

    const second = await call("artifact.begin", { type: "rfc", title: "Next", focus: "later", select: true });
    expect(second.context).toMatchObject({ focus: "later", sync: { required: hides ? ["resources/list"] : [] } });
    await call("context", { artifact_id: null });
    expect(await toolNames()).toEqual(hides ? ALWAYS : ALL);
  },
);

test("a patch keeps, clears and sets, or is refused whole", async () => {
  const { call, refused } = await agent("kernel");
  const state = async (patch = {}) => {
    const { focus, context_document } = await call("context", patch);
    return [focus, Number(/version: (\d+)/.exec(context_document)[1])];
  };
  expect(await state({ focus: " a " })).toEqual(["a", 1]);
  expect(await state({ focus: "a", artifact_id: " " })).toEqual(["a", 1]);
  expect((await refused("context", { focus: "b", artifact_id: "absent" })).code).toBe("workbench.artifact.not_found");
  for (const patch of [{ focus: "b", server: "x" }, { focus: 1 }]) {
    expect((await refused("context", patch)).code).toBe("workbench.context.patch.invalid");
  }
  expect(await state()).toEqual(["a", 1]);
  expect(await state({ focus: "" })).toEqual([undefined, 2]);
  expect(await state({ focus: null })).toEqual([undefined, 2]);
  for (const type of "rfc adr prd requirement spec research_note risk assumption constraint test_strategy implementation_plan runbook charter problem_statement opportunity decision_record".split(
    " ",
  )) {
    const { artifact } = await call("artifact.begin", { type, title: "t" });
    const { contract } = await call("artifact.guidance", { type });
    const { sections } = await call("artifact.get", { artifact_id: artifact.id });
    expect(Object.keys(sections)).toEqual(
      [...contract.required_sections, ...contract.optional_sections].map(({ key }) => key),
    );
  }
  expect(await refused("artifact.begin", { type: "constructor", title: "" })).toMatchObject({
    code: "workbench.artifact.type_unknown",
  });
});

test.for(["50ms", "0"])(
  "with a timeout of %s, a client that never lists again gets the fallback index",
  async (timeout) => {
    const project = scratch({ "plans/a.md": fileOf("a") });
    const env = { WORKBENCH_CONTEXT_SYNC_TIMEOUT: timeout, WORKBENCH_ARTIFACT_DIR: "plans" };
    const { call } = await agent("kernel", { project, env, relists: false });
    expect((await call("context", { artifact_id: "a" })).sync.timed_out).toBe(true);
    expect((await call("artifact.validate")).issues).toEqual([
      "missing frontmatter key: status",
      "missing frontmatter key: created",
      "missing required section body: evidence",
      "missing required section body: validation_plan",
    ]);
    const { sync, capability_index, fallback_capability_index } = await call("context", { artifact_id: null });
    expect(sync).toEqual({
      generation: 2,
      status: "timeout_fallback",
      required: BOTH_LISTS,
      observed: [],
      timed_out: true,
    });
    expect(capability_index.tools).toHaveLength(4);
    expect(fallback_capability_index.tools.filter(({ active }) => !active).map(({ id }) => id)).toEqual([
      "tool.artifact.guidance",
      "tool.artifact.update",
      "tool.artifact.validate",
    ]);
  },
);

test("a result is held until every changed list is fetched, whatever changes meanwhile", async () => {
  const project = scratch({ "docs/artifacts/a.md": fileOf("a"), "docs/artifacts/b.md": fileOf("b") });
  const { call, client, seen } = await agent("kernel", {
    project,
    env: { WORKBENCH_CONTEXT_SYNC_TIMEOUT: "1h" },
    relists: false,
  });
  const ended = [];
  const select = (id: string) => call("context", { artifact_id: id }).finally(() => ended.push(id));
  const [first, second] = [select("a"), select("b")];
  await vi.waitUntil(() => seen.announced.length === 3, 20_000);
  await client.listResources();
  expect((await second).sync).toMatchObject({ generation: 2, status: "synced", observed: ["resources/list"] });
  await client.ping();
  expect(ended).toEqual(["b"]);
  await client.listTools();
  expect((await first).sync).toMatchObject({ generation: 1, status: "synced", observed: BOTH_LISTS });
});

test("an editor's changes survive, no id leaves the folder, and broken files are reported", async (context) => {
  const project = scratch({
    "outside.md": fileOf("outside"),
    "plans/a.md": fileOf("a"),
    "plans/renamed.md": fileOf("other").replace("2026", "2027"),
    "plans/bare.md": "# No front matter\n",
    "plans/latin.md": Buffer.from(fileOf("latin", "owner: Zoë\n"), "latin1"),
  });
  symlink(context, project.path("outside.md"), project.path("plans/link.md"));
  const { call, refused, client } = await agent("kernel", { project, env: { WORKBENCH_ARTIFACT_DIR: "plans" } });
  const { artifacts, problems } = await call("artifact.list");
  expect(artifacts.map(({ id, title, status }) => [id, title, status])).toEqual([
    ["renamed", "A: B", "draft"],
    ["a", "A: B", "draft"],
  ]);
  expect(problems.map(({ file, issue }) => `${file} ${issue}`)).toEqual(
    [
      /^bare.md .*no front matter/,
      /^latin.md .*not valid UTF-8/,
      /^link.md .*out of the artifact folder/,
      /^renamed.md .*"other"/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );

  await call("context", { artifact_id: "a" });
  project.write("plans/a.md", fileOf("a").replace("Old.", "Typed in an editor."));
  const conflict = await refused("artifact.update", { set_sections: { statement: "Mine.", evidence: "e" } });
  expect(conflict).toEqual({
    code: "workbench.artifact.conflict",
    text: expect.stringContaining('the section "statement"'),
  });
  expect(project.read("plans/a.md")).toBe(fileOf("a").replace("Old.", "Typed in an editor."));
  const keys = ["k1", "k2", "k3", "k4", "k5"];
  await Promise.all(keys.map((key) => call("artifact.update", { set_sections: { [key]: key } })));
  expect((await call("artifact.get", { artifact_id: "a" })).sections).toEqual({
    statement: "Typed in an editor.",
    evidence: "",
    ...Object.fromEntries(keys.map((key) => [key, key])),
  });
  expect((await call("artifact.update", { set_sections: { statement: "Mine." } })).sections.statement).toBe("Mine.");

  for (const [artifact_id, fault] of [
    ["../outside", "id_invalid"],
    [project.path("outside"), "id_invalid"],
    ["..\\outside", "id_invalid"],
    ["link", "invalid"],
  ]) {
    const { code, text } = await refused("artifact.update", { artifact_id, status: "taken" });
    expect([code, text.includes(project.dir)]).toEqual([`workbench.artifact.${fault}`, false]);
  }
  await expect(client.readResource({ uri: "workbench:///artifacts/..%2Foutside" })).rejects.toMatchObject({
    code: -32602,
  });
  await expect(client.readResource({ uri: "workbench:///artifacts/absent" })).rejects.toThrow(/not found/i);
  expect(project.read("outside.md")).toBe(fileOf("outside"));
  expect(readdirSync(project.path("plans")).filter((name) => name.startsWith("."))).toEqual([]);
});

test("it exits with 0 on a close or a signal, and with 1 on a folder that cannot be one", async (context) => {
  const program = [NODE, ...SURFACES.kernel];
  const params = { protocolVersion: HANDSHAKE, capabilities: {}, clientInfo: { name: "t", version: "1" } };
  const lines = [
    { method: "initialize", params },
    { method: "resources/read", params: { uri: "workbench:///artifacts/absent" } },
  ];
  const input = lines.map((line, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...line })}\n`).join("");
  const env = { WORKBENCH_LOG_LEVEL: "WARNING", WORKBENCH_CONTEXT_SYNC_TIMEOUT: "soon" };
  const closed = await workbench([], { program, input, env });
  expect([closed.code, JSON.parse(closed.stdout.split("\n")[1]).error.code]).toEqual([0, -32002]);
  expect(closed.stderr).toMatch(/^warn: WORKBENCH_CONTEXT_SYNC_TIMEOUT=soon is not a time.*\n$/);
  const broken = await workbench([], { program, cwd: scratch({ docs: "" }).dir });
  expect([broken.code, broken.stderr]).toEqual([1, expect.stringContaining("workbench.artifact.dir_invalid")]);

  needPosix(context, "signals");
  const child = spawn(NODE, SURFACES.kernel, { cwd: scratch().dir });
  await once(child.stderr, "data");
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([0, null]);
});
