import { setTimeout as sleep } from "node:timers/promises";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { useOptionNames } from "../../base/report/advice.js";
import { VERSION } from "../../base/util/version.js";
import { LineTransport } from "../../services/serving/line-transport.js";
import { type Environment, log } from "./environment.js";
import { createMcpServer, type Surface } from "./mcp-server.js";
import { agentOptionName } from "./option-names.js";

/** How long calls may finish after the end of input, and then how long they may clean up after being cancelled. */
const ANSWER_GRACE_MS = 500;
const TIDY_GRACE_MS = 3000;

/** Serves on stdio until the client leaves or `stop` fires. By then every server under test has been stopped. */
export async function serveAgent(surface: Surface, environment: Environment, stop: AbortSignal): Promise<void> {
  useOptionNames(agentOptionName);
  const { stdin, stdout } = process;
  const running = new Set<Promise<unknown>>();
  // A plugin's stray output must not land among the frames.
  console.log = console.info = console.debug = console.error;
  for (const warning of environment.settings.warnings) log(environment, "warn", warning);
  const over = new Promise((resolve) => {
    stdin.once("end", resolve).once("close", resolve);
    stop.addEventListener("abort", resolve);
    if (stop.aborted) resolve(undefined);
  });
  const served = serveStdio(({ era }) => createMcpServer(surface, era, environment, running), {
    transport: new LineTransport(stdin, stdout, true),
    onerror: (error) => log(environment, "debug", error.message),
  });
  const confined = environment.settings.isConfined ? ", confined to the servers of workbench.config.yaml" : "";
  log(environment, "info", `${surface.name} ${VERSION} is serving MCP on stdio${confined}.`);
  await over;
  await settled(running, ANSWER_GRACE_MS);
  await served.close();
  await settled(running, TIDY_GRACE_MS);
  await surface.close?.();
}

async function settled(running: Set<Promise<unknown>>, withinMs: number): Promise<void> {
  // Wait one event-loop turn, so that the last line read becomes a call and its result is written.
  await new Promise(setImmediate);
  await Promise.race([Promise.all(running), sleep(withinMs)]);
  await new Promise(setImmediate);
}
