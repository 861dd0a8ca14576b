// The README's `npm` commands are followed from a fresh clone in install.test.ts.
import { readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { ROOT, startWorkbench, WORKBENCH } from "../support/cli.js";
import { DEMO } from "../support/demo.js";
import { scratch } from "../support/scratch.js";

const README = readFileSync(join(ROOT, "README.md"), "utf8");
const blocks = (language) =>
  [...README.matchAll(new RegExp(`^\`\`\`${language}\\n([\\s\\S]*?)^\`\`\``, "gm"))].map(([, text]) => text);

/** A folder whose server.js is the demo server, and a shell there that has the installed commands. */
function newcomer(files = {}) {
  const project = scratch({ "server.js": `import(${JSON.stringify(pathToFileURL(DEMO).href)});\n`, ...files });
  const bin = scratch();
  symlinkSync(WORKBENCH, bin.path("mcp-workbench"));
  symlinkSync(DEMO, bin.path("mcp-workbench-demo"));
  const env = { PATH: `${bin.dir}${delimiter}${process.env.PATH}`, BROWSER: "true" };
  return (line) => startWorkbench([`exec ${line}`], { cwd: project.dir, env, program: ["sh", "-c"] });
}

/** What the commands that run until Ctrl-C print once they are ready. */
const READY = { " ui ": /running at http:\/\/localhost:\d+\/#token=/, "--watch": /PASS/ };

test("every command of the README works as it is written, in its order", async () => {
  const lines = blocks("sh").flatMap((block) => block.split("\n").filter((line) => line.startsWith("mcp-workbench ")));
  expect(lines.length).toBeGreaterThanOrEqual(10);
  const shell = newcomer();
  for (const line of lines) {
    const { child, seen, done } = shell(line);
    const [, ready] = Object.entries(READY).find(([word]) => line.includes(word)) ?? [];
    if (ready) {
      await vi.waitFor(() => expect(seen.stdout).toMatch(ready), { timeout: 60_000 });
      child.kill("SIGINT");
    }
    const { code, stdout, stderr } = await done;
    expect(code, `${line}\n${stdout}\n${stderr}`).toBe(ready ? 130 : 0);
  }
});

test("the README's suite prints what the README shows", async () => {
  const { code, stdout } = await newcomer({ "suite.yaml": blocks("yaml")[0] })("mcp-workbench run suite.yaml").done;
  const timeless = (text) => text.replace(/[\d.]+ m?s\b/g, "TIME").trim();
  expect(timeless(stdout)).toBe(timeless(blocks("text").find((text) => text.startsWith("suite.yaml"))));
  expect(code).toBe(1);
});
