import { describe, expect, test, vi } from "vitest";
import { startWorkbench, workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { kitServer } from "../support/servers.js";
import { bench, ECHO, rules, statuses } from "./support.js";

const sum = (items, key) => items.reduce((total, item) => total + item[key], 0);

describe("a tool as the workload", () => {
  test("makes just the calls that were asked for, so many at once, with typed arguments", async () => {
    const { dir, read } = scratch();
    // It answers only when 20 calls are open, so fewer at once would hang.
    const server = `
      const open = [], seen = { calls: 0, most: 0 };
      process.on("exit", () => fs.writeFileSync("seen.json", JSON.stringify(seen)));
      const inputSchema = { type: "object", properties: { n: { type: "integer" } } };
      serve({ tools: { work: { inputSchema, run: (args) => new Promise((resolve) => {
        Object.assign(seen, { args, calls: seen.calls + 1, most: Math.max(seen.most, open.push(resolve)) });
        if (open.length === 20) setImmediate(() => open.splice(0).forEach((answer) => answer(text("ok"))));
      }) } } });`;
    const words = "--tool work n=7 --concurrency 20 --calls 200 --warmup 40 --json";
    const { code, json, stderr } = await bench(words, server, { cwd: dir });
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(JSON.parse(read("seen.json"))).toEqual({ calls: 240, most: 20, args: { n: 7 } });
    const { load } = json;
    expect(load).toMatchObject({ workload: "work", calls: 200, errors: 0, warmUp: { calls: 40 }, arguments: { n: 7 } });
    expect([sum(load.histogram, "calls"), sum(load.timeline, "calls")]).toEqual([200, 200]);
    const times = [load.minMs, load.p50Ms, load.p90Ms, load.p99Ms, load.maxMs];
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect((load.throughput * load.durationMs) / 1000).toBeCloseTo(200, 0);
  });

  test("counts errors by kind, explains the first of each, and masks secrets", async () => {
    const server = `
      let calls = 0;
      serve({ tools: { flaky({ token }) {
        if (++calls % 10 === 0) throw rpcError(-32603, "boom");
        if (calls % 10 > 2) return text("ok");
        console.error("pool exhausted");
        return { ...text("refused " + token), isError: true };
      } } });`;
    const words = "--tool flaky token=hunter2hunter2 --calls 100 --warmup 0";
    const { path, read } = scratch();
    const files = `--reporter json=${path("r.json")} --html ${path("r.html")} --reporter markdown=${path("r.md")}`;
    const { code, stdout } = await bench(`${words} ${files} --junit ${path("r.xml")}`, server);
    expect(code).toBe(1);
    expect(JSON.parse(read("r.json")).load.errorKinds).toEqual([
      { kind: "tool-error", count: 20 },
      { kind: "rpc-error -32603", count: 10 },
    ]);
    expect(stdout).toMatch(/errors +30 \(30%\) {2}tool-error × 20, rpc-error -32603 × 10/);
    expect(stdout).toMatch(/≤ [\d.]+ m?s +\d+ █/);
    for (const text of [stdout, read("r.json"), read("r.html"), read("r.md"), read("r.xml")]) {
      expect(text).toContain(
        "10 of 100 calls (10%) failed. The first: tools/call was answered with error -32603: boom",
      );
      expect(text).toContain("pool exhausted");
      expect(text).not.toContain("hunter2");
    }
    expect(read("r.md")).toContain("| throughput | p50 | p90 | p99 | max | start-up | errors |");
    expect((await bench(`${words} --max-errors 30`, server)).code).toBe(0);
    expect((await bench(`${words} --max-errors 29.9`, server)).code).toBe(1);
  });

  test("keeps what was measured before a crash, and judges no threshold by it", async () => {
    const server = `let calls = 0; serve({ tools: { work() {
      if (++calls <= 5) return text("ok");
      console.error("out of memory"); process.exit(7);
    } } });`;
    const { code, json } = await bench("--tool work --duration 1h --warmup 0 --max-p99 1h --json", server);
    expect(code).toBe(1);
    expect(json.load).toMatchObject({ calls: 6, errorKinds: [{ kind: "closed", count: 1 }] });
    expect(statuses(json)).toEqual({ work: "failed", "(connection)": "error", p99: "skipped" });
    expect(JSON.stringify(json.tests[1].problem)).toMatch(/exited with code 7.*out of memory/);
  });

  test("a crash in the warm-up is the failure, and no mere warning", async () => {
    const { code, json } = await bench("--tool work --json", "serve({ tools: { work: () => process.exit(7) } });");
    expect({ code, rules: rules(json) }).toEqual({ code: 1, rules: [] });
    expect(statuses(json)).toEqual({ work: "skipped", "(connection)": "error" });
  });

  test("warns of errors that only the warm-up saw, and applies the wire rules", async () => {
    const server = `let calls = 0; serve({ tools: { work() {
      if (++calls === 20) console.log("a stray line");
      return { ...text("cold"), isError: calls === 1 };
    } } });`;
    const { code, json } = await bench("--tool work --calls 30 --strict --json", server);
    expect(code).toBe(1);
    expect(statuses(json)).toEqual({ work: "passed" });
    expect(rules(json)).toEqual(expect.arrayContaining(["load/warm-up-errors", expect.stringMatching(/^stdio\//)]));
  });

  test("on Ctrl-C reports what it has, and blames the server for no cancelled call", async () => {
    const server = `let calls = 0; serve({ tools: { work() {
      if (++calls <= 3) return text("ok");
      fs.writeFileSync("hanging", ""); return SILENCE;
    } } });`;
    const { dir, read } = scratch();
    const words = "bench --tool work --duration 1h --warmup 0 --json --".split(" ");
    const { child, done } = startWorkbench([...words, ...kitServer(server)], { cwd: dir });
    await vi.waitFor(() => read("hanging"), { timeout: 30_000 });
    child.kill("SIGINT");
    const { code, json } = await done;
    expect(code).toBe(130);
    expect(json).toMatchObject({ interrupted: true, load: { calls: 3, errors: 0 } });
  });
});

describe("at a fixed rate", () => {
  test("calls do not wait for earlier answers", async () => {
    const server = `const open = []; serve({ tools: { work: () => new Promise((resolve) => {
      if (open.push(resolve) === 30) for (const answer of open) answer(text("ok"));
    }) } });`;
    const { code, json } = await bench("--tool work --rate 300 --duration 100ms --warmup 0 --json", server);
    expect(code).toBe(0);
    expect(json.load).toMatchObject({ calls: 30, rate: 300 });
  });

  test("calls that never had their turn are errors, and the run still ends", async () => {
    const words = "--tool work --rate 100 --duration 100ms --concurrency 2 --warmup 0 --timeout 1200 --json";
    const { code, json } = await bench(words, "serve({ tools: { work: () => SILENCE } });");
    expect(code).toBe(1);
    expect(json.load).toMatchObject({ calls: 10, errors: 10, throughput: 0 });
    expect(json.load.errorKinds[0]).toMatchObject({ kind: "overdue" });
    expect(statuses(json)["(rate)"]).toBe("failed");
  });
});

describe("thresholds and comparison", () => {
  test("each threshold is a test", async () => {
    const limits = "--max-p50 1h --max-p90 0.0001 --max-p99 1h --max-latency 0.0001 --max-startup 0.0001";
    const { code, json } = await bench(`--tool echo --calls 5 ${limits} --min-throughput 99999999 --json`, ECHO);
    expect(code).toBe(1);
    const failed = { throughput: "failed", p90: "failed", max: "failed", "start-up": "failed" };
    expect(statuses(json)).toEqual({ echo: "passed", p50: "passed", p99: "passed", ...failed });
    expect(rules(json)).toContain("load/few-calls");
  });

  test("a run is held against the stored result of another", async () => {
    const { dir, read, write } = scratch();
    const run = (words) => bench(`--tool echo --calls 100 ${words}`, ECHO, { cwd: dir });
    await run("--reporter json=before.json");
    const before = JSON.parse(read("before.json"));
    write(
      "edited.json",
      JSON.stringify({ ...before, load: { ...before.load, throughput: 1e9, p50Ms: 1e9, p90Ms: 1e-6 } }),
    );
    const { code, stdout } = await run("--compare edited.json --max-regression 50 --reporter json=now.json");
    expect(code).toBe(1);
    expect(stdout).toMatch(/p50 +[\d.]+ m?s +-100% +before 1000000 s/);
    expect(statuses(JSON.parse(read("now.json")))).toEqual({
      echo: "passed",
      "throughput regression": "failed",
      "p50 regression": "passed",
      "p90 regression": "failed",
      "p99 regression": "skipped",
    });
    const unlike = "before.json measured echo at a concurrency of 1, and this run echo at a concurrency of 2.";
    expect((await run("--compare before.json --concurrency 2")).stdout).toContain(unlike);
    expect((await run("--compare before.json --concurrency 2 --max-regression 5")).stderr).toContain(unlike);
  });
});

test.for([
  ["echo", "Did you mean --tool echo?"],
  ["--tool ehco", 'Did you mean "echo"?'],
  ["--tool echo --ids a", "--ids goes only with --suite."],
  ["--tool echo --duration 10", "with its unit"],
  ["--tool echo --max-errors 100", "a server that serves nothing would pass"],
  ["--tool echo --max-regression 5", "needs an earlier result"],
  ["--tool echo --compare newer.json", "is a report of version 2"],
  ["--tool echo --compare damaged.json", '"load.throughput" is missing or wrong'],
])("bench %s is refused", async ([words, message]) => {
  const { dir } = scratch({
    "newer.json": '{"schemaVersion":2}',
    "damaged.json": '{"schemaVersion":1,"load":{"calls":5}}',
  });
  const { code, stderr } = await bench(`${words} --detailed-exit-codes`, ECHO, { cwd: dir });
  expect(stderr).toContain(message);
  expect(code).toBe(2);
});

test("a server that does not start is no result", async () => {
  const { code, stdout } = await workbench("bench --tool a --json --detailed-exit-codes -- no-such-server".split(" "));
  expect({ code, stdout }).toEqual({ code: 3, stdout: "" });
});
