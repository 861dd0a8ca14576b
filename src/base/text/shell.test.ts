import { expect, test } from "vitest";
import { shellLine, shellWord, usersShell } from "./shell.js";

test("the shell is known by what it sets", () => {
  const on = (platform, env) => usersShell({ platform, env });
  expect([on("linux", { PROMPT: "%" }), on("win32", { SHELL: "/usr/bin/bash", PROMPT: "$P$G" })]).toEqual([
    "posix",
    "posix",
  ]);
  expect([on("win32", { PROMPT: "$P$G" }), on("win32", {})]).toEqual(["cmd", "powershell"]);
});

test.each([
  ["posix", `a 'get_*' -- 'it'\\''s "$x" 5%' ''`, `k="$KEY""$(printf %.0sab $(seq 3))"`],
  ["powershell", 'a "get_*" "--" "it\'s `"`$x`" 5%" ""', '("k="+"${env:KEY}"+"ab"*3)'],
  ["cmd", 'a "get_*" "--" "it\'s ""$x"" 5"^%"" ""', '"k=%KEY%ababab"'],
] as const)("words for %s", (shell, line, word) => {
  expect(shellLine(["a", "get_*", "--", `it's "$x" 5%`, ""], shell)).toBe(line);
  expect(shellWord(["k=", { variable: "KEY" }, { unit: "ab", times: 3 }], shell)).toBe(word);
});
