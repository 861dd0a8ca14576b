import { resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { longestBlock, overRounds, stopWatchingNetwork, withUi } from "../browser.mjs";

const server = (file, ...args) => ["--", process.execPath, resolve("bench", file), ...args];

async function openTools(page, url) {
  await page.goto(url);
  await page.getByRole("link", { name: "Tools" }).click();
}

/** All that the page fetches until it shows a form, with the log docked below it. */
async function firstLoad(page, url) {
  const bodies = [];
  page.on("response", (response) => bodies.push(response.body()));
  await openTools(page, url);
  await page.getByRole("option", { name: "echo_0" }).click();
  await page.getByRole("button", { name: "Call tool" }).waitFor();
  await page.waitForLoadState("networkidle");
  const bytes = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  return { figure: `${(bytes / 1000).toFixed(0)} kB` };
}

async function manyTools(page, url) {
  await openTools(page, url);
  const list = page.getByRole("listbox", { name: "Tools" });
  await list.waitFor();
  return overRounds(async () => {
    await page.getByRole("link", { name: "Prompts" }).click();
    await longestBlock(page);
    await page.getByRole("link", { name: "Tools" }).click();
    for (const key of ["End", "PageUp", "Home", "PageDown"]) await list.press(key);
    await page.getByRole("searchbox", { name: "Search tools" }).pressSequentially("echo_777");
    await list.getByRole("option", { name: "echo_777" }).click();
    await page.getByRole("textbox", { name: "message" }).pressSequentially("hello");
    return longestBlock(page);
  });
}

async function largeResult(page, url, tool) {
  await openTools(page, url);
  await stopWatchingNetwork(page);
  await page.getByRole("listbox", { name: "Tools" }).getByText(tool, { exact: true }).click();
  const result = page.getByRole("region", { name: "Result" });
  await page.getByRole("button", { name: "History" }).click();
  return overRounds(async () => {
    await result.getByText("Not run yet").waitFor();
    await longestBlock(page);
    await page.getByRole("button", { name: "Call tool" }).click();
    await result.locator(".block").getByText("Start.").waitFor();
    const longest = await longestBlock(page);
    await page.getByRole("button", { name: "Clear the history" }).click();
    return longest;
  });
}

export function jobs(folder) {
  const results = { text: "text", json_text: "JSON in text", structured: "structured content" };
  return [
    {
      name: "The UI's first load, gzipped",
      measure: () => withUi(folder, server("server.mjs"), firstLoad),
      goal: "250 kB",
    },
    {
      name: "The UI's longest block while 1,000 tools are shown, scrolled and searched",
      measure: () => withUi(folder, server("server.mjs", "1000"), manyTools),
      goal: "200 ms",
    },
    ...Object.entries(results).map(([tool, form]) => ({
      name: `The UI's longest block while a 10 MB result of ${form} arrives`,
      measure: () => withUi(folder, server("large-result-server.mjs"), (page, url) => largeResult(page, url, tool)),
      goal: "200 ms",
    })),
  ];
}
