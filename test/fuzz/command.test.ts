import { expect, test, vi } from "vitest";
import { fuzz as fuzzInProcess } from "../../src/faces/library/index.js";
import { startWorkbench, workbench } from "../support/cli.js";
import { DEMO } from "../support/demo.js";
import { needPosix } from "../support/platform.js";
import { scratch } from "../support/scratch.js";
import { kitServer } from "../support/servers.js";
import { FOR_PASTING, fuzz, paste, reproduction } from "./support.js";

/** A server whose tool `t` has one number `n` and does `body` with it. */
function numberTool(body: string, before = "") {
  return kitServer(`${before}
    const inputSchema = { type: "object", properties: { n: { type: "integer", minimum: 0 } }, required: ["n"] };
    const run = async ({ n }, message) => { if (!Number.isInteger(n) || n < 0) throw rpcError(-32602, "No."); ${body} };
    serve({ tools: { t: { inputSchema, run } } });`);
}

/** A server that writes down every call. */
function recording() {
  const folder = scratch({ calls: "" });
  const server = kitServer(`
    const inputSchema = { type: "object", properties: { id: { type: "string" }, note: { type: "integer" } }, required: ["id"] };
    const run = ({ id, note = 0 }) => ({ ...text("answer"), isError: id !== "real" || !Number.isInteger(note) });
    const safe = { inputSchema, run, annotations: { readOnlyHint: true } };
    serve({
      tools: { get: safe, get_more: safe, "*": safe, wipe: { inputSchema, run } },
      onMessage: ({ method, params }) => method === "tools/call" &&
        fs.appendFileSync(${JSON.stringify(folder.path("calls"))}, JSON.stringify([params.name, params.arguments]) + "\\n"),
    });`);
  const take = () => {
    const lines = folder.read("calls").split("\n").filter(Boolean);
    folder.write("calls", "");
    return lines.map((line) => JSON.parse(line));
  };
  return { server, take };
}

const rules = (run) => run.json.findings.map(({ rule }) => rule);
const ofTools = (run) => run.json.findings.filter(({ tool, rule }) => tool && rule !== "tools/name-format");

test("calls nothing but what is allowed", async () => {
  const { server, take } = recording();
  const bare = await fuzz([], server);
  expect(bare.code).toBe(1);
  expect(JSON.parse(bare.stderr).error.help).toContain("read-only: --allow-tools get,get_more\n");
  const idle = await fuzz(["--allow-tools", "get,wipf", "--detailed-exit-codes"], server);
  expect([idle.code, JSON.parse(idle.stderr).error.message]).toEqual([2, "--allow-tools wipf matches no tool."]);
  expect(take()).toEqual([]);
  await fuzz(["--allow-tools", "get"], server);
  expect(new Set(take().map(([name]) => name))).toEqual(new Set(["get"]));
});

test("does not offer as read-only a name that is also listed without that claim", async () => {
  const server = kitServer(`
    const annotations = { readOnlyHint: true };
    const safe = { annotations, run: () => text("ok") };
    serve({ tools: { get: safe, wipe: safe, again: { name: "wipe", run: safe.run } } });`);
  expect(JSON.parse((await fuzz([], server)).stderr).error.help).toContain("read-only: --allow-tools get\n");
});

test("the seed that is shown makes the same calls again, within the call budget", async () => {
  const { server, take } = recording();
  const flags = ["--allow-tools", "get", "--calls", "200"];
  const first = await workbench(["fuzz", ...flags, "--lang", "ko", "--", ...server]);
  const calls = take();
  expect(calls).toHaveLength(200);
  const [, seed] = /옵션을 추가하세요: --seed (\d+)/.exec(first.stderr);
  expect(first.stdout).toContain(`fuzz --seed ${seed}`);
  expect((await fuzz([...flags, "--seed", seed], server)).json.seed).toBe(seed);
  expect(take()).toEqual(calls);
  await fuzz([...flags, "--seed", "other"], server);
  expect(take()).not.toEqual(calls);
});

test("warns of a tool that never succeeds, until it is given a real value", async () => {
  const { server, take } = recording();
  const flags = ["--allow-tools", "get*"];
  expect(ofTools(await fuzz(flags, server)).map(({ rule }) => rule)).toEqual(Array(2).fill("fuzz/never-succeeded"));
  take();
  const { dir } = scratch({ "workbench.config.yaml": "toolArguments:\n  get: { id: real }\n" });
  expect(ofTools(await fuzz([...flags, "--arg", "get_more:id=real"], server, { cwd: dir }))).toEqual([]);
  expect(new Set(take().map(([, { id }]) => id))).toEqual(new Set(["real"]));
  expect((await fuzz([...flags, "--arg", "idd=real"], server)).stderr).toContain("No allowed tool has the parameter");
  expect((await fuzz([...flags, "--arg", "id:=1"], server)).stderr).toContain("does not fit the inputSchema");
  expect(take()).toEqual([]);
});

test("says when a budget cut the run short", async () => {
  const server = numberTool(`await sleep(5); return text("ok");`);
  for (const budget of ["--calls", "--time-budget"]) {
    expect(rules(await fuzz(["--allow-tools", "t", budget, "2"], server))).toEqual(["fuzz/cut-short"]);
  }
});

test("a tool that takes as long as it is told to does not hang", async () => {
  const server = numberTool(`await sleep(Math.min(n, 1e6)); return text("ok");`);
  const run = await fuzz(["--allow-tools", "t", "--timeout", "200", "--max-time", "8000", "--calls", "8"], server);
  expect(rules(run)).toContain("fuzz/slow");
  expect(run.code).toBe(0);
});

test("a single pause, as on a busy machine, is no hang", async () => {
  const marker = JSON.stringify(scratch().path("paused"));
  const pause = `if (n === 0 && !fs.existsSync(${marker})) { fs.writeFileSync(${marker}, ""); await sleep(3000); }`;
  const run = await fuzz(["--allow-tools", "t"], numberTool(`${pause} return text("ok");`));
  expect(run.json).toMatchObject({ passed: 1, findings: [] });
});

test("a tool that never answers is neither a pass nor a proven hang", async () => {
  const flags = ["--allow-tools", "t", "--timeout", "100", "--max-time", "200", "--calls", "1"];
  const run = await fuzz(flags, numberTool("return SILENCE;"));
  expect(run.json.tests[0]).toMatchObject({ status: "error", problem: { code: "timeout" } });
  expect(rules(run)).not.toContain("fuzz/hang");
});

test("a flaky failure is called so, keeps its arguments, and fails its saved test", async () => {
  const folder = scratch({ count: "" });
  const counter = JSON.stringify(folder.path("count"));
  const server = numberTool(`
    if (n >= 1000) fs.appendFileSync(${counter}, "x");
    if (n >= 1000 && fs.statSync(${counter}).size % 3 === 1) throw rpcError(-32603, "Lost a race");
    return text("ok");`);
  const { json } = await fuzz(["--allow-tools", "t", "--save", "s.yaml"], server, { cwd: folder.dir });
  expect(json.findings).toMatchObject([{ message: expect.stringContaining("It is flaky"), arguments: { n: 1000 } }]);
  expect((await workbench(["run", "s.yaml", "--json"], { cwd: folder.dir })).json.failed).toBeGreaterThan(0);
  const again = await fuzz(["--allow-tools", "t", "--save", "s.yaml"], server, { cwd: folder.dir });
  expect(again.stderr).toContain("s.yaml already exists");
});

test("a server that does not come back is reported with the call that ended it", async () => {
  const marker = JSON.stringify(scratch().path("dead"));
  const server = numberTool(
    `if (n === 0) { fs.writeFileSync(${marker}, ""); process.exit(2); } return text("ok");`,
    `if (fs.existsSync(${marker})) process.exit(9);`,
  );
  const { json } = await fuzz(["--allow-tools", "t"], server);
  expect(json.findings).toMatchObject([{ rule: "fuzz/crash", arguments: { n: 0 } }]);
  expect(json.tests[0].error).toContain("The server did not come back");
});

test("what validators commonly let through is only a note", async () => {
  const server = kitServer(`
    const inputSchema = { type: "object", properties: { n: { type: "integer" } }, additionalProperties: false };
    const run = ({ n = 0 }) => ({ ...text("ok"), isError: !Number.isInteger(n) && n !== true });
    serve({ tools: { t: { inputSchema, run } } });`);
  const run = await fuzz(["--allow-tools", "t", "--strict"], server);
  expect([run.code, rules(run)]).toEqual([0, ["fuzz/lenient"]]);
});

test("the printed call and the suite hold no secret, and work once the variables are set", async () => {
  const server = kitServer(`
    const string = { type: "string" };
    const inputSchema = { type: "object", properties: { token: string, password: string }, required: ["token", "password"] };
    serve({ tools: { t: { inputSchema, run({ token, password }) {
      if (token === "open-sesame-4Xq7" && process.env.API_KEY === "hunter-two" && password === "0") throw rpcError(-32603, "Broke with " + token);
      return { ...text("ok"), isError: typeof password !== "string" };
    } } } });`);
  const folder = scratch();
  const flags = [
    "--allow-tools",
    "t",
    "--arg",
    "token=open-sesame-4Xq7",
    "--env",
    "API_KEY=hunter-two",
    "--save",
    "s.yaml",
  ];
  const run = await fuzz(flags, server, { cwd: folder.dir, env: FOR_PASTING });
  expect(run.stdout + run.stderr + folder.read("s.yaml")).not.toMatch(/open-sesame-4Xq7|hunter-two/);
  const env = { MCP_ARG_TOKEN: "open-sesame-4Xq7", API_KEY: "hunter-two" };
  expect((await paste(reproduction(run.json.findings[0]), env)).stderr).toContain("Broke with");
  expect((await workbench(["run", "s.yaml"], { cwd: folder.dir, env })).stdout).toContain("Broke with");
});

test("awkward arguments survive the shell and the suite", async (context) => {
  const server = kitServer(`
    const tool = (schema, breaks) => ({
      inputSchema: { type: "object", properties: { v: schema } },
      run: ({ v }, { line }) => { if (breaks(v, line)) throw rpcError(-32603, "Broke"); return { ...text("no"), isError: true }; },
    });
    const odd = "\\0'%é!\\\\$" + "{{ env.HOME }}";
    serve({ tools: {
      huge: tool({ type: "integer" }, (_, line) => line.includes("9007199254740993")),
      odd: tool({ enum: ["plain", odd.repeat(200)] }, (v) => v === odd.repeat(200)),
      wide: tool({ type: "string", maxLength: 900 }, (v) => v === "😀".repeat(900)),
    } });`);
  const { dir } = scratch();
  const { json } = await fuzz(["--allow-tools", "*", "--save", "s.yaml"], server, { cwd: dir });
  const faults = json.findings.filter(({ level }) => level === "error");
  expect(faults.map(({ tool }) => tool)).toEqual(["huge", "odd", "wide"]);
  expect((await workbench(["run", "s.yaml", "--json"], { cwd: dir })).json.failed).toBe(3);
  // cmd.exe cannot repeat a text, so these would be too long for its line.
  needPosix(context, "sh");
  for (const fault of faults) expect((await paste(reproduction(fault))).stderr).toContain("Broke");
});

test("a breach in the handshake fails the run once, and is blamed on no call", async () => {
  const run = await fuzz(["--allow-tools", "t"], numberTool(`return text("ok");`, `console.log("Starting");`));
  expect(run.json.tests.map(({ testId, status }) => `${testId} ${status}`)).toEqual(["(connect) failed", "t passed"]);
  expect([run.code, rules(run), ofTools(run)]).toEqual([1, ["stdio/stdout-only-messages"], []]);
});

test("Ctrl-C gives a report that is no pass", async () => {
  const folder = scratch({ called: "" });
  const server = numberTool(`fs.writeFileSync(${JSON.stringify(folder.path("called"))}, "yes"); return SILENCE;`);
  const { child, done } = startWorkbench(["fuzz", "--json", "--allow-tools", "t", "--", ...server]);
  await vi.waitFor(() => expect(folder.read("called")).toBe("yes"), { timeout: 50_000 });
  child.kill("SIGINT");
  expect((await done).json).toMatchObject({ interrupted: true, passed: 0, skipped: 1, findings: [] });
});

test("the library reports progress", async () => {
  const events = [];
  const options = { allowTools: ["get_weather"], seed: 1, calls: 80, onEvent: (event) => events.push(event) };
  const report = await fuzzInProcess({ command: process.execPath, args: [DEMO] }, options);
  expect(report).toMatchObject({ passed: 1, total: 1, findings: [] });
  expect(events).toContainEqual({ type: "progress", testId: "get_weather", done: 0, total: 80 });
});
