import { expect, test } from "vitest";
import { call, suite } from "../scenarios/project.js";
import { WORKBENCH, workbench } from "../support/cli.js";
import { needPosix } from "../support/platform.js";

test("validate reads a suite from a pipe", async (context) => {
  needPosix(context, "devices");
  const input = suite({ server: { command: "node" }, tests: [{ id: "a", act: call("t") }] });
  const program = ["sh", "-c", 'cat | "$@"', "sh", process.execPath, WORKBENCH];
  const { code, stdout } = await workbench(["validate", "/dev/stdin"], { input, program });
  expect([code, stdout]).toEqual([0, expect.stringContaining("1 test")]);
});
