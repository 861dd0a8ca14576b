import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../../src/base/util/limits.js";
import { commandReference } from "./command-reference.js";

test("docs/commands.md is current: `npm run docs` writes it", async () => {
  await expect(commandReference()).toMatchFileSnapshot("../../docs/commands.md");
});

test("docs/limits.md gives every limit with its default", () => {
  const page = readFileSync(new URL("../../docs/limits.md", import.meta.url), "utf8");
  const units = { KiB: 2 ** 10, MiB: 2 ** 20 };
  const rows = [...page.matchAll(/^\| `([a-z][a-zA-Z]+)` +\| (\d+)(?: (KiB|MiB))? /gm)];
  const listed = rows.map(([, name, value, unit]) => [name, Number(value) * (units[unit] ?? 1)]);
  expect(Object.fromEntries(listed)).toEqual(DEFAULT_LIMITS);
});
