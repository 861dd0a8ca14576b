import { expect, test } from "vitest";
import { describeThrown } from "./thrown.js";
import { uncaughtIn } from "./uncaught.js";

const plain = (source, ending, file = "/srv/app.py") =>
  `Traceback (most recent call last):\n  File "${file}", line 7, in work\n    ${source}\n${ending}\n`;
const boxed = (source, ending) =>
  [
    "╭─────────── Traceback (most recent call last) ────────────╮",
    ...[
      "/venv/lib/python3.12/site-packages/fa",
      "stmcp/server/server.py:987 in call_tool",
      "",
      "/srv/a",
      "pp.py:7 in work",
    ]
      .concat("", "   6 def work(x):", `❱  7 │   ${source}`)
      .map((row) => `│ ${row.padEnd(56).slice(0, 56)} │`),
    "╰──────────────────────────────────────────────────────────╯",
    ending,
  ]
    .map((line) => `                    ${line}\n`)
    .join("");
const DURING = "\nDuring handling of the above exception, another exception occurred:\n\n";
const WRAPPER = plain(
  "raise X from exc",
  "mcp.UnexpectedToolError: Error executing tool t",
  "/v/site-packages/mcp/b.py",
);
const FAST = "Error calling tool 't': ";
const DOTNET = "An error occurred invoking 't'.";
const dotnet = (line) =>
  `fail: "t" threw an unhandled exception.\n      ${line}\n         at T.Run() in /srv/T.cs:line 9\n`;

test.for([
  [`${FAST}'b'`, "", "KeyError: 'b'"],
  [`${FAST}division by zero`, "", "ZeroDivisionError: division by zero"],
  ['Error executing tool t: near "b": syntax error', "", 'SQL error: near "b": syntax error'],
  [`${FAST}'a b'`, boxed("return table[x]", "KeyError: 'a b'"), "KeyError: 'a b' (at /srv/app.py:7)"],
  [
    "Error executing tool t",
    plain("1 / x", "ZeroDivisionError: no") + DURING + WRAPPER,
    "ZeroDivisionError: no (at /srv/app.py:7)",
  ],
  ["Failed: 'NoneType' object is not iterable", "", "TypeError: Failed: 'NoneType' object is not iterable"],
  ["Invalid time value", "", "RangeError: Invalid time value"],
  [
    "Something went wrong.",
    "TypeError: a.b is not a function\n    at x (/srv/node_modules/y.js:1:1)\n    at run (file:///srv/s.mjs:4:9)",
    "TypeError: a.b is not a function (at /srv/s.mjs:4)",
  ],
  [
    undefined,
    "panic: boom\n\ngoroutine 7 [running]:\npanic()\n\t/go/src/runtime/panic.go:1 +0x1\nmain.t()\n\t/srv/main.go:12 +0x1d\n",
    "panic: boom (at /srv/main.go:12)",
  ],
  [undefined, "thread 'worker' (12) panicked at src/main.rs:3:5:\nno entry", "panic: no entry (at src/main.rs:3)"],
  [
    "/ by zero",
    "java.lang.ArithmeticException: / by zero\n\tat org.example.Tools.work(Tools.java:3)",
    "ArithmeticException: / by zero (at Tools.java:3)",
  ],
  [DOTNET, dotnet("System.NullReferenceException: No."), "NullReferenceException: No. (at /srv/T.cs:9)"],
  [DOTNET, "", DOTNET],
])("an uncaught exception: %s", ([said, stderr, expected]) => {
  expect(describeThrown(uncaughtIn(said, stderr))).toBe(expected);
});

test.for([
  [`${FAST}no such issue`, boxed('raise ValueError("no such issue")', "ValueError: no such issue")],
  [`${FAST}nope`, boxed(`if ${"x".repeat(60)}: raise ValueError("nope")`, "ValueError: nope")],
  [`${FAST}'b'`, boxed("raise KeyError(x)", "KeyError: 'b'")],
  [`${FAST}'no such issue'`, ""],
  ["Error executing tool t", plain("d[x]", "KeyError: 'b'") + DURING + plain("raise E(", "E: no") + DURING + WRAPPER],
  [`${FAST}[Errno 2] No such file`, plain("open(x)", "FileNotFoundError: [Errno 2] No such file")],
  ["There is no label 'b'.", plain("labels[x]", "KeyError: 'b'")],
  ["Bad pattern: Invalid regular expression: /(/: Unterminated group", ""],
  [`${FAST}no`, plain('raise ValueError("no")', "ValueError: no", "/srv/lib/db.py")],
  ["division by zero", ""],
  ["n must be positive", "TypeError: n must be positive\n    at run (/srv/s.js:4:9)"],
  [DOTNET, dotnet("System.ArgumentException: No such issue.")],
  [undefined, "Error: giving up\n    at run (/srv/s.js:4:9)"],
])("a refusal: %s", ([said, stderr]) => {
  expect(uncaughtIn(said, stderr)).toBeUndefined();
});

test("a message that repeats an argument is not the runtime's", () => {
  expect(uncaughtIn("No issue is titled NullPointerException", "", { title: "NullPointerException" })).toBeUndefined();
});
