import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

/** The built demo server; `npm run build` makes it. */
export const DEMO = fileURLToPath(new URL("../../dist/mcp-workbench-demo.js", import.meta.url));

/** The demo server on a free loopback port, with no notes yet. `stop` and `crash` resolve once the process has ended. */
export async function startDemoHttp(): Promise<{ url: string; stop: () => Promise<void>; crash: () => Promise<void> }> {
  const child = spawn(process.execPath, [DEMO, "--http", "0"], { stdio: ["ignore", "ignore", "pipe"] });
  const closed = once(child, "close");
  const url = await new Promise<string>((resolve, reject) => {
    let stderr = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr += text;
      const found = /http:\/\/127\.0\.0\.1:\d+\/mcp/.exec(stderr);
      if (found) resolve(found[0]);
    });
    closed.then(() => reject(new Error(`The demo server ended before it listened:\n${stderr}`)), reject);
  });
  const end = async (signal: NodeJS.Signals) => {
    child.kill(signal);
    await closed;
  };
  return { url, stop: () => end("SIGTERM"), crash: () => end("SIGKILL") };
}
