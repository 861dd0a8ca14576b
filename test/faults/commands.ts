import { join } from "node:path";
import { ROOT, WORKBENCH } from "../support/cli.js";

export type Target = { command: string; args: string[] } | { url: string };

export interface Setting {
  target: Target;
  timeoutMs: number;
  startupMs: number;
}

export interface Command {
  /** The request that it is there to make, at which a fault strikes. */
  method: string;
  /** The script and its arguments. */
  line(setting: Setting): string[];
  files?(setting: Setting): Record<string, string>;
  /** What it reads from stdin. */
  input?: string;
  /** The file that it writes. */
  output?: string;
  isStdioOnly?: boolean;
}

export function targetFlags(target: Target): string[] {
  return "url" in target ? ["--url", target.url] : ["--", target.command, ...target.args];
}

function ours(method: string, words: string, more?: Partial<Command>): Command {
  const line = ({ target, timeoutMs, startupMs }: Setting) => [
    WORKBENCH,
    ...words.split(" "),
    ...`--detailed-exit-codes --timeout ${timeoutMs} --max-time ${2 * timeoutMs} --startup-timeout ${startupMs}`.split(
      " ",
    ),
    ...targetFlags(target),
  ];
  return { method, line, output: /\bout\.\w+/.exec(words)?.[0], ...more };
}

const SUITE = `apiVersion: mcp-workbench.dev/v0alpha1
server: { command: replaced }
tests:
  - id: t
    act: { method: tools/call, tool: t, args: { v: a } }
    assert: [{ kind: status, equals: success }]
`;
const CONTRACT = JSON.stringify({ contractVersion: 1, tools: [{ name: "t", inputSchema: { type: "object" } }] });

export const COMMANDS = {
  inspect: ours("tools/list", "inspect"),
  call: ours("tools/call", "call t v=a"),
  read: ours("resources/read", "read x://r"),
  prompt: ours("prompts/get", "prompt p"),
  shell: ours("tools/call", "shell", { input: "call t v=a\n" }),
  // The hostile server does not check Origin.
  check: ours("tools/list", "check --ignore http/origin-validated --reporter json=out.json"),
  run: ours("tools/call", "run suite.yaml --reporter json=out.json --html page.html", {
    files: () => ({ "suite.yaml": SUITE }),
  }),
  generate: ours("tools/list", "generate -o out.yaml"),
  conformance: ours(
    "tools/call",
    "conformance --protocol-version 2025-11-25 --only tools,pagination,jsonrpc/request-answered --allow-tools t --reporter json=out.json",
  ),
  lint: ours("tools/list", "lint --reporter json=out.json"),
  fuzz: ours("tools/call", "fuzz --allow-tools t --calls 3 --seed 1 --reporter json=out.json"),
  app: ours("tools/call", "app t v=a --reporter json=out.json"),
  snapshot: ours("tools/list", "snapshot -o out.json"),
  diff: ours("tools/list", "diff old.json --reporter json=out.json", { files: () => ({ "old.json": CONTRACT }) }),
  bench: ours("tools/call", "bench --tool t v=a --calls 3 --warmup 0 --reporter json=out.json"),
  // The test puts the recorder between this host and the server.
  record: ours("tools/call", "call t v=a"),
  "mcp-probe": {
    method: "tools/call",
    line: ({ timeoutMs }) => [
      join(ROOT, "dist", "mcp-probe.js"),
      ...`run --config probe.json --report out.json --protocol-version 2025-11-25 --timeout-ms ${timeoutMs}`.split(" "),
    ],
    files: ({ target }) => ({
      "probe.json": JSON.stringify({
        version: 2,
        server: "url" in target ? { http: target } : target,
        scenarios: [
          { name: "t", steps: [{ call_tool: { name: "t", arguments: { v: "a" } }, expect: { result: {} } }] },
        ],
      }),
    }),
    output: "out.json",
  },
  "mcp-breakbench": {
    method: "tools/call",
    line: () => [
      join(ROOT, "dist", "mcp-breakbench.js"),
      ..."run bench.json --json-out out.json --html-out page.html".split(" "),
    ],
    files: ({ target, timeoutMs, startupMs }) => ({
      "bench.json": JSON.stringify({
        server: target,
        allow_tools: ["t"],
        limits: {
          initialization_timeout_seconds: Math.min(30, startupMs / 1000),
          discovery_timeout_seconds: 30,
          default_timeout_seconds: Math.min(30, timeoutMs / 1000),
          max_tools: 10_000,
        },
        cases: [{ id: "t", tool: "t", arguments: { v: "a" } }],
      }),
    }),
    output: "out.json",
    isStdioOnly: true,
  },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof COMMANDS;
