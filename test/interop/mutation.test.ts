import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FORMATS } from "../../src/services/reporters/formats.js";
import { ROOT, workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { referenceServer } from "../support/servers.js";

const MUTANT = [process.execPath, join(ROOT, "test/fixtures/mutant.mjs")];
const DEMO = [process.execPath, join(ROOT, "dist/mcp-workbench-demo.js")];
const MEMORY = referenceServer("memory");

const IS_RED: Record<keyof typeof FORMATS | "terminal", (text: string) => boolean> = {
  terminal: (text) => /^FAIL /m.test(text),
  json: (text) => !JSON.parse(text).success,
  junit: (text) => /<(?:failure|error)\b/.test(text),
  sarif: (text) => JSON.parse(text).runs[0].results.some(({ level }) => level === "error"),
  markdown: (text) => text.startsWith("## ❌"),
  html: (text) => text.includes('<h1 class="failed">'),
  receipt: (text) => !JSON.parse(text).success,
  github: (text) => /^::error/m.test(text),
};
const REPORTERS = [...Object.keys(FORMATS), "terminal"];

describe.for([
  ["examples/demo.yaml", DEMO, "draw_swatch"],
  ["examples/scenario.yaml", DEMO, "delete_note"],
  ["examples/memory.yaml", MEMORY, "delete_entities"],
  ["shallow", DEMO, "get_weather"],
  ["deep", DEMO, "get_weather"],
  ["shallow", MEMORY, "read_graph"],
] as const)("%s", ([source, server, tool]) => {
  test.for(["none", "errors", "malformed", "breach", "crash", "gone"])(
    `with the fault %s in ${tool}`,
    async (fault) => {
      const { dir, path, read } = scratch();
      const options = { cwd: dir, env: { MEMORY_FILE_PATH: path("memory.jsonl") } };
      const isExample = source.endsWith(".yaml");
      const suite = isExample ? join(ROOT, source) : "suite.yaml";
      if (!isExample) {
        const generated = await workbench(["generate", "-o", suite, "--depth", source, "--", ...server], options);
        expect(generated.code, generated.stderr).toBe(0);
      }
      const reporters = REPORTERS.flatMap((name) => ["--reporter", `${name}=report.${name}`]);
      const run = await workbench(["run", suite, ...reporters, "--", ...MUTANT, fault, tool, ...server], options);
      const isBroken = fault !== "none";
      expect(run.code, run.stdout + run.stderr).toBe(isBroken ? 1 : 0);
      expect(REPORTERS.filter((name) => IS_RED[name](read(`report.${name}`)))).toEqual(isBroken ? REPORTERS : []);
    },
  );
});
