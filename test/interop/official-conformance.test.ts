import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { ROOT, workbench } from "../support/cli.js";
import { need } from "../support/needs.js";

const SUITE = join(ROOT, "node_modules", "@modelcontextprotocol", "conformance");
// The suite's servers would listen on every interface.
const LOOPBACK_ONLY = pathToFileURL(join(ROOT, "test", "fixtures", "loopback-only.mjs")).href;
const DRIVER = relative(ROOT, join(ROOT, "test", "fixtures", "conformance-client.mjs"));
const CLIENT_CREDENTIALS = ["auth/client-credentials-basic", "auth/client-credentials-jwt"];

test.for([
  ["2025-11-25", 18],
  ["2026-07-28", 32],
] as const)("the client passes the official scenarios of %s", async ([revision, count], context) => {
  const suiteNode =
    process.env.MCPWB_NODE22 || (Number.parseInt(process.versions.node, 10) >= 22 ? process.execPath : undefined);
  const node = need(context, suiteNode, "the official suite needs Node 22 or later: name one in MCPWB_NODE22");
  const requirements = load(readFileSync(join(SUITE, "requirements", `${revision}.yaml`), "utf8"));
  const { client: required } = requirements as { client: string[] };
  expect(required).toHaveLength(count);

  // The suite starts all its clients at once, so each is given long.
  const { code, stdout, stderr } = await workbench(
    ["client", "--requirements", revision, "--timeout", "240000", "--command", `"${process.execPath}" ${DRIVER}`],
    { program: [node, "--import", LOOPBACK_ONLY, join(SUITE, "dist", "index.js")], cwd: ROOT },
  );
  const summary = stdout.slice(stdout.indexOf("SUITE SUMMARY"));
  const passed = [...summary.matchAll(/^✓ (\S+): [1-9]\d* passed, 0 failed$/gm)].map(([, name]) => name);
  const missed = [...required, ...CLIENT_CREDENTIALS].filter((name) => !passed.includes(name));
  expect(missed, `${summary}\n${stderr.slice(-2000)}`).toEqual([]);
  expect(code).toBe(0);
});
