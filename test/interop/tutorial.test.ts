import { readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { runAction } from "../support/action.js";
import { ROOT, WORKBENCH, workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";

const PAGE = readFileSync(join(ROOT, "docs/tutorial.md"), "utf8");

test("the tutorial works as it is written", async () => {
  const [project, bin] = [scratch(), scratch()];
  symlinkSync(WORKBENCH, bin.path("mcp-workbench"));
  // npm needs the real home for its settings, and must not take this checkout for the project.
  const env = {
    PATH: bin.dir + delimiter + process.env.PATH,
    HOME: process.env.HOME,
    npm_config_local_prefix: undefined,
  };
  const blocks = [...PAGE.matchAll(/^```(\w+)\n([\s\S]*?)\n```/gm)];
  const codes = [];
  for (const [position, { 1: language, 2: text, index }] of blocks.entries()) {
    if (language === "sh") {
      const { code, stdout, stderr } = await workbench([text], { cwd: project.dir, env, program: ["sh", "-ec"] });
      const [, next, shown] = blocks[position + 1] ?? [];
      if (next === "text") expect(stdout).toContain(shown);
      else expect(code, stdout + stderr).toBe(0);
      codes.push(code);
    } else if (language === "diff") {
      const [before, after] = text.split("\n").map((line) => line.slice(1));
      expect(project.read("server.mjs")).toContain(before);
      project.write("server.mjs", project.read("server.mjs").replace(before, after));
    } else if (language !== "text") {
      const [, file] = [...PAGE.slice(0, index).matchAll(/ as `([^`]+)`/g)].at(-1);
      project.write(file, `${text}\n`);
    }
  }
  expect(codes).toEqual([0, 1, 1, 0, 0, 1, 0]);
  const { code, log } = await runAction({}, { workspace: project.dir });
  expect([code, log]).toEqual([0, expect.stringMatching(/✓ suite[\s\S]*PASS/)]);
});
