// What is known of MCP Apps without a browser.
import { expect, test } from "vitest";
import {
  check,
  checkConformance,
  diffSnapshots,
  isSuccess,
  lintServer,
  runSuite,
  takeSnapshot,
} from "../../src/faces/library/index.js";
import { workbench } from "../support/cli.js";
import { modelOnHttp, modelOnStdio } from "../support/model-server.js";
import { scratch } from "../support/scratch.js";
import { kitServer } from "../support/servers.js";
import { APP_FAULTS } from "./app-faults.js";

const revisions = ["2025-11-25"];
const served = async (...faults: string[]) => ({ url: (await modelOnHttp({ revisions, apps: true, faults })).url });
const said = ({ findings }) => findings.map(({ level, rule, message }) => `${level} ${rule}: ${message}`);

test.for(APP_FAULTS)("%s is found as %s, and as nothing else", async ([fault, rule, level, words]) => {
  const only = ["apps", "resources/listed-readable", "resources/read-*"];
  const report = await checkConformance(await served(fault), {
    protocolVersion: "2025-11-25",
    only,
    allowTools: ["chart"],
  });
  expect(report.findings).toMatchObject([{ rule, level, message: expect.stringContaining(words) }]);
  expect(isSuccess(report)).toBe(level !== "error");
});

test("inspect shows views and visibility, and a plain host sees neither", async () => {
  const { url } = await served();
  const [shown, plain] = await Promise.all(
    [[], ["--plain-host"]].map((more) => workbench(["inspect", "--url", url, ...more])),
  );
  expect(shown.stdout).toContain("view ui://model/chart.html · model and apps\n  redraw()\n      apps only");
  expect(plain.stdout).not.toMatch(/redraw|view ui:/);
});

test("lint leaves out a tool that the model never sees, unless the host is plain", async () => {
  const target = await served("lists-app-only-tools-to-all");
  const linted = async (plainHost: boolean) =>
    (await lintServer(target, { plainHost })).tests.map(({ testId }) => testId);
  expect(await linted(false)).toSatisfy((tools) => tools.includes("chart") && !tools.includes("redraw"));
  expect(await linted(true)).toContain("redraw");
});

test("a suite declares the extension only if it asks to", async () => {
  const { url } = await served();
  const suite = (client: object) =>
    JSON.stringify({
      apiVersion: "mcp-workbench.dev/v0alpha1",
      server: { url },
      client,
      tests: [{ id: "redraw", act: { method: "tools/call", tool: "redraw" } }],
    });
  const { path } = scratch({ "plain.yaml": suite({}), "apps.yaml": suite({ apps: true }) });
  const { tests } = await runSuite([path("plain.yaml"), path("apps.yaml")]);
  expect(tests.map(({ status }) => status === "passed").sort()).toEqual([false, true]);
  expect(tests.find(({ status }) => status === "passed")?.suite).toContain("apps");
});

test("diff covers a tool's view, its CSP and its visibility", async () => {
  const protocolVersion = "2025-11-25";
  const before = await takeSnapshot(await served(), { protocolVersion });
  const after = async (fault: string) =>
    said(await diffSnapshots(before, await takeSnapshot(await served(fault), { protocolVersion })));
  const view = 'The view "ui://model/chart.html"';
  expect(await after("none")).toEqual([]);
  expect(await after("csp-widened")).toEqual([
    `warning diff/view-access-widened: ${view} now has "https://cdn.example.invalid" in csp.connectDomains.`,
  ]);
  expect(await after("hidden-from-the-model")).toEqual([
    'error diff/visibility-narrowed: The tool "chart" is no longer visible to the model.',
  ]);
  expect(await after("relative-bundle")).toEqual([
    `note diff/view-changed: ${view} has other HTML under the same URI.`,
  ]);
  expect(await after("view-listed-but-unreadable")).toEqual([`error diff/view-broken: ${view} can no longer be read.`]);
});

test("a contract from before the extension shows no change in an unchanged server, nor does a new one", async () => {
  const target = modelOnStdio({ revisions, apps: true });
  const protocolVersion = "2025-11-25";
  const [old, now] = await Promise.all(
    [true, false].map((plainHost) => takeSnapshot(target, { plainHost, protocolVersion })),
  );
  expect(JSON.stringify(old)).not.toMatch(/"apps"|"views"|redraw/);
  const { path, dir } = scratch({ "old.json": JSON.stringify(old), "now.json": JSON.stringify(now) });
  const reports = await Promise.all([
    workbench(["diff", "old.json", "--json", "--", target.command, ...target.args], { cwd: dir }).then(
      ({ json }) => json,
    ),
    diffSnapshots(old, now),
    ...["old.json", "now.json"].map((file) =>
      check(target, { contract: path(file), only: ["apps/mime-type", "diff"], protocolVersion }),
    ),
  ]);
  for (const report of reports)
    expect([said(report), report.tests.some(({ testId }) => testId === "tool chart")]).toEqual([[], true]);
});

test("a tool that only a plain host gets is not taken for removed, until it is", async () => {
  const [command, ...args] = kitServer(`let hasApps;
    const tool = (name, _meta) => ({ name, inputSchema: { type: "object" }, _meta });
    serve({ handlers: {
      initialize({ protocolVersion, capabilities }) {
        hasApps = capabilities.extensions?.["io.modelcontextprotocol/ui"];
        return { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "kit", version: "1" } };
      },
      "tools/list": () => ({ tools: [hasApps ? tool("chart", { ui: { visibility: ["model"] } }) : tool(process.argv.at(-1))] }),
    } });`);
  const take = (name, plainHost) =>
    takeSnapshot({ command, args: [...args, name] }, { plainHost, protocolVersion: "2025-11-25" });
  const [old, same, renamed] = await Promise.all([take("table", true), take("table", false), take("grid", false)]);
  const { path } = scratch({ "same.json": JSON.stringify(same) });
  expect((await diffSnapshots(old, path("same.json"))).findings).toEqual([]);
  expect((await diffSnapshots(old, renamed)).findings).toContainEqual(
    expect.objectContaining({ level: "error", tool: "table" }),
  );
});
