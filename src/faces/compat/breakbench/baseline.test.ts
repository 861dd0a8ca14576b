import { expect, test } from "vitest";
import { renderBaseline } from "./baseline.js";

test("keys that are numbers are sorted as text, as in stored baselines", () => {
  const lines = renderBaseline([{ name: "a", 9: [], 10: {}, $id: [null] }]).split("\n");
  expect(lines.slice(4, 10).map((line) => line.slice(6))).toEqual([
    '"$id": [',
    "  null",
    "],",
    '"10": {},',
    '"9": [],',
    '"name": "a"',
  ]);
});
