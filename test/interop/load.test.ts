import { expect, test } from "vitest";
import { ROOT, workbench } from "../support/cli.js";
import { startDemoHttp } from "../support/demo.js";
import { httpFixture } from "../support/http-fixture.js";
import { everythingOverHttp, referenceServer } from "../support/servers.js";

const bench = (words: string, ...rest: string[]) => workbench(["bench", "--json", ...words.split(" "), ...rest]);
const ofServer = ({ findings }) => findings.filter(({ rule, level }) => level === "error" && !rule.startsWith("load/"));

test.for(["stdio", "streamableHttp", "sse"] as const)(
  "server-everything over %s, both ways of pacing",
  async (mode) => {
    const target =
      mode === "stdio" ? ["--", ...referenceServer("everything")] : ["--url", await everythingOverHttp(mode)];
    for (const pace of ["--concurrency 16", "--rate 200"]) {
      const { code, json, stderr } = await bench(`--tool get-sum a=1 b=2 --calls 120 ${pace}`, ...target);
      expect({ code, stderr, findings: ofServer(json) }).toEqual({ code: 0, stderr: "", findings: [] });
      expect(json.load).toMatchObject({ calls: 120, errors: 0, arguments: { a: 1, b: 2 } });
    }
  },
);

test("the example suite, with input requests and tasks, in the stateless revision over HTTP", async ({
  onTestFinished,
}) => {
  const { url, stop } = await startDemoHttp();
  onTestFinished(stop);
  const words = `--concurrency 4 --calls 200 --warmup 0 --protocol-version 2026-07-28 --url ${url}`;
  const { code, json } = await bench(words, "--suite", `${ROOT}/examples/demo.yaml`);
  expect(json.tests.filter(({ status }) => status !== "passed" && status !== "skipped")).toEqual([]);
  expect({ code, calls: json.load.calls }).toEqual({ code: 0, calls: 200 });
  expect(json.load.operations.length).toBeGreaterThan(10);
});

test("an HTTP server that sheds load has its statuses counted apart", async () => {
  let calls = 0;
  const { url } = await httpFixture((exchange) => {
    if (exchange.method !== "tools/call" || ++calls % 4 > 1) return false;
    exchange.status(calls % 4 === 0 ? 429 : 503);
    return true;
  });
  const { code, json } = await bench(`--tool t --calls 40 --concurrency 4 --warmup 0 --url ${url}`);
  expect(code).toBe(1);
  const kinds = Object.fromEntries(json.load.errorKinds.map(({ kind, count }) => [kind, count]));
  expect(kinds).toEqual({ "http 429": 10, "http 503": 10 });
});
