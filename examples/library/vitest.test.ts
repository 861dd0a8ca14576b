// npx vitest run --root examples/library
import { fileURLToPath } from "node:url";
import { type CustomAssertion, connect, isSuccess, renderReport, runSuite, type Target } from "mcpwb";
import { expect, onTestFinished, test } from "vitest";

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));
const target: Target = { command: process.execPath, args: [pathOf("../../dist/mcp-workbench-demo.js")] };

test("a countdown reports each step", async () => {
  const server = await connect(target);
  onTestFinished(() => server.close());

  const steps: unknown[] = [];
  await server.callTool("count_down", { steps: 3, intervalMs: 10 }, { onProgress: (step) => steps.push(step) });
  expect(steps).toHaveLength(3);
});

const namesCity: CustomAssertion = {
  kind: "namesCity",
  check({ assertion, result }) {
    expect(result?.structuredContent).toMatchObject({ city: assertion.city });
    return true;
  },
};

test("a suite passes, with an assertion kind of our own", async () => {
  const options = { target, assertions: [namesCity], vars: { city: "Busan" } };
  const report = await runSuite(pathOf("weather.suite.json"), options);
  expect(isSuccess(report), await renderReport(report)).toBe(true);
});
