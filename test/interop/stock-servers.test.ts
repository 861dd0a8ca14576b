import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type ConformanceOptions, checkConformance, isSuccess, type Report } from "../../src/faces/library/index.js";
import { SYMPTOMS, symptomOf } from "../../src/wire/protocol/rules/inherited.js";
import { ROOT, workbench } from "../support/cli.js";
import { PYTHON_ENV } from "../support/python.js";
import { scratch } from "../support/scratch.js";
import { SDKS, stockCommand, stockOverHttp } from "../support/sdks.js";

const SUITE = join(ROOT, "test/fixtures/stock-suite.yaml");
const ORIGIN = "http/origin-validated";
const CALLS = { allowTools: ["get_weather", "add", "count_up"] };
// One run starts at once and the next slowly, in turn.
const RUNS = Number(process.env.MCPWB_SDK_RUNS ?? 2);
// Longer than all that is waited for before the next opening request is sent.
const SLOW_START_S = 1.5;

async function overStdio(command: string[], delay: number, options: ConformanceOptions) {
  const tally = scratch().path("starts");
  const args = ["-c", `printf x >>"$0"; sleep ${delay}; exec "$@"`, tally, ...command];
  const report = await checkConformance({ command: "sh", args, env: PYTHON_ENV }, options);
  return { report, starts: readFileSync(tally).length };
}

const verdictOf = ({ findings, tests }: Report) => ({
  findings: findings.map(({ rule, level, message }) => `${level} ${rule} ${message}`).sort(),
  tests: tests.map(({ suite, testId, status }) => `${suite} ${testId} ${status}`),
});

/** What the author is asked to fix. */
const ownFaults = ({ findings }: Report): string[] => [
  ...new Set(
    findings.flatMap(({ rule, level, inherited, minor }) => (inherited || minor || level === "note" ? [] : rule)),
  ),
];

test("the table of inherited findings names no SDK that is not run here", () => {
  expect(new Set(SYMPTOMS.flatMap(({ sdks }) => sdks))).toEqual(new Set(SDKS.map(({ name }) => name)));
});

describe.for(SDKS)("a stock server on $name", (sdk) => {
  test("passes conformance however it starts, and inherits just what the table says", {
    timeout: RUNS * 300_000,
  }, async (context) => {
    const command = stockCommand(context, sdk);
    const url = await stockOverHttp(context, sdk);
    const run = (index: number) =>
      Promise.all([
        overStdio(command, index % 2 ? SLOW_START_S : 0, CALLS).then(({ report }) => report),
        checkConformance({ url }, CALLS),
      ]);
    const [stdio, http] = await run(0);
    for (let index = 1; index < RUNS; index++)
      expect.soft((await run(index)).map(verdictOf)).toEqual([stdio, http].map(verdictOf));

    const reports = [stdio, http];
    if (sdk.name === "Go") {
      reports.push(await checkConformance({ url: await stockOverHttp(context, sdk, { STATELESS: "1" }) }, CALLS));
      // Otherwise it is folded into the exit on text that is not JSON.
      reports.push((await overStdio(command, 0, { only: ["jsonrpc/invalid-request"] })).report);
    }
    expect.soft(stdio.suites[0].name).toBe(sdk.newest);
    expect.soft([ownFaults(stdio), ownFaults(http)]).toEqual([[], sdk.ownOverHttp ?? []]);
    for (const report of reports) expect.soft(isSuccess(report)).toBe(!ownFaults(report).includes(ORIGIN));
    const shown = reports.flatMap(({ findings, suites: [{ transport }] }) =>
      findings.flatMap((finding) => (finding.inherited && symptomOf(finding.rule, finding, transport)) ?? []),
    );
    expect(SYMPTOMS.filter((each) => shown.includes(each))).toEqual(
      SYMPTOMS.filter(({ sdks }) => sdks.includes(sdk.name)),
    );
  });

  // Go and Java exit on malformed input, and have to be started again.
  test("is started at most three times for the newest revisions", async (context) => {
    const options = { newestOnly: true, ignore: ["jsonrpc/parse-error", "jsonrpc/invalid-request"] };
    const { report, starts } = await overStdio(stockCommand(context, sdk), SLOW_START_S, options);
    expect(report.suites.map(({ name }) => name)).toEqual([...new Set([sdk.newest, "2025-11-25"])]);
    expect(isSuccess(report)).toBe(true);
    expect(starts).toBeLessThanOrEqual(3);
  });

  if (sdk.originSetting) {
    test("fails without its check of Origin, and is told the setting", async (context) => {
      const url = await stockOverHttp(context, sdk, { ANY_ORIGIN: "1" });
      expect((await checkConformance({ url }, { only: [ORIGIN] })).findings).toContainEqual(
        expect.objectContaining({ rule: ORIGIN, help: expect.stringContaining(sdk.originSetting) }),
      );
    });
  }

  test.for(["stdio", "HTTP"])("passes run and bench over %s", async (transport, context) => {
    const target =
      transport === "HTTP" ? ["--url", await stockOverHttp(context, sdk)] : ["--", ...stockCommand(context, sdk)];
    const revisions = new Set(["2025-11-25", sdk.name === "Go" && transport === "HTTP" ? "2025-11-25" : sdk.newest]);
    // That SDK answers it with HTTP 400 and no response, which leaves a test of it nothing to judge.
    const unjudged = sdk.name === "Go" && transport === "HTTP" ? ["unknown-method"] : [];
    for (const command of [
      ["run", SUITE, "--protocol-version", [...revisions].join()],
      ["bench", "--tool", "count_up", "--calls", "40", "--concurrency", "4"],
    ]) {
      const { code, json } = await workbench([...command, "--json", ...target], { env: PYTHON_ENV });
      const failing = json.tests.filter(({ status }) => status !== "passed");
      expect(failing).toMatchObject(command[0] === "run" ? unjudged.map((testId) => ({ testId })) : []);
      expect(json.findings.filter(({ level }) => level === "error")).toEqual([]);
      for (const { inherited = [sdk.name] } of json.findings) expect(inherited).toContain(sdk.name);
      expect(code).toBe(failing.length > 0 ? 1 : 0);
    }
  });
});
