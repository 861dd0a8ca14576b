import { expect, test } from "vitest";
import { fromRust } from "./rust-pattern.js";

test.each([
  ["^\\[id] \\{a}$", "[id] {a}", "id a"],
  ["^a{2,3}}$", "aa}", "a}"],
  ["^[]a]+$", "a]", "b"],
  ["^[^]]+$", "ab", "a]"],
  ["^[[:upper:]\\-{}]+$", "A-{}", "a"],
  ["^\\p{Greek}\\p{Lu}\\x{41}$", "αBA", "aBA"],
])("%s means what it does in Rust", (source, matching, other) => {
  expect([matching, other].map((text) => fromRust(source).test(text))).toEqual([true, false]);
});

test.each(["[a-z&&b]", "[a-z--b]", "[a[bc]]", "[[:nope:]]"])("%s is refused, and never misread", (source) => {
  expect(() => fromRust(source)).toThrow("inside brackets");
});
