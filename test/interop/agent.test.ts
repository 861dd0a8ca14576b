import { existsSync, readdirSync, watch } from "node:fs";
import { expect, test, vi } from "vitest";
import { agent, HANDSHAKE, isRunning, NODE, STATELESS, SURFACES } from "../agent/support.js";
import { workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { kitServer, referenceServer } from "../support/servers.js";

const NAMES = Object.keys(SURFACES);
const FILE = "docs/artifacts/a.md";
const ARTIFACT = "---\nid: a\ntype: risk\n---\n\n## Impact\n\n## Owner\n\nLast.\n";
// Confined in an empty folder, no generated command or URL can be used.
const CONFINED = { WORKBENCH_CONFINE: "1", WORKBENCH_CONTEXT_SYNC_TIMEOUT: "0" };
const faults = ({ findings }) =>
  findings.filter(({ level }) => level !== "note").map(({ level, rule }) => `${level} ${rule}`);
// A tool that needs a real server or id refuses every generated call, of which the fuzzer warns.
const unexpected = (report) => faults(report).filter((fault) => fault !== "warning fuzz/never-succeeded");

test.for(NAMES)("%s passes our conformance check", async (name) => {
  const { code, json } = await workbench(
    ["conformance", "--allow-tools", "*", "--json", "--", NODE, ...SURFACES[name]],
    { env: CONFINED },
  );
  expect([code, faults(json), json.suites.length]).toEqual([0, [], 5]);
});

test.for(NAMES.flatMap((name) => [HANDSHAKE, STATELESS].map((revision) => [name, revision])))(
  "%s passes our fuzzer in %s",
  async ([name, revision]) => {
    const { dir } = scratch({ [FILE]: ARTIFACT });
    const flags = ["--allow-tools", "*", "--seed", "1", "--timeout", "5000", "--protocol-version", revision, "--json"];
    const selecting = name !== "testing" && revision === STATELESS ? ["--arg", "artifact.update:artifact_id=a"] : [];
    const { code, json } = await workbench(["fuzz", ...flags, ...selecting, "--", NODE, ...SURFACES[name]], {
      cwd: dir,
      env: CONFINED,
    });
    // Those tools are skipped. All of the testing surface's need a server, which leaves nothing checked.
    const refusing = json.findings.filter(({ rule }) => rule === "fuzz/never-succeeded").length;
    expect([code, unexpected(json), json.passed]).toEqual([name === "testing" ? 1 : 0, [], json.total - refusing]);
    expect(readdirSync(dir)).toEqual(["docs"]);
  },
);

test("the tools of a server under test pass our fuzzer with one to work on", async () => {
  const [command, ...args] = kitServer(`serve({ tools: { echo: (args) => text(JSON.stringify(args)) } });`);
  const { dir } = scratch({ "workbench.config.yaml": JSON.stringify({ servers: { local: { command, args } } }) });
  const flags = [
    "--allow-tools",
    "context,*_server,read_traffic",
    "--arg",
    "server=local",
    "--seed",
    "1",
    "--calls",
    "25",
  ];
  const { code, json } = await workbench(
    ["fuzz", ...flags, "--timeout", "60000", "--json", "--", NODE, ...SURFACES.serve],
    { cwd: dir, env: CONFINED },
  );
  expect([code, unexpected(json), json.passed]).toEqual([0, [], 8]);
});

test("a kill during a write leaves the old file or the new one, and the next writer clears up", async () => {
  const project = scratch({ [FILE]: ARTIFACT });
  const folder = project.path("docs/artifacts");
  const leftovers = () => readdirSync(folder).filter((name) => name !== "a.md");
  let killedMidWrite = 0;
  for (let round = 0; round < 40 && killedMidWrite < 3; round++) {
    const { raw, call, transport } = await agent("kernel", { project });
    await call("context", { artifact_id: "a" });
    const { pid } = transport;
    const [old, body] = [project.read(FILE), `${round} `.repeat(2_000_000).trim()];
    const watcher = watch(
      folder,
      (_, name) => name?.endsWith(`.${pid}.tmp`) && isRunning(pid) && process.kill(pid, "SIGKILL"),
    );
    await raw("artifact.update", { set_sections: { impact: body } }).catch(() => {});
    await vi.waitUntil(() => !isRunning(pid), 30_000);
    watcher.close();
    const now = project.read(FILE);
    expect(now === old || now.endsWith(`## Impact\n\n${body}\n\n## Owner\n\nLast.\n`)).toBe(true);
    if (leftovers().some((name) => name.endsWith(`.${pid}.tmp`))) killedMidWrite++;
  }
  expect(killedMidWrite).toBeGreaterThan(0);
  const { call } = await agent("kernel", { project, revision: STATELESS });
  await call("artifact.update", { artifact_id: "a", clear_section: ["impact"] });
  expect(leftovers()).toEqual([]);
});

test("updates from several processes at once lose nothing", async () => {
  const project = scratch({ [FILE]: ARTIFACT });
  const writers = await Promise.all([0, 1, 2].map(() => agent("kernel", { project, revision: STATELESS })));
  const keys = Array.from({ length: 150 }, (_, index) => `k${index}`);
  await Promise.all(
    keys.map((key, index) =>
      writers[index % 3].call("artifact.update", { artifact_id: "a", set_sections: { [key]: key } }),
    ),
  );
  const { sections } = await writers[0].call("artifact.get", { artifact_id: "a" });
  expect(sections).toEqual({ impact: "", owner: "Last.", ...Object.fromEntries(keys.map((key) => [key, key])) });
});

test("an agent checks a reference server, which it finds unchanged", async () => {
  const [command, ...args] = referenceServer("memory");
  const project = scratch();
  const { call } = await agent("serve", { project });
  await call("context", { server: { command, args, env: { MEMORY_FILE_PATH: project.path("memory.jsonl") } } });
  const entities = [{ name: "plum", entityType: "tree", observations: [] }];
  expect((await call("call_server", { tool: "create_entities", arguments: { entities } })).outcome).toBe("success");
  expect(existsSync(project.path("memory.jsonl"))).toBe(true);
  expect(await call("diff_server")).toMatchObject({ verdict: "passed", untrusted: { items: [] } });
  expect((await call("run_spec", { specText: (await call("generate_spec")).yaml })).success).toBe(true);
  const progress = [];
  const { checks } = await call("check_conformance", {}, { onprogress: (each) => progress.push(each.progress) });
  expect(checks.passed).toBeGreaterThan(20);
  expect(progress.slice(0, 2)).toEqual([1, 2]);
});
