import { expect, test } from "vitest";
import { retryWhileLocked } from "./while-locked.js";

function failing(...codes: string[]) {
  return () => {
    const code = codes.shift();
    if (code) throw Object.assign(new Error(code), { code });
    return "done";
  };
}

test("only a lock is waited for, and only on Windows", () => {
  expect(retryWhileLocked(failing("EPERM", "EBUSY"), "win32")).toBe("done");
  expect(() => retryWhileLocked(failing("EPERM", "ENOSPC"), "win32")).toThrow("ENOSPC");
  expect(() => retryWhileLocked(failing("EPERM"), "linux")).toThrow("EPERM");
});
