// Checks the published servers of docs/conformance.md. Words on the command line pick servers by name.
// These programs try to reach the internet, so each gets a network namespace that has only loopback.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";

const ROOT = dirname(import.meta.dirname);
const CACHE = join(ROOT, ".cache", "published");
const NOWHERE = "http://127.0.0.1:9";
const TOKEN = "made-up-token";
const KUBECONFIG = {
  apiVersion: "v1",
  kind: "Config",
  clusters: [{ name: "stub", cluster: { server: NOWHERE } }],
  contexts: [{ name: "stub", context: { cluster: "stub" } }],
  "current-context": "stub",
};

const playwright = { name: "@playwright/mcp", version: "0.0.83" };
const context7 = { name: "@upstash/context7-mcp", version: "4.1.1", env: { CONTEXT7_API_URL: NOWHERE } };
const SERVERS = [
  { ...playwright, command: ".bin/playwright-mcp --headless" },
  {
    ...playwright,
    command: ".bin/playwright-mcp --headless --port 8931 --host 127.0.0.1",
    url: "http://localhost:8931/mcp",
  },
  { ...context7, command: ".bin/context7-mcp" },
  { ...context7, command: ".bin/context7-mcp --transport http --port 8931", url: "http://127.0.0.1:8931/mcp" },
  {
    name: "chrome-devtools-mcp",
    version: "1.11.0",
    command: ".bin/chrome-devtools-mcp --no-usage-statistics --no-performance-crux",
    env: { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1" },
  },
  {
    name: "@supabase/mcp-server-supabase",
    version: "0.13.0",
    command: `.bin/mcp-server-supabase --api-url ${NOWHERE} --features account,database`,
    env: { SUPABASE_ACCESS_TOKEN: TOKEN },
  },
  {
    name: "@notionhq/notion-mcp-server",
    version: "2.5.2",
    command: ".bin/notion-mcp-server",
    env: { NOTION_TOKEN: TOKEN, BASE_URL: NOWHERE },
  },
  {
    name: "@zereight/mcp-gitlab",
    version: "2.1.64",
    command: ".bin/mcp-gitlab",
    env: { GITLAB_PERSONAL_ACCESS_TOKEN: TOKEN, GITLAB_API_URL: NOWHERE, GITLAB_DISABLE_VERSION_CHECK: "true" },
  },
  {
    name: "firecrawl-mcp",
    version: "3.26.0",
    command: ".bin/firecrawl-mcp",
    env: { FIRECRAWL_API_KEY: TOKEN, FIRECRAWL_API_URL: NOWHERE },
  },
  { name: "@softeria/ms-365-mcp-server", version: "0.155.0", command: ".bin/ms-365-mcp-server" },
  { name: "mongodb-mcp-server", version: "3.0.4", command: ".bin/mongodb-mcp-server --telemetry disabled" },
  {
    name: "kubernetes-mcp-server-linux-amd64",
    version: "0.0.67",
    command: "kubernetes-mcp-server-linux-amd64/bin/kubernetes-mcp-server-linux-amd64 --kubeconfig kubeconfig.json",
  },
  {
    name: "slack-mcp-server-linux-amd64",
    version: "1.3.0",
    command: "slack-mcp-server-linux-amd64/bin/slack-mcp-server-linux-amd64 --transport stdio --no-cache",
    env: { SLACK_MCP_XOXP_TOKEN: "demo" },
  },
  {
    name: "@modelcontextprotocol/server-budget-allocator",
    version: "2.0.3",
    command: ".bin/mcp-budget-allocator-server --stdio",
  },
];

function install(servers) {
  const missing = servers.filter(({ name, version }) => {
    const file = join(CACHE, "node_modules", name, "package.json");
    return !existsSync(file) || JSON.parse(readFileSync(file, "utf8")).version !== version;
  });
  if (missing.length === 0) return;
  const packages = missing.map(({ name, version }) => `${name}@${version}`);
  const flags = ["--prefix", CACHE, "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...flags, ...packages], { stdio: ["ignore", 2, 2] });
}

/** Runs `check`, keeps its output and report, and returns the server's row. */
function check({ name, version, command, url, env = {} }) {
  const transport = url ? "HTTP" : "stdio";
  const saved = join(CACHE, `${name.replace("/", "-")}-${transport}`);
  const [program, ...args] = command.split(" ");
  const isolated = ["--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  const workbench = [
    process.execPath,
    join(ROOT, "dist", "mcp-workbench.js"),
    "check",
    `--reporter=json=${saved}.json`,
  ];
  const variables = Object.entries({ DO_NOT_TRACK: "1", ...env }).map((pair) => `--env=${pair.join("=")}`);
  const target = [...(url ? ["--url", url] : []), "--", join(CACHE, "node_modules", program), ...args];
  const home = mkdtempSync(join(tmpdir(), "published-"));
  writeFileSync(join(home, "kubeconfig.json"), JSON.stringify(KUBECONFIG));
  rmSync(`${saved}.json`, { force: true });
  const { stdout, stderr, error } = spawnSync("unshare", [...isolated, ...workbench, ...variables, ...target], {
    cwd: home,
    env: { HOME: home, PATH: [dirname(process.execPath), "/usr/sbin:/usr/bin:/sbin:/bin"].join(delimiter) },
    encoding: "utf8",
  });
  rmSync(home, { recursive: true, force: true });
  const verdict = /^(?:PASS|FAIL)\b/m.exec(stdout ?? "")?.[0];
  if (!verdict) throw new Error(`${name} could not be checked: ${error?.message ?? stderr}`);
  writeFileSync(`${saved}.txt`, stdout);
  const { findings } = JSON.parse(readFileSync(`${saved}.json`, "utf8"));
  const rules = (level) => {
    const own = findings.filter((each) => each.level === level && !each.inherited && !each.minor);
    return [...new Set(own.map(({ rule }) => `\`${rule}\``))].join(", ");
  };
  return `| \`${name}\` ${version} | ${transport} | ${verdict} | ${rules("error")} | ${rules("warning")} |`;
}

const words = process.argv.slice(2);
const chosen = SERVERS.filter(({ name }) => words.length === 0 || words.some((word) => name.includes(word)));
if (chosen.length === 0) throw new Error(`No server's name contains ${words.join(" or ")}.`);
if (process.platform !== "linux" || process.arch !== "x64" || Number.parseInt(process.versions.node, 10) < 24)
  throw new Error("These servers need Linux on x64, and Node 24 or later.");
mkdirSync(CACHE, { recursive: true });
install(chosen);
console.log("| Package | Transport | Verdict | Errors | Warnings |\n|---|---|---|---|---|");
for (const server of chosen) console.log(check(server));
