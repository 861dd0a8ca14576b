// What the action's scripts say to the GitHub Actions runner.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";

/** An expected failure, shown with no stack trace. */
export class ActionError extends Error {}

/** @param {string} name @param {string} value */
export function setOutput(name, value) {
  const end = randomUUID();
  append(process.env.GITHUB_OUTPUT, `${name}<<${end}\n${value}\n${end}\n`);
}

/** Adds a section to the job summary. @param {string} heading @param {string} text Shown as it is, never as markup. */
export function summarize(heading, text) {
  const block = text.trim().split(/\r\n?|\n/);
  append(process.env.GITHUB_STEP_SUMMARY, `## ${heading}\n\n${block.map((line) => `    ${line}\n`).join("")}\n`);
}

/** Fails the step with an annotation. @param {string} message */
export function fail(message) {
  console.log(`::error::${message.replaceAll("%", "%25").replaceAll("\r", "%0D").replaceAll("\n", "%0A")}`);
  process.exitCode = 1;
}

/** @param {() => void | Promise<void>} step */
export async function runStep(step) {
  try {
    await step();
  } catch (error) {
    if (!(error instanceof ActionError)) throw error;
    summarize("❌ MCP Workbench did not run", error.message);
    fail(error.message);
  }
}

/** @param {string | undefined} file @param {string} text */
function append(file, text) {
  if (file) appendFileSync(file, text);
}
