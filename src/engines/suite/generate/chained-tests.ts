import { escapePlaceholders } from "../../../base/files/shape/placeholders.js";
import { type JsonObject, textAt } from "../../../base/json/value.js";
import { isProblem } from "../../../base/report/problem.js";
import type { Connection } from "../../../services/client/connection.js";
import { describeThrown } from "../../../services/client/exceptions/thrown.js";
import { type Uncaught, uncaughtDuring } from "../../../services/client/exceptions/uncaught.js";
import { type Answer, type Played, Player, refusalOf, succeeded } from "../chains/player.js";
import { scriptOf } from "../chains/script.js";
import { preludeOf, rekeyed, type Step } from "../chains/step.js";
import { type Knowledge, survey } from "../chains/survey.js";
import { readTools, referencesOf, type Tool } from "../chains/tools.js";
import { resultAssertions, type TestDraft, trialFailure } from "./tool-test.js";
import { slug, withUniqueIds } from "./write-suite.js";

type Tried = Answer & { sent: JsonObject; uncaught?: Uncaught };

/** The allowed tools, if one of them needs something that another may create. Otherwise none. */
export async function toolsToChain(allowed: JsonObject[], { log }: Connection): Promise<Tool[]> {
  const tools = await readTools(allowed, log.limits);
  const mayBeSupplied = (tool: Tool): boolean =>
    referencesOf(tool).length > 0 &&
    tools.some((other) => other !== tool && (other.role === "create" || other.noun === tool.noun));
  return tools.some(mayBeSupplied) ? tools : [];
}

/** Tests that create, read, update and delete, in an order that has been seen to pass. It closes the connection. */
export async function chainedTests(
  tools: Tool[],
  first: Connection,
  reconnect: () => Promise<Connection>,
): Promise<TestDraft[]> {
  const server = new TrialServer(new Player(tools), first, reconnect);
  try {
    const known = await survey(tools, {
      renamed: (step) => server.player.renamed(step, 2),
      play: (step, prelude) => server.play([...prelude, step], new Map()),
    });
    // The suite will not find what the survey has left behind.
    await server.restart();
    const steps = await rehearse(tools, known, server);
    return draftsOf(steps, tools, known, server);
  } finally {
    await server.connection.close();
  }
}

class TrialServer {
  constructor(
    readonly player: Player,
    public connection: Connection,
    private readonly reconnect: () => Promise<Connection>,
  ) {}

  async restart(): Promise<void> {
    await this.connection.close();
    this.connection = await this.reconnect();
  }

  /** The answer to the last step. */
  async play(steps: Step[], played: Played): Promise<Tried | undefined> {
    let answer: Tried | undefined;
    for (const step of steps) answer = await this.player.play(step, played, (args) => this.#call(step.tool, args));
    return answer;
  }

  async #call(tool: string, sent: JsonObject): Promise<Tried> {
    if (this.connection.ended) await this.restart();
    const { connection } = this;
    const seen: Answer & { mark: number; connection: Connection } = { connection, mark: connection.log.mark };
    try {
      seen.result = await connection.callTool(tool, sent);
    } catch (error) {
      if (!isProblem(error) || error.code === "cancelled") throw error;
      seen.failure = error;
    }
    const uncaught = await uncaughtDuring(seen, sent);
    return { ...seen, sent, uncaught: uncaught?.isHidden ? undefined : uncaught };
  }
}

/** Plays all tools on the same things. One that is refused there, as after another has closed its thing, gets its own. */
async function rehearse(tools: Tool[], known: Knowledge, server: TrialServer): Promise<Step[]> {
  const stepsOf = (deletes: boolean): Step[] =>
    tools.filter(({ role }) => (role === "delete") === deletes).flatMap(({ name }) => known.steps.get(name) ?? []);
  const depth = (step: Step): number => preludeOf([step], known.steps).length;
  const played: Played = new Map();
  const passed: Step[] = [];
  for (const step of [...stepsOf(false), ...stepsOf(true).sort((a, b) => depth(b) - depth(a))]) {
    const chain = [...preludeOf([step], known.steps), step];
    let answer: Tried | undefined;
    for (const steps of [chain, rekeyed(chain, ` for ${step.key}`)]) {
      if (passed.some(({ tool }) => tool === step.tool)) break;
      for (const each of steps.filter(({ key }) => !played.get(key)?.result)) {
        answer = (await server.play([each], played)) ?? answer;
        if (!played.get(each.key)?.result) break;
        passed.push(each);
      }
    }
    if (answer && !succeeded(answer)) known.failures.set(step.tool, { step, answer });
  }
  return passed;
}

function draftsOf(steps: Step[], tools: Tool[], known: Knowledge, { player, connection }: TrialServer): TestDraft[] {
  const failed = tools.filter(({ name }) => !steps.some(({ tool }) => tool === name));
  const draftOf = (name: string, args: JsonObject): TestDraft => {
    const definition = tools.find((tool) => tool.name === name)?.definition ?? {};
    return {
      id: `tool-${slug(name)}`,
      description: textAt(definition, "description"),
      act: escapePlaceholders({ method: "tools/call", tool: name, args }) as JsonObject,
      isTemplate: true,
      assert: resultAssertions(definition),
    };
  };
  const unproven = failed.map(({ name, samples }) => {
    const standIn = { key: name, tool: name, args: samples[0]?.args ?? {}, links: [] };
    const step = known.failures.get(name)?.step ?? standIn;
    return { ...step, links: step.links.filter(({ from }) => steps.some(({ key }) => key === from)) };
  });
  // A skipped test goes where its things still exist, for when it is turned on.
  const end = steps.findLastIndex(({ tool }) => tools.find(({ name }) => name === tool)?.role !== "delete") + 1;
  const all = steps.toSpliced(end, 0, ...unproven);
  const ids = withUniqueIds(all.map(({ tool }) => draftOf(tool, {}))).map(({ id }) => id);
  const lines = scriptOf(
    all.map((step, index) => ({ id: ids[index] ?? "", step })),
    [],
    (step) => player.named(step),
  );
  return lines.map(({ id, step, args, storeAs, withPlaceholders, needs }) => {
    const draft = draftOf(step.tool, args);
    const act = { ...draft.act, args: withPlaceholders(draft.act.args as JsonObject) };
    const isImplied = !step.after?.length && step.links.every(({ isArgument }) => !isArgument);
    // Under --concurrency, too, each waits for the state that it was tried in.
    const settings = { storeAs, needs: isImplied ? undefined : needs, serial: true };
    if (steps.includes(step)) return { ...draft, id, act, settings };
    const answer = known.failures.get(step.tool)?.answer as Tried | undefined;
    const why = answer?.uncaught ? describeThrown(answer.uncaught) : answer && refusalOf(answer);
    const skipReason = why === undefined ? "No allowed tool supplies what it needs." : trialFailure(why, connection);
    return { ...draft, id, act, settings, skipReason };
  });
}
