// Views in a real Chromium. Every server that a view can reach is the test's own, on loopback.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { agent, suiteOf } from "../agent/support.js";
import { ROOT, startWorkbench, WORKBENCH, workbench } from "../support/cli.js";
import { isolated } from "../support/isolated.js";
import { listening } from "../support/listening.js";
import { need, onPath } from "../support/needs.js";
import { isRunning } from "../support/processes.js";
import { scratch } from "../support/scratch.js";

const CHROME_PATH = process.env.CHROMIUM || onPath("chromium", "chromium-browser");
const FIXTURE = join(ROOT, "test", "fixtures", "views-server.mjs");
const server = (...views: string[]) => ["--", process.execPath, FIXTURE, ...views];
const PNG = "iVBORw0KGgo";

beforeEach(
  (context) => void need(context, CHROME_PATH, "Chromium was not found: put chromium on PATH, or set CHROMIUM"),
);

/** Stands in for the internet, and keeps the path of each request. */
async function peer() {
  const paths: string[] = [];
  const { origin } = await listening((request, response) => {
    paths.push(request.url);
    response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end();
  });
  return { paths, env: { CHROME_PATH, PEER: origin } };
}

const CAUSES = {
  sound: [],
  wrong_mime_type: ["error mime-type"],
  no_handshake: ["error initializes"],
  no_initialized: ["error initializes"],
  client_info: ["error initialize-shape"],
  no_capabilities: ["error app-capabilities"],
  window_openai: ["error initializes"],
  relative_bundle: ["error asset-loads"],
  external_bundle: ["error csp-violation"],
  eval_blocked: ["error csp-violation"],
  draws_nothing: ["error blank"],
  handler_throws: ["error script-error"],
  throws_while_loading: ["error script-error"],
  slow_start: [],
  late_handler: ["warning result-missed"],
  ignores_result: ["warning result-missed", "warning size-reported"],
  clipped: ["warning size-reported"],
  grows: ["warning size-loop"],
  shrinks: ["warning size-loop"],
  presumes_host: [
    "warning error-result",
    "warning permission-optional",
    "warning style-fallback",
    "warning tool-visible",
  ],
  careless: [
    "error mode-offered",
    "error mode-refusal",
    "error modes-declared",
    "error partial-input",
    "note withheld",
    "warning context-merged",
    "warning csp-violation",
    "warning error-result",
    "warning message-shape",
    "warning partial-tolerated",
    "warning teardown-answered",
    "warning waits-for-handshake",
  ],
};

test("check finds each view's own fault and no other, calls each tool once, and shows the views in HTML", async () => {
  const [{ paths, env }, project, names] = [await peer(), scratch(), Object.keys(CAUSES)];
  const { code, json } = await workbench(
    ["check", "--json", "--only", "app", "--allow-tools", names.join(), "--html", "report.html", ...server()],
    { cwd: project.dir, env: { ...env, CALLS: project.path("calls") } },
  );
  const of = (name) => json.findings.filter(({ tool }) => tool === name);
  const found = (name) => of(name).map(({ level, rule }) => `${level} ${rule.replace("apps/", "")}`);
  expect(Object.fromEntries(names.map((name) => [name, found(name).sort()]))).toEqual(CAUSES);
  expect(of("client_info")[0].message).toContain("clientInfo instead of appInfo");
  expect(of("throws_while_loading")[0].message).toContain(
    'still says "Loading" when it has its result. The view threw',
  );
  expect(of("window_openai")[0].message).toContain("window.openai");
  expect(of("relative_bundle")[0].message).toContain("/assets/index.js");
  expect(of("external_bundle")[0].help).toContain(`Add "${env.PEER}" to _meta.ui.csp.resourceDomains`);
  expect([of("grows")[0].message, of("shrinks")[0].message]).toEqual([
    expect.stringContaining("grows"),
    expect.stringContaining("shrinks"),
  ]);
  const statuses = (name) =>
    json.tests.filter(({ testId }) => testId.startsWith(`${name}:`)).map(({ status }) => status);
  expect(statuses("sound")).toEqual(Array(5).fill("passed"));
  expect(statuses("no_handshake")).toEqual(["failed", ...Array(4).fill("skipped")]);
  expect([code, json.errors, paths]).toEqual([1, 0, []]);
  expect(project.read("calls").trim().split("\n").sort()).toEqual(
    names.filter((name) => name !== "wrong_mime_type").sort(),
  );
  expect(project.read("report.html")).toContain(`alt="The view in sound: result" src="data:image/png;base64,${PNG}`);
}, 900_000);

test("a suite uses a view, which reaches only its declared origins and its allowed tools", async () => {
  const { paths, env } = await peer();
  const render = (id, tool, settings, ...assert) => ({
    id,
    act: { method: "tools/call", tool, args: { city: "Seoul" }, render: settings },
    assert,
  });
  const steps = [{ type: "Busan", into: "City" }, { select: "F", in: "Unit" }, { click: "Refresh" }];
  const reach =
    "declared open, undeclared shut, host shut, popup shut, binding shut, erase shut, refresh open, model_only shut";
  const tests = [
    render(
      "used",
      "sound",
      { steps, allowTools: ["refresh"] },
      { kind: "viewText", contains: "Weather in Busan", notContains: "Seoul" },
      { kind: "viewCall", tool: "refresh", args: { city: "Busan", unit: "F" }, equals: 1 },
    ),
    render("confined", "reaches_out", { allowTools: ["refresh", "model_only"] }, { kind: "viewText", contains: reach }),
    render(
      "wrong",
      "sound",
      { steps: [{ click: "Save" }] },
      { kind: "viewText", matches: "Busan" },
      { kind: "viewCall" },
    ),
    render("hidden", "no_handshake", true, { kind: "viewText", contains: "Loading" }),
  ];
  const secrets = { API_KEY: "tidal-basin-2041", API_TOKEN: "maple-quarry-7733" };
  for (const [id, city] of Object.entries(secrets)) {
    const test = render(id, "sound", true, { kind: "viewText", contains: city });
    tests.push({ ...test, act: { ...test.act, args: { city } } });
  }
  const project = scratch({
    "suite.yaml": suiteOf({ transport: "stdio", command: process.execPath, args: [FIXTURE], env: secrets }, ...tests),
  });
  const { json } = await workbench(["run", "--json", "suite.yaml"], {
    cwd: project.dir,
    env: { ...env, CALLS: project.path("calls") },
  });
  const failures = json.tests.map(
    ({ error, assertionResults }) =>
      error ?? assertionResults.filter(({ passed }) => !passed).map(({ message }) => message),
  );
  expect(failures).toEqual([
    [],
    [],
    [
      expect.stringContaining('to match /Busan/, but it shows "Weather in Seoul'),
      "Expected at least 1 call from the view, got 0.",
      'Step 1 could not be taken: nothing visible matches "Save".',
    ],
    [expect.stringContaining("never completes the handshake")],
    [],
    [],
  ]);
  const [, , plain, , ...covered] = json.tests.map(({ screenshot }) => screenshot);
  expect([covered[0].startsWith(PNG), covered[0] === covered[1], covered[0] === plain]).toEqual([true, true, false]);
  expect(paths).toEqual(["/declared"]);
  expect(project.read("calls")).toBe("sound\nrefresh\nreaches_out\nrefresh\nsound\nno_handshake\nsound\nsound\n");
});

test("an agent and the library get the screenshot and the findings", async () => {
  const { raw } = await agent("serve", { flags: ["--all-tools"], env: { CHROME_PATH, PATH: process.env.PATH } });
  const target = { command: process.execPath, args: [FIXTURE] };
  const { content, structuredContent } = await raw("check_view", {
    tool: "client_info",
    args: { city: "Jeju" },
    server: target,
  });
  expect(content[0]).toEqual({ type: "image", mimeType: "image/png", data: expect.stringMatching(PNG) });
  expect(structuredContent).toMatchObject({
    verdict: "failed",
    untrusted: { items: [{ level: "error", name: "apps/initialize-shape" }] },
    reproduce: [expect.stringContaining(`mcp-workbench app client_info '{"city":"Jeju"}' --`)],
  });

  vi.stubEnv("CHROME_PATH", CHROME_PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { checkApp } = await import(pathToFileURL(join(ROOT, "dist", "index.mjs")).href);
  const { findings, tests } = await checkApp(target, "client_info", { args: { city: "Jeju" }, config: false });
  expect([findings.map(({ level, rule }) => `${level} ${rule}`), tests[0].status, tests[0].screenshot]).toEqual([
    ["error apps/initialize-shape"],
    "failed",
    expect.stringMatching(PNG),
  ]);
});

test("Ctrl-C ends a view that hangs, and leaves no browser and no profile", async (context) => {
  need(context, existsSync("/proc") || undefined, "It finds the browser's processes in /proc");
  const [{ paths, env }, temp] = [await peer(), scratch()];
  const { child, done } = startWorkbench(["app", "hangs", ...server()], { env: { ...env, TMPDIR: temp.dir } });
  await vi.waitFor(() => expect(paths).toEqual(["/hanging"]), { timeout: 200_000 });
  const commandOf = (pid) => (existsSync(`/proc/${pid}/cmdline`) ? readFileSync(`/proc/${pid}/cmdline`, "utf8") : "");
  const browser = readdirSync("/proc").filter((pid) => Number(pid) && commandOf(pid).includes(temp.dir));
  expect(browser).not.toEqual([]);
  child.kill("SIGINT");
  expect((await done).code).toBe(130);
  await vi.waitFor(() => expect(browser.map(Number).filter(isRunning)).toEqual([]), { timeout: 30_000 });
  expect(readdirSync(temp.dir)).toEqual([]);
});

test.for([
  { name: "basic-react", tool: "get-time", warnings: [] },
  // It draws only from structuredContent.
  { name: "budget-allocator", tool: "get-budget-data", warnings: ["apps/error-result"] },
])("the official $name renders with no error", async ({ name, tool, warnings }, context) => {
  const folder = resolve(
    process.env.MCPWB_SDKS ?? join(ROOT, ".cache"),
    "example-apps/node_modules/@modelcontextprotocol",
  );
  const program = join(folder, `server-${name}/dist/index.js`);
  need(context, existsSync(program) || undefined, "test/fixtures/install-example-apps.sh has not been run");
  const { dir, path } = scratch();
  const jail = isolated(context, { PATH: "/usr/bin:/bin", HOME: dir, CHROME_PATH });
  const { code, json } = await workbench(
    ["app", tool, "--json", "--screenshot", "view.png", "--", process.execPath, program, "--stdio"],
    { cwd: dir, program: [...jail, process.execPath, WORKBENCH] },
  );
  const found = json.findings.filter(({ rule, level }) => rule.startsWith("apps/") && level !== "note");
  expect([code, json.passed, found.map(({ rule }) => rule)]).toEqual([0, 4, warnings]);
  expect(readFileSync(path("view.png"), "base64")).toBe(json.tests[0].screenshot);
});
