import { workbench } from "../support/cli.js";
import { kitServer } from "../support/servers.js";

/** Runs bench on a kit server. `words` are split at spaces. */
export function bench(words: string, body: string, options?: Parameters<typeof workbench>[1]) {
  return workbench(["bench", ...words.split(" "), "--", ...kitServer(body)], options);
}

export const ECHO = `serve({ tools: { echo: ({ message }) => text(message) } });`;

/** Each test's status, by its id. */
export function statuses(report) {
  return Object.fromEntries(report.tests.map(({ testId, status }) => [testId, status]));
}

export const rules = (report) => report.findings.map(({ rule }) => rule);
