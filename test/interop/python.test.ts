import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT, workbench } from "../support/cli.js";
import { PYTHON_ENV, pythonOverHttp, pythonServer } from "../support/python.js";
import { scratch } from "../support/scratch.js";

const SUITE = join(ROOT, "test/fixtures/python/suite.yaml");
const withStatus = (report, wanted) =>
  report.tests.filter(({ status }) => status === wanted).map(({ testId }) => testId);

describe.for(["mcp", "fastmcp"] as const)("Python's %s", (sdk) => {
  test.for(["shallow", "deep"])(
    "runs a %s generated suite unedited, and calls only what is permitted",
    async (depth, context) => {
      const server = pythonServer(context, sdk);
      const { dir, path } = scratch();
      const options = { cwd: dir, env: { ...PYTHON_ENV, TRIPWIRE: path("called") } };
      const generated = await workbench(["generate", "-o", "suite.yaml", "--depth", depth, "--", ...server], options);
      expect(generated.code, generated.stderr).toBe(0);
      const { code, json } = await workbench(["run", "suite.yaml", "--json"], options);
      expect(withStatus(json, "passed")).toEqual(
        expect.arrayContaining(["tools-list", "tool-get-weather", "tool-add", "tool-count-up", "resource-welcome"]),
      );
      expect(withStatus(json, "skipped").sort()).toEqual(["prompt-greet", "tool-ask-name", "tool-fell-trees"]);
      expect(code).toBe(0);
      expect(existsSync(path("called"))).toBe(false);

      await workbench(["call", "fell_trees", "count=1", "--", ...server], options);
      expect(existsSync(path("called"))).toBe(true);
    },
  );

  test.for(["stdio", "streamable-http", "sse"] as const)(
    "is inspected and passes one suite over %s",
    async (transport, context) => {
      const target =
        transport === "stdio"
          ? ["--", ...pythonServer(context, sdk)]
          : ["--url", await pythonOverHttp(context, sdk, transport)];
      const inspected = await workbench(["inspect", "--json", ...target], { env: PYTHON_ENV });
      expect(inspected.json).toMatchObject({
        transport,
        protocolVersion: "2025-11-25",
        serverInfo: { name: "orchard" },
      });
      expect(inspected.json.resourceTemplates).toMatchObject([{ uriTemplate: "orchard://rows/{row}" }]);
      const { code, json } = await workbench(["run", SUITE, "--json", ...target], { env: PYTHON_ENV });
      expect(json.tests.filter(({ status }) => status !== "passed")).toEqual([]);
      expect([json.passed, code]).toEqual([7, 0]);
    },
  );
});
