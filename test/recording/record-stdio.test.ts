import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { workbench } from "../support/cli.js";
import { needPosix } from "../support/platform.js";
import { isRunning } from "../support/processes.js";
import { scratch } from "../support/scratch.js";
import { eventually } from "../support/traced.js";
import { eventsIn, hosted } from "./support.js";

const script = (source: string) => ["--", process.execPath, "-e", source];
const MIRROR = script("process.stdin.pipe(process.stdout)");

test("passes any bytes at once and unchanged, with stderr and the exit code, and masks only the trace", async () => {
  const { dir, path, read } = scratch();
  const server = script("process.stdin.pipe(process.stdout); console.error('ready'); process.exitCode = 7");
  const host = hosted(["record", "-o", "t.ndjson", "--limit", "frameBytes=200", ...server], dir);
  const parts = [
    '{"id": 0.0, "params": {"password": "hunter2-hunter2"',
    "}}\r\n",
    Buffer.from("\xff\x00 hunter2-hunter2\n", "latin1"),
    "x".repeat(300),
    `${"x".repeat(300)}\n{"n":9007199254740993}\nno end`,
  ].map((part) => Buffer.from(part));
  for (const [index, part] of parts.entries()) {
    host.child.stdin.write(part);
    await eventually(() => expect(host.stdout()).toEqual(Buffer.concat(parts.slice(0, index + 1))));
  }
  host.child.stdin.end();
  expect(await host.done).toEqual([7, null]);
  expect(host.seen.stderr).toBe("ready\n");

  const events = eventsIn(path("t.ndjson"));
  for (const side of ["client", "server"]) {
    expect(events.filter(({ from }) => from === side)).toMatchObject([
      { message: { params: { password: "[REDACTED]" } } },
      { invalidUtf8: true, text: "\ufffd\0 [REDACTED]" },
      { cut: true },
      { message: {} },
      { text: "no end", unterminated: true },
    ]);
  }
  expect(events[0]).toMatchObject({ kind: "open", target: { cwd: dir } });
  expect(events).toContainEqual(expect.objectContaining({ kind: "stderr", text: "ready" }));
  expect(events.at(-1)).toMatchObject({ kind: "exit", code: 7 });
  expect(read("t.ndjson")).toContain('{"n":9007199254740993}');
});

test("writes a flood in order, without waiting for more, and to its end", async () => {
  const { dir, path } = scratch();
  const host = hosted(["record", "-o", "t.ndjson", ...MIRROR], dir);
  const rally = async (from: number, to: number) => {
    for (let id = from; id < to; id++) {
      host.send({ id });
      await once(host.child.stdout, "data");
    }
  };
  const frames = () => eventsIn(path("t.ndjson")).filter(({ kind }) => kind === "frame");
  await rally(0, 300);
  await eventually(() => expect(frames()).toHaveLength(600));
  await rally(300, 600);
  host.child.kill("SIGTERM");
  await host.done;
  expect(frames().map(({ from, message }) => `${from} ${message.id}`)).toEqual(
    Array.from({ length: 600 }, (_, id) => [`client ${id}`, `server ${id}`]).flat(),
  );
  const times = eventsIn(path("t.ndjson")).map(({ timeMs }) => timeMs);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});

test("masks a token that the server issued, in its prose and under whatever name it comes back", async () => {
  const { dir, read } = scratch();
  const token = "Zq81-issued-77fk2m";
  const content = [JSON.stringify({ access_token: token, coin: { token: "ethereum" } }), `Keep ${token} safe.`];
  const answer = JSON.stringify({ jsonrpc: "2.0", id: "live-1", result: { content } });
  const source = `process.stdin.once("data", () => console.log(fs.readFileSync("answer", "utf8")))`;
  writeFileSync(`${dir}/answer`, answer);
  const host = hosted(["record", "-o", "t.ndjson", ...script(source)], dir);
  expect((await host.ask("tools/call")).result).toEqual({ content });
  host.send({ method: "tools/call", params: { arguments: { session: token, coin: "ethereum" } } });
  host.child.stdin.end();
  await host.done;
  expect(read("t.ndjson")).toContain('{"session":"[REDACTED]","coin":"ethereum"}');
  expect(read("t.ndjson")).not.toContain(token);
});

test("masks every one of thousands of issued tokens", async () => {
  const { dir, read } = scratch();
  const source = `for (let id = 0; id < 3000; id++) {
    const token = "issued" + require("crypto").randomBytes(12).toString("hex");
    console.log(JSON.stringify({ jsonrpc: "2.0", id, result: { token, text: "Keep " + token } }));
  }`;
  await hosted(["record", "-o", "t.ndjson", ...script(source)], dir).done;
  expect(read("t.ndjson").match(/"text":"Keep \[REDACTED\]"/g)).toHaveLength(3000);
});

test("delivers all that a server wrote before it left, to a host that reads late", async () => {
  const host = hosted(["record", "-o", "t", ...script("process.stdout.write('y'.repeat(3e6))")]);
  host.child.stdout.pause();
  setTimeout(() => host.child.stdout.resume(), 500);
  await host.done;
  expect(host.stdout().length).toBe(3e6);
});

test("passes each signal on, and dies as the server does", async (context) => {
  needPosix(context, "signals");
  const server = script("process.on('SIGINT', () => console.log('int')); console.log('up'); process.stdin.resume()");
  const host = hosted(["record", "-o", "t", ...server]);
  for (const seen of ["up\n", "up\nint\n", "up\nint\nint\n"]) {
    await eventually(() => expect(String(host.stdout())).toBe(seen));
    host.child.kill(seen.length < 11 ? "SIGINT" : "SIGTERM");
  }
  expect(await host.done).toEqual([null, "SIGTERM"]);
  expect(host.seen.stderr).toBe("");
});

test("takes a numbered name beside a trace that exists, and leaves that readable and no server when killed", async () => {
  const { dir, path, read } = scratch({ "t.ndjson": "first", "t.2.ndjson": "second" });
  const server = script("process.stdin.pipe(process.stdout); setInterval(() => {}, 1000)");
  const host = hosted(["record", "-o", "t.ndjson", ...server], dir);
  host.send({ method: "hello" });
  await eventually(() => expect(eventsIn(path("t.3.ndjson"))).toHaveLength(3));
  host.child.kill("SIGKILL");
  await host.done;
  expect(host.seen.stderr).toContain(`this trace is ${path("t.3.ndjson")}`);
  expect([read("t.ndjson"), read("t.2.ndjson")]).toEqual(["first", "second"]);
  const [{ pid }] = eventsIn(path("t.3.ndjson"));
  await eventually(() => expect(isRunning(pid)).toBe(false));
});

test("goes on when the disk is full, and says so once", async (context) => {
  context.skip(!existsSync("/dev/full"), "this system has no /dev/full");
  const { code, stdout, stderr } = await workbench(["record", "-o", "/dev/full", ...MIRROR], { input: "a\nb\n" });
  expect({ code, stdout }).toEqual({ code: 0, stdout: "a\nb\n" });
  expect(stderr.match(/the disk is full/g)).toHaveLength(1);
});

test.for([
  [["-o", "t"], "No server was given"],
  [MIRROR, "--output FILE"],
  [["-o", "t", "--url", "http://127.0.0.1:1/"], "--url and --listen go together"],
  [["-o", ".", ...MIRROR], "it is a folder"],
  [["-o", "t", "--", "no-such-program"], "the command was not found"],
])("explains bad usage on stderr alone (%#)", async ([args, message]) => {
  const { code, stdout, stderr } = await workbench(["record", ...args]);
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toContain(message);
});
