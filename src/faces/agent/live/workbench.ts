import type { z } from "zod";
import type { Environment } from "../environment.js";
import type { Kernel } from "../kernel/kernel.js";
import type { ChosenServer } from "../kernel/state.js";
import type { ResultStore } from "../result-store.js";
import { serverShape, type Targets } from "../targets.js";
import type { OpenServers } from "./open-server.js";

export interface Workbench {
  environment: Environment;
  kernel: Kernel;
  targets: Targets;
  servers: OpenServers;
  resultStore: ResultStore;
}

/** The most characters of JSON in one of their answers. */
export const ANSWER_BUDGET = 8000;

export const REVEALED = { group: "server", needs: "server" } as const;
export const serverArgument = serverShape.optional().describe("As in context. By default the selected server.");

export async function chosenServer(
  { kernel, targets }: Workbench,
  given: z.infer<typeof serverArgument>,
): Promise<ChosenServer> {
  if (given !== undefined) return targets.choose(given);
  return kernel.state.server ?? (await targets.byDefault()) ?? kernel.selectedServer();
}
