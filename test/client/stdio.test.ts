import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { WORKBENCH, workbench } from "../support/cli.js";
import { needPosix } from "../support/platform.js";
import { isRunning } from "../support/processes.js";
import { scratch } from "../support/scratch.js";
import { kitServer, kitSource } from "../support/servers.js";
import { testTogether } from "../support/together.js";
import { eventually, startTraced, traced } from "../support/traced.js";

const CALL = ["call", "t"];
const tool = (run) => `serve({ tools: { t: ${run} } })`;
const SHOW_START = tool(
  `() => text(JSON.stringify({ args: process.argv.slice(2), cwd: process.cwd(), a: process.env.A, b: process.env.B, c: process.env.C }))`,
);

describe("starting a server", () => {
  test("every word after -- is the server's, as it is", async () => {
    const args = ["two words", `"'`, "back\\slash", "--json", "--help", "--", "", "$HOME"];
    expect((await traced(CALL, [...kitServer(SHOW_START), ...args])).json.args).toEqual(args);
  });

  test("--args is split at spaces and may begin with a dash, and --server-arg is one word", async () => {
    const { dir } = scratch({ "s.mjs": kitSource(SHOW_START) });
    const target = [
      "--command",
      process.execPath,
      "--args",
      "--no-warnings  s.mjs -y",
      "--server-arg",
      "--json",
      "--server-arg",
      "a b",
    ];
    expect((await workbench([...CALL, ...target], { cwd: dir })).json.args).toEqual(["-y", "--json", "a b"]);
  });

  test("--env splits at the first = and wins; --minimal-env passes on only what is named", async () => {
    const env = { A: "inherited", B: "inherited", C: "inherited" };
    expect((await traced([...CALL, "--env", "A=x=y"], SHOW_START, { env })).json).toMatchObject({
      a: "x=y",
      b: "inherited",
    });
    const { dir } = scratch();
    const minimal = await traced([...CALL, "--minimal-env", "--env", "C", "--cwd", dir], SHOW_START, { env });
    expect(minimal.json).toEqual({ args: [], cwd: dir, c: "inherited" });
  });

  testTogether(
    "a failed start explains itself",
    [
      [
        [],
        [process.execPath, "-e", "process.stdin.pipe(process.stdout)"],
        /initialize request came back.*-i without -t/s,
      ],
      [[], ["no-such-program"], /the command was not found.*no-such-program.*directory/s],
      [[], ["node server.js"], /No shell is used/],
      [["--cwd", "nowhere"], ["node"], /working directory .*nowhere does not exist/],
      [
        [],
        [process.execPath, "-e", "console.error('no database'); process.exit(7)"],
        /exited with code 7 before.*command.*directory.*no database/s,
      ],
      [[], [process.execPath, "-e", ""], /exited with code 0.*keep reading stdin/s],
    ],
    async ([flags, command, message]) => {
      const { code, stdout, stderr } = await traced(["inspect", "--detailed-exit-codes", ...flags], command);
      expect(stderr).toMatch(message);
      expect(stderr).not.toMatch(/^\s+at /m);
      expect([code, stdout]).toEqual([3, ""]);
    },
  );

  test("the start has a timeout of its own, and silence names its likely causes", async () => {
    const slow = await traced(
      ["inspect", "--timeout", "100", "--startup-timeout", "50000"],
      "await sleep(300); serve({ capabilities: {} })",
    );
    expect(slow.code).toBe(0);
    const silent = await traced(["inspect", "--startup-timeout", "300"], "process.stdin.resume()");
    expect(silent.stderr).toMatch(/start-up timed out.*--startup-timeout.*Content-Length/s);
  });

  test("--server starts an entry of a host's config, found or named", async () => {
    const [command, ...args] = kitServer(SHOW_START);
    const config = JSON.stringify({
      mcpServers: { notes: { command, args: [...args, "x y"], env: { A: "file", B: "file" } } },
    });
    const { dir: cwd } = scratch({ ".mcp.json": config, "other/host.json": config.replace("notes", "named") });
    expect((await workbench([...CALL, "--server", "notes", "--env", "B=flag"], { cwd })).json).toMatchObject({
      args: ["x y"],
      a: "file",
      b: "flag",
    });
    expect(
      (await workbench([...CALL, "--server", "named", "--server-config", "other/host.json"], { cwd })).json.a,
    ).toBe("file");
    expect((await workbench([...CALL, "--server", "ntoes"], { cwd })).stderr).toContain('"notes"');
  });
});

describe("a server's output", () => {
  test("may split a message anywhere, even inside a character", async () => {
    const server = tool(`async (_, { id }) => {
      for (const byte of Buffer.from(JSON.stringify({ jsonrpc: "2.0", id, result: text("한🙂") }) + "\\r\\n")) {
        process.stdout.write(Buffer.of(byte));
        await sleep(1);
      }
      return SILENCE;
    }`);
    expect(await traced([...CALL, "--strict"], server)).toMatchObject({ code: 0, stdout: "한🙂\n" });
  });

  test("stray stdout is quoted, and fails only with --strict", async () => {
    const server = `console.log("Listening!"); ${tool(`() => text("ok")`)}`;
    expect(await traced(CALL, server)).toMatchObject({
      code: 0,
      stdout: "ok\n",
      stderr: expect.stringContaining("Listening!"),
    });
    expect((await traced([...CALL, "--strict"], server)).code).toBe(1);
  });

  test("floods of both pipes are drained within a small heap", async () => {
    const server = kitServer(
      tool(`() => {
      for (let round = 0; round < 100; round++) {
        process.stderr.write("e".repeat(1_000_000));
        process.stdout.write(("o".repeat(999) + "\\n").repeat(1000));
      }
      return text("ok");
    }`),
    );
    const { code, stdout, stderr } = await workbench([...CALL, "--", ...server], {
      program: [process.execPath, "--max-old-space-size=80", WORKBENCH],
    });
    expect([code, stdout], stderr).toEqual([0, "ok\n"]);
    expect(stderr.length).toBeLessThan(3000);
  });

  testTogether(
    "is explained when it brings no answer",
    [
      [
        "a line that never ends",
        `process.stdout.write("x".repeat(9000))`,
        /a line of more than 5000 bytes.*frameBytes/s,
      ],
      [
        "too deep a result",
        `send({ id, result: { a: JSON.parse("[".repeat(300) + "]".repeat(300)) } })`,
        /nested more than 256.*--limit nesting/s,
      ],
      ["a crash", `console.error("KeyError: x"), process.exit(2)`, /exited with code 2.*KeyError: x/s],
      [
        "a message on several lines",
        `console.log(JSON.stringify(JSON.parse(answer), null, 2)), quit()`,
        /over several lines/,
      ],
      ["a log glued to a message", `console.log("working..." + answer), quit()`, /precedes a message on the same line/],
      ["an id of another type", `send({ id: String(id), result: {} }), quit()`, /came with id "\d", but the id was \d/],
      ["a result that is no object", `send({ id, result: "fine" })`, /its result is .*string/],
    ],
    async ([, act, message]) => {
      const server = tool(`(_, { id }) => {
      const answer = JSON.stringify({ jsonrpc: "2.0", id, result: text("ok") });
      const quit = () => (process.platform === "win32" ? process.exit() : process.stdout.end());
      ${act};
      return SILENCE;
    }`);
      const { code, stderr } = await traced([...CALL, "--limit", "frameBytes=5000"], server);
      expect(stderr).toMatch(message);
      expect(code).toBe(1);
    },
  );

  test("Content-Length framing is named without waiting for the timeout", async () => {
    const server = `process.stdin.on("data", (line) => {
      const answer = JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(String(line).split("\\n")[0]).id, result: {} });
      process.stdout.write("Content-Length: " + answer.length + "\\r\\n\\r\\n" + answer);
    })`;
    const { code, stderr } = await traced(["inspect", "--startup-timeout", "600000"], server);
    expect(stderr).toMatch(/frames its messages with Content-Length.*one JSON message per line/s);
    expect(code).toBe(1);
  });

  test("a broken pipe is an error, not a crash", async (context) => {
    needPosix(context, "closing");
    const server = `serve({ handlers: { "tools/list": () => (process.stdin.destroy(), fs.closeSync(0), setInterval(() => {}, 1000), { tools: [{ name: "t", inputSchema: {} }] }) } })`;
    expect(await traced(CALL, server)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("The server closed its stdin"),
    });
  });
});

describe("nothing is left behind", () => {
  beforeEach((context) => needPosix(context, "signals"));

  // Behind a launcher, a server that ignores the end of stdin and SIGTERM, with children that do the same.
  // On Linux one has left the group, and another has lost its parent too.
  const stubborn = (answer) => {
    const server = kitServer(`import { spawn, spawnSync } from "node:child_process";
      process.on("SIGTERM", () => {});
      setTimeout(() => process.exit(), 120_000);
      const child = (detached) => spawn("sh", ["-c", "trap '' TERM; exec sleep 120"], { detached, stdio: "ignore" }).pid;
      const daemon = () => Number(spawnSync("sh", ["-c", "trap '' TERM; sleep 120 >&- 2>&- & echo $!"], { detached: true }).stdout);
      const strays = process.platform === "linux" ? [child(true), daemon()] : [];
      fs.writeFileSync("pids", JSON.stringify([process.ppid, process.pid, child(false), ...strays]));
      ${tool(`() => (console.error("called"), ${answer})`)}`);
    return ["sh", "-c", '"$@"; exit', "sh", ...server];
  };

  testTogether(
    "however the command ends",
    [
      ["a normal end", [], 'text("ok")', undefined, 0],
      ["a timeout", ["--timeout", "500", "--startup-timeout", "50000"], "SILENCE", undefined, 1],
      ["the server's crash", [], "process.exit(1)", undefined, 1],
      ["Ctrl-C", [], "SILENCE", "SIGINT", 130],
      ["SIGKILL", [], "SILENCE", "SIGKILL", null],
    ],
    async ([, flags, answer, signal, code]) => {
      const run = startTraced([...CALL, ...flags], stubborn(answer));
      if (signal) {
        await eventually(() => expect(run.traceText()).toContain('"called"'));
        run.child.kill(signal);
      }
      expect((await run.done).code).toBe(code);
      const pids = JSON.parse(run.folder.read("pids"));
      onTestFinished(() => void pids.filter(isRunning).map((pid) => process.kill(pid, "SIGKILL")));
      await eventually(() => expect(pids.filter(isRunning)).toEqual([]));
    },
  );

  test("a raised exitMs is given in full, even if no tool was called", async () => {
    const { dir, read } = scratch();
    const server = kitServer(`serve({});
      process.stdin.on("end", () => setTimeout(() => fs.writeFileSync("saved", "yes"), 1000));`);
    await workbench(["inspect", "--limit", "exitMs=20000", "--", ...server], { cwd: dir });
    expect(read("saved")).toBe("yes");
  });

  test("a server is first given the end of stdin, then SIGTERM", async () => {
    const run = await traced(
      ["inspect"],
      `serve(); setInterval(() => {}, 1000);
      process.stdin.on("end", () => fs.appendFileSync("steps", "eof "));
      process.on("SIGTERM", () => setImmediate(() => (fs.appendFileSync("steps", "term"), process.exit())));`,
    );
    expect(run.folder.read("steps")).toBe("eof term");
  });
});
