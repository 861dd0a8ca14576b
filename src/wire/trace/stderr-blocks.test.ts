import { expect, test } from "vitest";
import { withTracesJoined } from "./stderr-blocks.js";

const TRACES = [
  'Traceback (most recent call last):\n  File "s.py", line 3, in f\n    x\nKeyError: 1\n\nDuring handling of the above exception, another exception occurred:\n\nTraceback (most recent call last):\n  File "s.py", line 5, in f\n    raise Gone\nGone',
  "file:///s.js:1\n  throw x;\n  ^\n\nTypeError: no\n    at f (s.js:1:1) {\n  code: 1\n}\n\nNode.js v20.1.0",
  "panic: no\n\ngoroutine 1 [running]:\nmain.f(0x1)\n\t/s/main.go:9 +0x1\nmain.main()\n\t/s/main.go:3 +0x2",
  "thread 'main' panicked at src/main.rs:2:5:\nno\nnote: run with `RUST_BACKTRACE=1`",
  "java.lang.Exception: no\n\tat A.f(A.java:3)\nCaused by: java.lang.Error\n\t... 1 more",
];

test("a stack trace is one entry, though an answer comes in the middle of it, and log lines stay apart", () => {
  const texts = TRACES.flatMap((trace) => [trace, "INFO: ready", "done"]);
  const entries = texts
    .flatMap((text) => text.split("\n"))
    .flatMap((text) => [
      { kind: "stderr", text },
      { kind: "frame", from: "server", text: "{}" },
    ]);
  expect(withTracesJoined(entries).flatMap(({ kind, text }) => (kind === "stderr" ? text : []))).toEqual(texts);
});
