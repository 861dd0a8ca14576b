import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { longestBlock, overRounds, withUi } from "../browser.mjs";

const ROWS = 100_000;

// It floods when the page asks, so that the page is watching from the first row.
const FLOODING_SERVER = `
import { createInterface } from "node:readline";
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  if (id === undefined) return;
  for (let n = 0; method === "flood" && n < ${ROWS}; n++) {
    if (n % 4 === 0) console.error("worker finished job", n);
    else send({ method: "notifications/message", params: { level: "info", data: { job: n } } });
  }
  const greeting = { protocolVersion: "2025-11-25", capabilities: { logging: {} }, serverInfo: { name: "flood", version: "1" } };
  send({ id, result: method === "initialize" ? greeting : {} });
});`;

/** The rows pour in, are searched and walked through, and come again after a reload. */
async function floodAndBrowse(page, url) {
  page.setDefaultTimeout(120_000);
  const allRows = page.getByText(/^100,0\d\d rows$/);
  await page.goto(url);
  await page.getByRole("navigation", { name: "Views" }).getByRole("link", { name: "Protocol" }).click();
  await page.getByRole("option", { name: /initialize 2025.*OK/ }).click();
  await page.getByRole("button", { name: "Edit and resend" }).click();
  await page.getByLabel("Method").fill("flood");
  await longestBlock(page);
  await page.keyboard.press("Enter");
  await allRows.waitFor();
  await page.getByLabel("Search payloads").fill("job 99999");
  await page.getByText(/^1 of 100,0\d\d rows$/).waitFor();
  await page.getByLabel("Search payloads").fill("");
  await allRows.waitFor();
  for (const key of ["End", "PageUp", "Home"]) await page.getByRole("listbox", { name: "Traffic" }).press(key);
  const live = await longestBlock(page);
  await page.reload();
  await page.getByLabel("Search payloads").waitFor();
  // Starting the app is another job's figure.
  await longestBlock(page);
  await allRows.waitFor();
  return Math.max(live, await longestBlock(page));
}

export function jobs(folder) {
  const server = join(folder, "flooding-server.mjs");
  const args = ["--protocol-version", "legacy", "--", process.execPath, server];
  return [
    {
      name: "The UI's longest block with 100,000 log rows: a flood, a search, the keyboard and a reload",
      prepare: () => writeFileSync(server, FLOODING_SERVER),
      measure: () => overRounds(() => withUi(folder, args, floodAndBrowse)),
      goal: "200 ms",
    },
  ];
}
