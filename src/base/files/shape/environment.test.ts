import { expect, test } from "vitest";
import { mergeEnvironment, spellingIn } from "./environment.js";

test("a variable replaces one of another case only on Windows", () => {
  const [inherited, own] = [
    { PATH: "old", Temp: "old" },
    { Path: "new", TEMP: "new" },
  ];
  expect(mergeEnvironment(inherited, own, "win32")).toEqual({ PATH: "new", Temp: "new" });
  expect(mergeEnvironment(inherited, own, "darwin")).toEqual({ ...inherited, ...own });
});

test("a name is found in another case only on Windows", () => {
  expect(spellingIn({ Path: "" }, "PATH", "win32")).toBe("Path");
  expect(spellingIn({ Path: "" }, "PATH", "linux")).toBe("PATH");
});
