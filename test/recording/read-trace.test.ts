import { appendFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { SeededRandom } from "../../src/base/schema/generate/seeded-random.js";
import { Redactor } from "../../src/base/secrets/redact.js";
import { TraceWatcher } from "../../src/wire/protocol/watch-trace.js";
import { TraceDecoder, type TraceEvent, TraceReader, traceLines } from "../../src/wire/trace/read-trace.js";
import { scratch } from "../support/scratch.js";

const HEADER = { startedAt: "2026-08-01T09:30:00.000Z", writtenBy: "0.6.0" };
const EVENTS = [
  { kind: "open", target: { transport: "stdio", command: "node", args: ["sérver.js"], env: {} }, pid: 7 },
  { kind: "frame", from: "client", text: '{"jsonrpc": "2.0", "id": 0.0, "method": "ping"}' },
  { kind: "frame", from: "server", text: 'a banner 🙂 ,"message":{}' },
  { kind: "frame", from: "server", text: '{"jsonrpc":"2.0","id":0,"result":{"n":9007199254740993,"message":"한"}}' },
  { kind: "frame", from: "server", text: '{"jsonrpc":"2.0","id', cut: true, exchange: 2, eventId: ',"message":' },
  { kind: "stderr", text: "a\u2028b\u0000" },
  { kind: "http-request", exchange: 1, method: "GET", url: "http://127.0.0.1/", headers: [["Accept", "*/*"]] },
  { kind: "http-response", exchange: 1, status: 200, headers: [] },
  { kind: "sse", exchange: 1, text: "event: endpoint\ndata: /messages" },
  { kind: "http-end", exchange: 1, error: "cut" },
  { kind: "exit", code: null, signal: "SIGTERM" },
];

const stamped = (events: object[]) =>
  events.map((event, index) => ({
    ...event,
    connection: 1,
    seq: index + 1,
    at: index / 2,
    line: index + 2,
  })) as TraceEvent[];
const linesOf = (events: object[]) => [...traceLines(HEADER, stamped(events), new Redactor())];
const plain = (events: TraceEvent[]) => events.map((event) => ({ ...event, parsed: undefined }));

async function readAll(content: string | Uint8Array) {
  const events: TraceEvent[] = [];
  const reader = new TraceReader(scratch().write("trace.ndjson", content));
  for await (const batch of reader) events.push(...batch);
  return { events, reader };
}

describe("reading a trace", () => {
  it("gives the whole lines of any prefix, however it is divided", () => {
    for (let seed = 0; seed < 400; seed++) {
      const rng = new SeededRandom(`trace ${seed}`);
      const chosen = Array.from({ length: rng.between(0, 12) }, () => rng.pick(EVENTS));
      const lines = linesOf(chosen).map((line) => Buffer.from(line));
      const whole = Buffer.concat(lines);
      const bytes = whole.subarray(0, seed % 4 ? rng.between(lines[0].length - 1, whole.length) : whole.length);
      const decoder = new TraceDecoder("trace");
      const events: TraceEvent[] = [];
      for (let start = 0, size = 0; start < bytes.length; start += size) {
        size = rng.between(1, rng.pick([2, 40, 900]));
        events.push(...decoder.push(bytes.subarray(start, start + size)));
      }
      events.push(...decoder.end());

      let end = 0;
      const ends = lines.map((line) => (end += line.length));
      const kept = ends.filter((each) => each - 1 <= bytes.length).length;
      expect(plain(events), `seed ${seed}`).toEqual(stamped(chosen).slice(0, kept - 1));
      expect(decoder.cutLine, `seed ${seed}`).toBe(bytes.length > ends[kept - 1] ? kept + 1 : undefined);
      expect(decoder.header).toEqual(HEADER);
    }
  });

  it("takes a byte order mark, CRLF, blank lines, unknown kinds and reordered fields, and keeps every digit", async () => {
    const frame = '{"message":{"n":9007199254740993},"kind":"frame","from":"client","seq":1,"connection":1,"timeMs":0}';
    const { events } = await readAll(`\ufeff${linesOf([])[0].trim()}\r\n\r\n{"kind":"future"}\r\n${frame}\r\n`);
    expect(events).toMatchObject([{ kind: "frame", text: '{"n":9007199254740993}' }]);
  });

  const [header, open] = linesOf(EVENTS);
  it.each([
    ["", "is empty"],
    ["name: suite\n", "is not a trace"],
    ["x".repeat(100_000), "is not a trace"],
    [gzipSync(header), "is compressed"],
    [Buffer.from(`\ufeff${header}`, "utf16le"), "is in UTF-16"],
    [header.replace('"version":1', '"version":2'), "is a trace of version 2"],
    [`${header}{"kind":\n${open}`, "line 2 is not JSON"],
    [header + open.replace('"node"', "7"), 'line 2 has a wrong "target"'],
    [`${header}{"kind":"stderr","connection":1,"seq":1,"timeMs":0}\n`, 'line 2 has no "text"'],
  ])("explains a file that cannot be read (%#)", async (content, message) => {
    await expect(readAll(content)).rejects.toMatchObject({ code: "file", message: expect.stringContaining(message) });
  });

  it("follows a file as it grows, until it is told to stop", async () => {
    const text = linesOf(EVENTS).join("");
    const parts = [text.slice(0, 30), text.slice(30, 500), text.slice(500)];
    const file = scratch().write("trace.ndjson", "");
    const stop = new AbortController();
    const events: TraceEvent[] = [];
    for await (const batch of new TraceReader(file, { follow: true, signal: stop.signal })) {
      events.push(...batch);
      if (batch.length > 0) continue;
      if (parts.length > 0) appendFileSync(file, parts.shift() as string);
      else stop.abort();
    }
    expect(plain(events)).toEqual(stamped(EVENTS));
  });

  it("says so when the file that it follows is started afresh", async () => {
    const file = scratch().write("trace.ndjson", header + open);
    const following = async () => {
      for await (const _ of new TraceReader(file, { follow: true })) writeFileSync(file, "");
    };
    await expect(following()).rejects.toThrow("was started afresh");
  });

  it("feeds the passive rules", async () => {
    const watcher = new TraceWatcher(new Redactor());
    for (const event of (await readAll(linesOf(EVENTS.slice(0, 4)).join(""))).events) watcher.see(event);
    await watcher.settled();
    expect(watcher.findings.list().map(({ rule }) => rule)).toEqual(["stdio/stdout-only-messages"]);
  });
});
