import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { onTestFinished, vi } from "vitest";
import { type ConnectOptions, connect, type Target } from "../../src/faces/library/index.js";
import { type CliOptions, ROOT, startWorkbench } from "./cli.js";
import { scratch } from "./scratch.js";
import { kitServer } from "./servers.js";

const STATELESS_KIT = pathToFileURL(join(ROOT, "test", "fixtures", "stateless-kit.mjs")).href;

/** A URL, or the body of a kit server that may also use `serveStateless`, or a command line. */
export type Server = { url: string } | string | string[];

function commandLine(server: string | string[]): string[] {
  return Array.isArray(server) ? server : kitServer(`import { serveStateless } from "${STATELESS_KIT}";\n${server}`);
}

export const eventually = <T>(check: () => T) => vi.waitFor(check, { timeout: 40_000, interval: 20 });

/** Starts the built command on a server, with a trace file to tell what passed. */
export function startTraced(args: string[], server: Server, options: CliOptions = {}) {
  const folder = scratch();
  const target = typeof server === "object" && "url" in server ? ["--url", server.url] : ["--", ...commandLine(server)];
  const run = startWorkbench([...args, "--trace-file", folder.path("trace"), ...target], {
    cwd: folder.dir,
    ...options,
  });
  const traceText = () => (existsSync(folder.path("trace")) ? folder.read("trace") : "");
  const trace = () =>
    traceText()
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const sent = (method?: string) =>
    trace().flatMap(({ from, message }) =>
      from === "client" && (!method || message.method === method) ? [message] : [],
    );
  const starts = () => trace().filter(({ kind }) => kind === "open").length;
  return { ...run, folder, traceText, trace, sent, starts };
}

/** The same, run to its end. */
export async function traced(args: string[], server: Server, options?: CliOptions) {
  const { done, folder, traceText, trace, sent, starts } = startTraced(args, server, options);
  return Object.assign(await done, { folder, traceText, trace, sent, starts });
}

/** A connection through the library, closed when the test ends. */
export async function connected(server: Server, options?: ConnectOptions) {
  const [command, ...args] = typeof server === "object" && "url" in server ? [] : commandLine(server);
  const connection = await connect(command ? { command, args } : (server as Target), options);
  onTestFinished(() => connection.close());
  return connection;
}
