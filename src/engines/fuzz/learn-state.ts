import type { Limits } from "../../base/util/limits.js";
import { Player } from "../suite/chains/player.js";
import { survey } from "../suite/chains/survey.js";
import { readTools, referencesOf } from "../suite/chains/tools.js";
import type { Case } from "./cases.js";
import type { ChosenTool } from "./choose-tools.js";
import { faultsOf } from "./faults.js";
import { type FuzzedServer, isTurnedAway, type Observation } from "./fuzzed-server.js";
import { Scenarios } from "./scenarios.js";

/** A call of the survey that showed a fault, with the calls up to it. */
export interface Sighting {
  seen: Observation;
  history: Case[];
}

export interface ToolState {
  scenarios?: Scenarios;
  sightings: Sighting[];
  /** It may destroy what other tools need. */
  deletes: boolean;
}

/** Fills `states` with how the allowed tools feed each other. It calls nothing if no tool seems to depend on state. */
export async function learnState(
  chosen: ChosenTool[],
  server: FuzzedServer,
  limits: Limits,
  states: Map<string, ToolState>,
): Promise<void> {
  const definitions = chosen.map(({ name }) => server.tools.find((tool) => tool.name === name) ?? { name });
  const tools = await readTools(definitions, limits, (name) => chosen.find((tool) => tool.name === name)?.fixed ?? {});
  const hasState = tools.length > 1 && tools.some((tool) => tool.role === "create" || referencesOf(tool).length > 0);
  if (!hasState && server.given.length === 0) return;
  const player = new Player(tools);
  server.player = player;
  for (const { name, role } of tools) states.set(name, { sightings: [], deletes: role === "delete" });
  const known = await survey(tools, {
    given: server.given,
    renamed: (step) => player.renamed(step, 2),
    async play(step, before) {
      const seen = await server.call({ ...step, before }, server.hangTimeoutMs);
      if (isTurnedAway(seen.failure)) throw seen.failure;
      const tool = chosen.find(({ name }) => name === step.tool) as ChosenTool;
      // Some faults show only once in a process. An exception or a silence will come again.
      const isFleeting = seen.findings.length > 0 || seen.connection.ended !== undefined;
      if (isFleeting && faultsOf(seen, tool).length > 0)
        states.get(step.tool)?.sightings.push({ seen, history: [...server.history] });
      if (!seen.sent) return undefined;
      return { ...seen, sent: seen.sent, uncaught: seen.uncaught?.isHidden ? undefined : seen.uncaught };
    },
  });
  // The survey may have changed or deleted what the setup made.
  if (server.given.length > 0) await server.refresh();
  for (const tool of tools) Object.assign(states.get(tool.name) ?? {}, { scenarios: Scenarios.of(tool, tools, known) });
}
