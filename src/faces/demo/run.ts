import { createDemoState } from "./server.js";

/** How long answers that are already on their way may delay the exit. */
const EXIT_GRACE_MS = 500;

/** Runs the demo server in this process: on stdio, or with a port on Streamable HTTP. */
export async function runDemo(port?: number): Promise<void> {
  const state = createDemoState();
  if (port === undefined) {
    const { serveDemoOnStdio } = await import("./stdio.js");
    process.stdin.once("end", exitSoon);
    closeOnSignals(serveDemoOnStdio(state).close);
    return;
  }
  const { serveDemoOnHttp } = await import("./http/serve.js");
  const { url, close } = await serveDemoOnHttp(state, port);
  closeOnSignals(close);
  process.stderr.write(`The MCP Workbench demo server is listening on ${url}\n`);
}

function closeOnSignals(close: () => Promise<void>): void {
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, async (): Promise<void> => {
      exitSoon();
      await close();
    });
  }
}

/** The timer holds nothing open, so an idle process ends before it fires. */
function exitSoon(): void {
  setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
}
