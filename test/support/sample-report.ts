import { diffJson, formatDiff } from "../../src/base/json/diff.js";
import { ExactNumber } from "../../src/base/json/exact-number.js";
import type { Coverage } from "../../src/base/report/coverage.js";
import type { Finding } from "../../src/base/report/finding.js";
import type { Location } from "../../src/base/report/problem.js";
import {
  type AssertionResult,
  countTests,
  REPORT_VERSION,
  type Report,
  type SuiteResult,
  type TestResult,
} from "../../src/base/report/report.js";

export const WEATHER = "tests/weather.yaml";
export const NOTES = "tests/notes.yaml";
export const BIG_ID = "9007199254740993";

/** Text that tries to become markup or a command in every format. */
export const HOSTILE = [
  "HOSTILE \x00\x07\x1b[31mred\x1b[0m \x85\u2028\u202e \ud800 \udfff \ufffe\uffff 😀",
  `]]> </failure> &amp; "'><img src=x onerror="window.pwned=1"> </script><script>window.pwned=1</script> <!--`,
  "```",
  "````` ~~~ </details> a|b a\\|b [link](https://evil.invalid) www.evil.invalid @octocat #1 **bold** {0}",
  "::set-output name=a::b\r::stop-commands::x %0A ##[error]legacy ###[group]x",
  "# heading \\",
].join("\n");

/** Every character that `HOSTILE` holds and no report may. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
export const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x85\u2028\u202e\ud800-\udfff\ufffe\uffff]/u;

export function sampleSuite(name: string, overrides: Partial<SuiteResult> = {}): SuiteResult {
  const serverInfo = { name: "weather-server", version: "1.4.2" };
  return {
    name,
    file: name,
    durationMs: 1234,
    transport: "stdio",
    protocolVersion: "2025-11-25",
    serverInfo,
    ...overrides,
  };
}

export function sampleTest(testId: string, overrides: Partial<TestResult> = {}): TestResult {
  const assertionResults = [{ assertion: { kind: "status", equals: "success" }, passed: true }];
  return { testId, suite: WEATHER, status: "passed", durationMs: 12, assertionResults, ...overrides };
}

export function sampleFinding(overrides: Partial<Finding> = {}): Finding {
  return {
    rule: "stdio/stray-output",
    level: "warning",
    message: "The server wrote a line to stdout that is not JSON-RPC.",
    help: "Write logs to stderr.",
    count: 1,
    ...overrides,
  };
}

export function sampleCoverage(overrides: Partial<Coverage> = {}): Coverage {
  const city = { name: "city", used: true };
  const units = { name: "units", used: false };
  const items: Coverage["items"] = [
    { kind: "tool", name: "get_weather", calls: 6, parameters: [city, units], outcomes: ["success", "error -32602"] },
    { kind: "tool", name: "set_alert", calls: 0, parameters: [{ name: "level", used: false }], outcomes: [] },
    { kind: "resource", name: "weather://stations", calls: 1, parameters: [], outcomes: ["success"] },
    { kind: "prompt", name: "forecast", calls: 2, parameters: [city], outcomes: ["success"] },
  ];
  return { server: "weather-server", covered: 3, total: 4, percent: 75, items, ...overrides };
}

/** A report of these tests, with counts and suites to match. */
export function sampleReport(tests: TestResult[], overrides: Partial<Report> = {}): Report {
  const suites = [...new Set(tests.map(({ suite }) => suite))].map((name) => sampleSuite(name));
  const rest = { durationMs: 2500, snapshotsUpdated: 0, suites, tests, findings: [] };
  return { schemaVersion: REPORT_VERSION, ...countTests(tests), ...rest, ...overrides };
}

export function at(file: string, line: number, lineText: string, marked: string): Location {
  return { file, line, column: lineText.indexOf(marked) + 1, length: marked.length, lineText };
}

export function greenReport(): Report {
  return sampleReport([
    sampleTest("lists-tools", { description: "Offers the documented tools", durationMs: 3.2 }),
    sampleTest("weather-in-oslo", { description: "Answers for a known city", durationMs: 41 }),
    sampleTest("reads-stations", { durationMs: 8 }),
    sampleTest("forecast-prompt", { durationMs: 8.1 }),
  ]);
}

export function failedTest(overrides: Partial<TestResult> = {}): TestResult {
  const expected = { city: "Paris", units: "celsius", wind: 12 };
  const actual = { city: "Paris", units: "fahrenheit", stationId: new ExactNumber(BIG_ID) };
  const assertionResults: AssertionResult[] = [
    { assertion: { kind: "status", equals: "success" }, passed: true },
    {
      assertion: { kind: "equals", path: "$.structuredContent", value: expected },
      passed: false,
      message: "$.structuredContent differs in 3 places.",
      expected,
      actual,
      diff: formatDiff(diffJson(expected, actual), "expected"),
      location: at(WEATHER, 21, "      - kind: equals", "kind: equals"),
    },
    {
      assertion: { kind: "contains", label: "mentions rain", value: "rain" },
      passed: false,
      message: 'No text contains "rain".',
      help: "The match is case-sensitive.",
    },
  ];
  return sampleTest("weather-in-paris", {
    description: "Reports in metric units",
    status: "failed",
    durationMs: 87,
    location: at(WEATHER, 14, "  - id: weather-in-paris", "weather-in-paris"),
    assertionResults,
    evidence: [{ label: "stderr", text: "warn: no units given, using the station's own\n" }],
    frames: [
      { from: "client", timeMs: 0.2, text: '{"jsonrpc":"2.0","id":4,"method":"tools/call"}' },
      { from: "server", timeMs: 86, text: '{"jsonrpc":"2.0","id":4,"result":{"content":[]}}' },
    ],
    rawResult: { structuredContent: actual },
    ...overrides,
  });
}

export function unreachableTest(): TestResult {
  const message = "The server exited with code 1 before it answered initialize.";
  const evidence = [
    { label: "stderr", text: "Error: Cannot find module './dist/notes.js'\n    at node:internal/main" },
  ];
  const problem = { code: "closed", message, help: "Run the command by hand: node dist/notes.js", evidence } as const;
  return sampleTest("connect", {
    suite: NOTES,
    status: "error",
    durationMs: 310,
    assertionResults: [],
    error: message,
    problem,
  });
}

/** Passes, a failure, a retry, a skip, a suite that could not connect, findings and coverage. */
export function mixedReport(): Report {
  const timedOut = { status: "error", durationMs: 5000, assertionResults: [], error: "No answer in 5 s." } as const;
  const tests = [
    ...greenReport().tests,
    failedTest(),
    sampleTest("slow-station", { durationMs: 1840, earlierAttempts: [{ ...timedOut, assertionResults: [] }] }),
    sampleTest("sets-alert", {
      status: "skipped",
      durationMs: 0,
      assertionResults: [],
      skipReason: "Needs an API key",
    }),
    unreachableTest(),
  ];
  const findings = [
    sampleFinding({ count: 3, evidence: [{ label: "stdout", text: "Listening…" }] }),
    sampleFinding({
      rule: "tools/output-schema",
      level: "error",
      message: "The result does not match the tool's outputSchema.",
      help: "Return every required property.",
      tool: "get_weather",
      pointer: "/wind",
      url: "https://modelcontextprotocol.io/specification/2025-11-25/server/tools#output-schema",
    }),
  ];
  const suites = [sampleSuite(WEATHER), { name: NOTES, file: NOTES, durationMs: 310 }];
  return sampleReport(tests, { suites, findings, coverage: [sampleCoverage()] });
}

/** `text` in every field that holds text. */
export function hostileReport(text = HOSTILE): Report {
  const location = { file: text, line: 3, column: 2, length: 9, lineText: text };
  const evidence = [{ label: text, text }];
  const words = { message: text, help: text, location };
  const assertion = { kind: text, label: text };
  const failed = { assertion, passed: false, expected: text, actual: { [text]: text }, diff: text, ...words };
  const attempt = { status: "failed" as const, durationMs: 1, assertionResults: [failed], error: text };
  const frames = [{ from: "server" as const, timeMs: 1, text }];
  const common = { suite: text, description: text, location, evidence, frames, rawResult: text };
  const held = [{ assertion: { ...assertion, text }, passed: true, message: text }];
  const tests = [
    sampleTest(text, { ...common, ...attempt, earlierAttempts: [attempt] }),
    sampleTest(text, { ...common, status: "error", problem: { code: "closed", evidence, ...words } }),
    sampleTest(text, { ...common, status: "skipped", skipReason: text }),
    sampleTest(text, { ...common, assertionResults: held, error: text, earlierAttempts: [attempt] }),
  ];
  const item = {
    kind: "tool" as const,
    name: text,
    calls: 0,
    parameters: [{ name: text, used: false }],
    outcomes: [text],
  };
  return sampleReport(tests, {
    suites: [sampleSuite(text, { transport: text, protocolVersion: text, serverInfo: { name: text, version: text } })],
    findings: [sampleFinding({ rule: text, tool: text, pointer: text, url: `javascript:${text}`, evidence, ...words })],
    coverage: [sampleCoverage({ server: text, items: [item] })],
    strict: true,
    minCoverage: 80,
  });
}

/** `count` tests in suites of 500, with a long tail of durations. Every `failEvery`th fails. */
export function largeReport(count: number, failEvery: number): Report {
  const tests = Array.from({ length: count }, (_, index) => {
    const spread = [37, 61, 89].reduce((sum, prime) => sum + ((index * 17) % prime) / prime, 0);
    const common = { suite: `tests/part-${Math.floor(index / 500)}.yaml`, durationMs: 2 * 10 ** (spread ** 2 / 3) };
    const testId = `case-${index + 1}`;
    return (index + 1) % failEvery === 0 ? failedTest({ testId, ...common }) : sampleTest(testId, common);
  });
  return sampleReport(tests);
}
