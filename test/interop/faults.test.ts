import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { agent } from "../agent/support.js";
import { COMMANDS, type Command, type CommandName, type Target, targetFlags } from "../faults/commands.js";
import { expectNoCrash, expectNoDraft, hostileServer, printedUrl, startBounded } from "../faults/hostile.js";
import { SERVER_FAULTS } from "../faults/server-faults.js";
import { startWorkbench, WORKBENCH } from "../support/cli.js";
import { listening } from "../support/listening.js";
import { need, onPath } from "../support/needs.js";
import { scratch } from "../support/scratch.js";

const canRender = process.env.MCPWB_NO_SKIP || onPath("chromium", "chromium-browser");
const NAMES = (Object.keys(COMMANDS) as CommandName[]).filter((name) => name !== "app" || canRender);
const PATIENT = { timeoutMs: 100_000, startupMs: 100_000 };
const SHORT_MS = 1500;
const commandOf = (name: CommandName): Command => COMMANDS[name];

let turn = 0;

/** All with MCPWB_ALL_FAULTS. Otherwise the next two in turn, so that every row and every command is met. */
function some(names: CommandName[], always: CommandName[] = []): CommandName[] {
  if (process.env.MCPWB_ALL_FAULTS) return names;
  return [...new Set([...always, names[turn++ % names.length], names[turn++ % names.length]])];
}

/** The target that leads to the server through `record`. */
async function recorded(target: Target, folder: string, trace: string, heapMb = 80): Promise<Target> {
  const line = (...flags: string[]) => [WORKBENCH, "record", "-o", trace, ...flags, ...targetFlags(target)];
  if ("url" in target) return { url: await printedUrl(startBounded(line("--listen", "0"), folder, heapMb)) };
  return { command: process.execPath, args: [`--max-old-space-size=${heapMb}`, ...line()] };
}

/** A folder with the command's files, and ways to start it. */
async function prepare(name: CommandName, server: Target, { times = PATIENT, trace = "trace", heapMb = 80 } = {}) {
  const folder = scratch();
  const target = name === "record" ? await recorded(server, folder.dir, trace, heapMb) : server;
  const { files, line, output, input } = commandOf(name);
  for (const [file, text] of Object.entries(files?.({ target, ...times }) ?? {})) folder.write(file, text);
  async function expectEnd(run: ReturnType<typeof startWorkbench>, exit: number, cause?: RegExp) {
    const { code, stdout, stderr } = await run.done;
    const said = `${stderr.slice(0, 20_000)}\n${stdout.slice(0, 10_000)}\n${stdout.slice(10_000).slice(-10_000)}`;
    expectNoCrash(said);
    expect(code, said).toBe(exit);
    if (cause) expect(said).toMatch(cause);
    expectNoDraft(folder.dir);
    // One test puts a blank file there.
    const written = output?.endsWith(".json") && existsSync(folder.path(output)) && folder.read(output);
    if (typeof written === "string" && written !== "\n") JSON.parse(written);
    return said;
  }
  const words = line({ target, ...times });
  const start = () => startBounded(words, folder.dir, heapMb, input);
  const inShell = (script: string) =>
    startWorkbench(words, { cwd: folder.dir, input, program: ["sh", "-c", script, "sh", process.execPath] });
  return { folder, line: words, start, inShell, expectEnd };
}

describe.skipIf(process.platform === "win32")("a hostile server", () => {
  for (const {
    fault,
    step,
    http,
    exit,
    cause,
    but,
    without = [],
    isSilent,
    heapMb,
    heapMbOf,
    always,
  } of SERVER_FAULTS) {
    const names = NAMES.filter((name) => !without.includes(name) && !(http && commandOf(name).isStdioOnly));
    const title = [fault, step && `at ${step}`, http && `over HTTP (${http})`].filter(Boolean).join(" ");
    test.for(some(names, always))(`${title}: %s`, async (name) => {
      const server = await hostileServer(fault, step ?? commandOf(name).method, http, name === "app");
      const startupMs = step === "initialize" ? SHORT_MS : PATIENT.startupMs;
      // mcp-probe has one timeout, which must also be enough for the start.
      const times = isSilent ? { timeoutMs: name === "mcp-probe" ? 4 * SHORT_MS : SHORT_MS, startupMs } : PATIENT;
      const trace = fault.endsWith("flood") ? "/dev/null" : undefined;
      const { start, expectEnd } = await prepare(name, server.target, {
        times,
        trace,
        heapMb: heapMbOf?.[name] ?? heapMb,
      });
      const said = await expectEnd(start(), ...(but?.[name] ?? [exit, cause]));
      // A limit of ours is no breach of the specification.
      if (said.includes("--limit")) expect(said).not.toContain("[jsonrpc/request-answered]");
      await server.expectGone();
    });
  }

  test.for([
    ["grandchildren-then-dies", /exited with code 7/],
    ["endless-line", /more than \d+ bytes/],
    ["nesting", /nested more than 256/],
    ["request-flood", /faster than it reads/],
  ] as const)("%s: serve reports it, and goes on serving", async ([fault, cause]) => {
    const server = await hostileServer(fault, "tools/call");
    const { call, client } = await agent("serve", { env: { NODE_OPTIONS: "--max-old-space-size=120" } });
    await call("context", { server: server.target });
    expect((await call("call_server", { tool: "t" })).untrusted.problems.join()).toMatch(cause);
    expect(await call("restart_server")).toMatchObject({ running: true });
    await client.close();
    await server.expectGone();
  });
});

describe.skipIf(process.platform !== "linux")("on our side", () => {
  const WRITERS = NAMES.filter((name) => commandOf(name).output);
  const PRINTERS = NAMES.filter((name) => name !== "snapshot" && name !== "mcp-breakbench");
  const fileExit = (name: CommandName) => (name === "mcp-probe" ? 1 : 2);
  const healthy = async (name: CommandName) => {
    const server = await hostileServer("none", "", undefined, name === "app");
    return { server, ...(await prepare(name, server.target)) };
  };

  test.for(some(NAMES))("Ctrl-C, with a server that ignores signals: %s", async (name) => {
    const server = await hostileServer("ignores-signals", commandOf(name).method, undefined, name === "app");
    const { start, expectEnd } = await prepare(name, server.target);
    const run = start();
    await server.struck();
    run.child.kill("SIGINT");
    expect(await expectEnd(run, 130, /interrupted|cancelled/i)).not.toMatch(/^PASS/m);
    await server.expectGone();
  });

  test.for(some(NAMES))("closed pipes leave the verdict as it is: %s", async (name) => {
    const { server, start, expectEnd } = await healthy(name);
    const run = start();
    run.child.stdout.destroy();
    run.child.stderr.destroy();
    await expectEnd(run, 0);
    await server.expectGone();
  });

  test.for(some(PRINTERS))("stdout on a full disk: %s", async (name) => {
    const { inShell, expectEnd } = await healthy(name);
    await expectEnd(inShell('exec "$@" >/dev/full'), fileExit(name), /Cannot write the output: the disk is full/);
  });

  // A browser does not start under this limit.
  const WITHOUT_BROWSER = WRITERS.filter((name) => name !== "app");
  test.for(some(WITHOUT_BROWSER))(
    "a file that cannot grow leaves the old one, or no stale report: %s",
    async (name) => {
      const { server, folder, line, inShell, expectEnd } = await healthy(name);
      const { output = "" } = commandOf(name);
      if (name === "generate") line.splice(2, 0, "--overwrite");
      // Blank, so that every command may replace it.
      folder.write(output, "\n");
      // 100 bytes are enough for the server's notes, and for no report.
      const run = inShell('trap "" XFSZ; exec prlimit --fsize=100 "$@"');
      await expectEnd(run, fileExit(name), /Cannot write \S+: it would be larger than the system allows/);
      if (name === "snapshot" || name === "generate") expect(folder.read(output)).toBe("\n");
      else expect(existsSync(folder.path(output))).toBe(false);
      await server.expectGone();
    },
  );

  test.for(some(WRITERS))("a read-only folder: %s", async (name, context) => {
    // Root may write anywhere, unless it gives that right up.
    const drop = "setpriv --bounding-set=-dac_override --inh-caps=-dac_override";
    const isRoot = process.getuid?.() === 0;
    const canDrop = onPath("setpriv") && spawnSync("sh", ["-c", `${drop} true`]).status === 0;
    if (isRoot) need(context, canDrop || undefined, "As root, it takes a setpriv that works.");
    const { server, folder, inShell, expectEnd } = await healthy(name);
    const before = readdirSync(folder.dir);
    chmodSync(folder.dir, 0o555);
    onTestFinished(() => chmodSync(folder.dir, 0o755));
    const run = inShell(`exec ${isRoot ? drop : ""} "$@"`);
    await expectEnd(run, fileExit(name), /Cannot write \S+: permission was denied/);
    expect(readdirSync(folder.dir)).toEqual(before);
    await server.expectGone();
  });

  test("a trace on a full disk fails the command, and only warns the host of a recorder", async () => {
    const { target } = await hostileServer("none", "");
    const { folder, line, expectEnd } = await prepare("call", target);
    line.splice(2, 0, "--trace-file", "/dev/full");
    await expectEnd(startBounded(line, folder.dir), 2, /Cannot write \/dev\/full: the disk is full/);
    const host = await prepare("record", target, { trace: "/dev/full" });
    await host.expectEnd(startBounded(host.line, host.folder.dir), 0, /^fine$/m);
  });

  test.for(["record -o trace --url http://127.0.0.1:PORT/mcp --listen PORT", "ui --no-open --port PORT"])(
    "a taken port: %s",
    async (words) => {
      const { port } = await listening(() => {});
      const { dir } = scratch();
      const line = [WORKBENCH, ...words.replaceAll("PORT", String(port)).split(" "), "--detailed-exit-codes"];
      const { code, stderr } = await startBounded(line, dir).done;
      expect([code, stderr]).toEqual([2, expect.stringMatching(`Port ${port} is (?:taken|already in use)`)]);
      expect(readdirSync(dir)).toEqual([]);
    },
  );

  const nested = (wrap: (aliases: string[]) => string) =>
    Array.from({ length: 30 }, (_, level) => `x-${level + 1}: &l${level + 1} ${wrap(Array(9).fill(`*l${level}`))}`);
  const BOMBS = {
    lists: ["x-0: &l0 [x]", ...nested((aliases) => `[${aliases}]`)],
    merges: [
      "x-0: &l0 { a: 1 }",
      ...nested((aliases) => `{ ${aliases.map((alias, key) => `k${key}: { <<: ${alias} }`)} }`),
    ],
    "many lists": [
      "x-0: &l0 [x]",
      ...nested((aliases) => `[${aliases}]`).slice(0, 6),
      `x-all: [${Array(1000).fill("[*l6]")}]`,
    ],
    "long text": [`x-0: &l0 ${"x".repeat(200_000)}`, ...nested((aliases) => `[${aliases}]`).slice(0, 5)],
  };
  for (const [shape, lines] of Object.entries(BOMBS)) {
    test.for([
      ["suite.yaml", "run suite.yaml"],
      ["workbench.config.yaml", "inspect --server a"],
    ])(`a YAML alias bomb of ${shape} in %s`, async ([file, words]) => {
      const { dir } = scratch({ [file]: lines.join("\n") });
      const { code, stderr } = await startBounded([WORKBENCH, ...words.split(" "), "--detailed-exit-codes"], dir).done;
      expect([code, stderr]).toEqual([2, expect.stringMatching(/aliases.*-->/is)]);
    });
  }
});
