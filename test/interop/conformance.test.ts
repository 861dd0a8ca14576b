// The errors of the reference servers and the Python SDKs, as "Official SDKs" in docs/conformance.md tells them.
import { expect, test } from "vitest";
import { type ConformanceOptions, checkConformance, type Target } from "../../src/faces/library/index.js";
import { PYTHON_ENV, pythonOverHttp, pythonServer } from "../support/python.js";
import { scratch } from "../support/scratch.js";
import { everythingOverHttp, referenceServer } from "../support/servers.js";

const ORIGIN = "http/origin-validated";
const PYTHON = ["lifecycle/negotiated-capabilities"];

const started = ([command, ...args]: string[], env?: Record<string, string>): Target => ({ command, args, env });

async function expectErrors(target: Target, options: ConformanceOptions, rules: string[]) {
  const { findings, errors, suites } = await checkConformance(target, options);
  expect(new Set(findings.flatMap(({ level, rule }) => (level === "error" ? rule : [])))).toEqual(new Set(rules));
  expect(errors).toBe(0);
  expect(suites.map(({ name }) => name)).toEqual(["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]);
}

// Never gzip-file-as-resource, which downloads from the internet.
const EVERYTHING = {
  allowTools: ["echo", "get-resource-*", "get-structured-content", "get-sum", "get-tiny-image", "trigger-long-*"],
  toolArguments: { "trigger-long-running-operation": { duration: 0.6, steps: 3 } },
};

test("server-everything over stdio", async () => {
  await expectErrors(started(referenceServer("everything")), EVERYTHING, []);
});

test("server-everything over Streamable HTTP", async () => {
  const url = await everythingOverHttp("streamableHttp");
  await expectErrors({ url }, EVERYTHING, [ORIGIN, "http/session-ended-404"]);
});

test("server-everything over HTTP+SSE, which is detected", async () => {
  await expectErrors({ url: await everythingOverHttp("sse") }, {}, ["sse/origin-validated"]);
});

test("server-filesystem", async () => {
  await expectErrors(started([...referenceServer("filesystem"), scratch().dir]), { allowTools: ["list_*"] }, []);
});

test("server-memory", async () => {
  const env = { MEMORY_FILE_PATH: scratch().path("memory.jsonl") };
  await expectErrors(started(referenceServer("memory"), env), { allowTools: ["*"] }, []);
});

test.for(["mcp", "fastmcp"] as const)("Python's %s", async (sdk, context) => {
  const options = { allowTools: ["get_weather", "add", "count_up", "ask_name"] };
  await expectErrors(started(pythonServer(context, sdk), PYTHON_ENV), options, PYTHON);
  const url = await pythonOverHttp(context, sdk, "streamable-http");
  await expectErrors({ url }, options, sdk === "fastmcp" ? [...PYTHON, ORIGIN] : PYTHON);
});
