import { renameSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.js";
import { call, is, passing, project, suite, until } from "./project.js";

const SERVER = 'import { fruit } from "./lib/fruit.mjs"; serve({ tools: { fruit: () => text(fruit) } });';
const expecting = (fruit) =>
  suite({ tests: [{ id: "fruit", act: call("fruit"), assert: [is("$.content[0].text", fruit)] }] });
const fruitModule = (fruit) => `export const fruit = "${fruit}";`;

function watching(flags: string[]) {
  const folder = project({ "tests/s.yaml": expecting("plum"), "lib/fruit.mjs": fruitModule("plum") }, SERVER);
  const started = folder.start(["run", "tests", "--watch", ...flags]);
  const { seen } = started;
  /** Makes a change, and waits for a finished run that shows it. */
  const after = async (change: () => unknown, shown: RegExp) => {
    const [out, err] = [seen.stdout.length, seen.stderr.length];
    change();
    await until(() => {
      expect(seen.stdout.slice(out) + seen.stderr.slice(err)).toMatch(shown);
      expect(seen.stdout.slice(out)).toMatch(/Watching for changes\.\n\n$/);
    });
  };
  return { ...folder, ...started, after };
}

test("--watch restarts the server on a change to its source or a suite, and outlives their mistakes", async () => {
  const { write, path, after, child, done } = watching([]);
  await after(() => {}, /PASS/);
  await after(() => write("lib/fruit.mjs", fruitModule("pear")), /Changed: lib.fruit\.mjs.*"pear".*FAIL/s);
  await after(() => write("tests/s.yaml", "tests: [unclosed"), /error: /);
  await after(() => write("tests/s.yaml", expecting("pear")), /PASS/);
  await after(() => write("lib/fruit.mjs", "export const = ;"), /SyntaxError/);
  await after(() => write("lib/fruit.mjs", fruitModule("pear")), /PASS/);
  // A folder that arrives whole gives no event for the files in it.
  const outside = scratch({ "new/n.yaml": suite({ tests: [passing("newcomer")] }) });
  await after(() => renameSync(outside.path("new"), path("tests/new")), /✓ newcomer/);
  // A build removes its folder and makes it again, and an editor saves by replacing the file.
  await after(() => rmSync(path("lib"), { recursive: true }), /ERR_MODULE_NOT_FOUND/);
  await after(() => write("lib/fruit.mjs", fruitModule("fig")), /"fig".*FAIL/s);
  write("tests/s.tmp", expecting("fig"));
  await after(() => renameSync(path("tests/s.tmp"), path("tests/s.yaml")), /PASS/);
  child.kill("SIGINT");
  expect((await done).code).toBe(130);
});

test("under --watch-path any file counts, but for those that the run itself writes", async () => {
  const { write, after, seen } = watching([
    "--watch-path",
    ".",
    "--junit",
    "out/r.xml",
    "--trace-file",
    "trace.ndjson",
  ]);
  await after(() => {}, /PASS/);
  await after(() => write("data.csv", "1"), /Changed: data.*PASS/s);
  await after(() => write("more.csv", "1"), /Changed: more.*PASS/s);
  expect(new Set(seen.stdout.match(/(?<=Changed: ).*/g))).toEqual(new Set(["data.csv", "more.csv"]));
});

test("--watch refuses at once what no change could put right", async () => {
  const { code, stderr } = await project({ "s.yaml": expecting("plum") }).cli(["run", "-w", "--reporter", "junti"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('Did you mean "junit"?')]);
});
