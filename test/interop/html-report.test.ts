import { pathToFileURL } from "node:url";
import axe from "axe-core";
import type { BrowserContextOptions } from "playwright-core";
import { expect, test } from "vitest";
import type { Report } from "../../src/base/report/report.js";
import { renderHtml } from "../../src/services/reporters/html/index.js";
import { bench } from "../load/support.js";
import { needsBrowser, newPage } from "../support/browser.js";
import { hostileReport, largeReport, mixedReport } from "../support/sample-report.js";
import { scratch } from "../support/scratch.js";

needsBrowser();

/** `trouble` collects console errors, policy violations among them, and every request but the page's own. */
async function open(report: Report, options: BrowserContextOptions = {}) {
  const { page, trouble } = await newPage(options);
  const url = pathToFileURL(scratch().write("report.html", renderHtml(report))).href;
  page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
  await page.goto(url);
  const unfold = () => page.evaluate("for (const details of document.querySelectorAll('details')) details.open = true");
  return { page, trouble, unfold };
}

test.each([
  ["light", 1200],
  ["dark", 1200],
  ["light", 360],
] as const)("in the %s theme at %d pixels the page is accessible, quiet and fits", async (colorScheme, width) => {
  const report = { ...mixedReport(), strict: true, minCoverage: 80 };
  // Tall enough to hold everything, since rows out of view are not laid out.
  const { page, trouble, unfold } = await open(report, { colorScheme, viewport: { width, height: 6000 } });
  await unfold();
  expect(trouble).toEqual([]);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
});

test("the charts of bench are drawn within a narrow page, and break no policy", async () => {
  const server = `let calls = 0; serve({ tools: { work: () => ({ ...text("<b>"), isError: ++calls % 9 === 0 }) } });`;
  const { json } = await bench("--tool work --rate 200 --calls 100 --json", server);
  const { page, trouble } = await open(json, { viewport: { width: 390, height: 3000 } });
  expect(trouble).toEqual([]);
  expect(await page.locator("#load svg.chart").count()).toBe(3);
  expect(await page.locator("#load .series.p99 line").count()).toBeGreaterThan(0);
  expect(await page.locator("#load").innerHTML()).not.toMatch(/NaN|Infinity/);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
});

test("hostile text is shown and inert, even without the policy", async () => {
  const { page, trouble, unfold } = await open(hostileReport(), { bypassCSP: true });
  await unfold();
  expect(await page.locator(".message").first().innerText()).toMatch(/\\u001b\[31mred[\s\S]*<\/script><script>/);
  expect(await page.evaluate("[window.pwned, document.scripts.length, document.images.length]")).toEqual([
    undefined,
    1,
    0,
  ]);
  expect(await page.locator("a:not([href^='#'])").count()).toBe(0);
  expect(trouble).toEqual([]);
});

test("the policy stops a script that is not the page's own", async () => {
  const { page } = await open(mixedReport());
  await page.evaluate(
    "document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = 1' }))",
  );
  expect(await page.evaluate("window.ran")).toBeUndefined();
});

test("without scripts, failures are open, frames unfold and no dead control shows", async () => {
  const { page } = await open(mixedReport(), { javaScriptEnabled: false });
  expect(await page.getByText("Cannot find module").isVisible()).toBe(true);
  await page.getByText("2 frames").click();
  expect(await page.getByText('"method":"tools/call"').isVisible()).toBe(true);
  expect(await page.locator("button:visible, input:visible").count()).toBe(0);
});

test("the theme can be switched", async () => {
  const { page } = await open(mixedReport(), { colorScheme: "dark" });
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const dark = await background();
  await page.click("#theme");
  expect(await background()).not.toBe(dark);
  await page.click("#theme");
  expect(await background()).toBe(dark);
});

test("10,000 tests can be searched and filtered, and a row leads to its failure", async () => {
  const { page, trouble } = await open(largeReport(10_000, 100));
  const shown = () => page.locator(".test:not([hidden]) .title b").allTextContents();
  await page.fill("input", "CASE-9999");
  expect(await shown()).toEqual(["case-9999"]);
  await page.fill("input", "part-19");
  await page.click("button[value=failed]");
  expect(await shown()).toEqual(["case-9600", "case-9700", "case-9800", "case-9900", "case-10000"]);
  expect(await page.locator("#test-9900").getAttribute("open")).toBeNull();
  await page.click("a.test[href='#test-9900']");
  expect(await page.locator("#test-9900").getAttribute("open")).toBe("");
  expect(trouble).toEqual([]);
});
