import { stringifyJson } from "../../../base/json/codec.js";
import { type JsonObject, replacedAt, valueAt } from "../../../base/json/value.js";
import { blames, firstAttempts, fitting, fromZero, isSound, repairs, SECOND } from "./attempts.js";
import { readToolName } from "./names.js";
import { type Offer, offersOf } from "./offers.js";
import { type Answer, refusalOf, succeeded } from "./player.js";
import { type Link, needsOf, preludeOf, type Step } from "./step.js";
import { referencesOf, type Tool } from "./tools.js";

/** How to make a call of each tool succeed. */
export interface Knowledge {
  /** By key. The step of a tool has its name for a key. */
  steps: Map<string, Step>;
  /** For a tool that never succeeded, the likeliest attempt and its answer. */
  failures: Map<string, { step: Step; answer: Answer }>;
  /** By tool, where the references that its step leaves out could come from. */
  optionalLinks: Map<string, Link[]>;
}

/** A call that was made before the survey, and whose result lasts. */
export interface Given {
  key: string;
  tool: string;
  args: JsonObject;
  result?: JsonObject;
}

export interface Surveyed {
  /** Plays a step after its prelude. Undefined if the prelude did not get that far. */
  play(step: Step, prelude: Step[]): Promise<(Answer & { sent: JsonObject }) | undefined>;
  /** A step's arguments with other names. */
  renamed(step: Step): JsonObject;
  given?: Given[];
}

const MOST_ATTEMPTS = 30;
const MOST_PREPARATIONS = 12;

/** Learns by trial which results supply which parameters. It calls only `tools`, in an order that their answers decide. */
export function survey(tools: Tool[], server: Surveyed): Promise<Knowledge> {
  return new Survey(tools, server).run();
}

class Survey {
  readonly #known: Knowledge = { steps: new Map(), failures: new Map(), optionalLinks: new Map() };
  readonly #offers: Offer[] = [];
  readonly #tried = new Set<string>();
  readonly #attempts = new Map<Tool, number>();
  /** Tools that ended the server or did not answer. */
  readonly #harmful = new Set<Tool>();
  /** For each reader, how many creators were known when it was last tried after them. */
  readonly #listedAfter = new Map<Tool, number>();
  readonly #nouns: Set<string | undefined>;

  constructor(
    private readonly tools: Tool[],
    private readonly server: Surveyed,
  ) {
    this.#nouns = new Set(tools.map(({ noun }) => noun));
    for (const given of server.given ?? [])
      this.#offers.push(...offersOf({ ...given, ...readToolName(given.tool, {}), isForeign: false }, this.#nouns));
  }

  async run(): Promise<Knowledge> {
    const isSource = (tool: Tool): boolean =>
      tool.role === "create" || (tool.role === "read" && referencesOf(tool).length === 0);
    // The surest guesses come first, and again after each success, which may have made others surer.
    const stages: ((tool: Tool) => Promise<boolean> | false)[] = [
      (tool) => isSource(tool) && this.#tryFirst(tool, false),
      (tool) => tool.role === "create" && this.#tryRepairs(tool),
      (tool) => this.#tryFirst(tool, false),
      (tool) => this.#listAfterCreating(tool),
      async (tool) => (await this.#tryFirst(tool, true)) || this.#tryRepairs(tool),
      (tool) => this.#tryAfterOthers(tool),
    ];
    for (let stage = 0; stage < stages.length; ) {
      let hasLearnt = false;
      for (const tool of this.#pending()) {
        if (await stages[stage]?.(tool)) hasLearnt = true;
        if (hasLearnt && stage > 2) break;
      }
      stage = hasLearnt ? 0 : stage + 1;
    }
    for (const tool of this.tools) this.#known.optionalLinks.set(tool.name, this.#optionalLinks(tool));
    return this.#known;
  }

  #pending(): Tool[] {
    return this.tools.filter((tool) => !this.#known.steps.has(tool.name) && !this.#harmful.has(tool));
  }

  async #tryFirst(tool: Tool, guesses: boolean): Promise<boolean> {
    for (const step of firstAttempts(tool, this.#offers, guesses)) {
      const isNew = !this.#known.failures.has(tool.name);
      const answer = await this.#try(tool, step);
      if (succeeded(answer)) return true;
      const best = this.#known.failures.get(tool.name)?.step;
      if (answer && (isNew || step.links.length > (best?.links.length ?? 0)))
        this.#known.failures.set(tool.name, { step, answer });
    }
    return false;
  }

  async #tryRepairs(tool: Tool): Promise<boolean> {
    const failure = this.#known.failures.get(tool.name);
    if (!failure || gotPastChecks(failure.step, failure.answer)) return false;
    const refusal = refusalOf(failure.answer);
    for (const [step, slot] of repairs(tool, failure.step, refusal, this.#offers)) {
      if ((this.#attempts.get(tool) ?? 0) >= MOST_ATTEMPTS) break;
      const answer = await this.#try(tool, step);
      if (succeeded(answer)) return true;
      if (!answer) continue;
      const objectsToOther = blames(refusal, slot, failure.step) && !blames(refusalOf(answer), slot, step);
      if (!objectsToOther && !(gotPastChecks(step, answer) && isSound(tool, step, slot, this.#offers))) continue;
      this.#known.failures.set(tool.name, { step, answer });
      return this.#tryRepairs(tool);
    }
    return false;
  }

  /** A thing may have to be closed before it is reopened, or filled before it is summed up. */
  async #tryAfterOthers(tool: Tool): Promise<boolean> {
    const step = this.#known.failures.get(tool.name)?.step;
    if (!step) return false;
    const writers = this.tools.filter(({ role }) => role !== "read");
    for (const other of neighboursOf(step, writers, this.#known.steps).slice(0, MOST_PREPARATIONS))
      for (const each of [step, fromZero(tool, step)])
        if (succeeded(await this.#try(tool, { ...each, after: [other.key] }))) return true;
    return false;
  }

  /** For a tool that lacks an id because its creator does not return one: a list may show it afterwards. */
  async #listAfterCreating(tool: Tool): Promise<boolean> {
    if (referencesOf(tool).length === 0) return false;
    const { steps } = this.#known;
    const creators = this.tools.filter(({ role, name }) => role === "create" && steps.has(name));
    const before = this.#offers.length;
    for (const reader of this.tools.filter(({ role }) => role === "read")) {
      const read = steps.get(reader.name);
      if (!read || this.#listedAfter.get(reader) === creators.length) continue;
      this.#listedAfter.set(reader, creators.length);
      for (const { key } of neighboursOf(read, creators, steps).slice(0, MOST_PREPARATIONS)) {
        const step = { ...read, key: `${reader.name} after ${key}`, after: [...(read.after ?? []), key] };
        await this.#try(reader, step, false);
      }
    }
    return this.#offers.length > before;
  }

  /** Undefined if the attempt is not new, or could not be made. */
  async #try(tool: Tool, step: Step, isCounted = true): Promise<Answer | undefined> {
    const { steps, failures } = this.#known;
    const identity = stringifyJson([step.key, step.args, JSON.stringify([step.links, step.after])]);
    if (this.#tried.has(identity) || this.#harmful.has(tool)) return undefined;
    // A made-up id, such as 1, may be that of something real.
    if (tool.role === "delete" && step.links.length === 0 && referencesOf(tool).length > 0) return undefined;
    this.#tried.add(identity);
    if (isCounted) this.#attempts.set(tool, (this.#attempts.get(tool) ?? 0) + 1);
    const answer = await this.server.play(step, preludeOf([step], steps));
    if (answer?.failure && answer.failure.code !== "rpc-error") this.#harmful.add(tool);
    if (!answer || !succeeded(answer)) return answer;
    failures.delete(step.key);
    steps.set(step.key, step);
    steps.set(step.key + SECOND, { ...step, key: step.key + SECOND, args: this.server.renamed(step) });
    this.#offer(tool, step, answer.sent, answer.result);
    return answer;
  }

  #offer({ role, noun }: Tool, step: Step, sent: JsonObject, result: JsonObject | undefined): void {
    if (role === "delete") return;
    const isOurs = (key: string): boolean => this.#offers.some((offer) => offer.from === key && !offer.isForeign);
    const isForeign = role === "read" && !step.after?.length && !needsOf(step).some(isOurs);
    // What the step was given has a better source already.
    const args = step.links.reduce((rest, { at }) => replacedAt(rest, at, null), sent);
    const offers = offersOf({ key: step.key, role, noun, args, result, isForeign }, this.#nouns);
    const had = new Set(this.#offers.filter(({ from }) => from === step.tool).map(({ pick }) => pick));
    this.#offers.push(...offers.filter(({ pick }) => !had.has(pick)));
  }

  #optionalLinks(tool: Tool): Link[] {
    const { steps, failures } = this.#known;
    const args = (steps.get(tool.name) ?? failures.get(tool.name)?.step)?.args ?? {};
    return tool.slots.flatMap((slot) => {
      if (valueAt(args, ...slot.at) !== undefined || !tool.refers(slot.name)) return [];
      const link = [...fitting(slot, tool, { args }, this.#offers)].find(({ isLikely }) => isLikely)?.link;
      return link ? [link.from === tool.name ? { ...link, from: link.from + SECOND } : link] : [];
    });
  }
}

/** An exception on real things shows that the arguments were right, and the tool is at fault. */
function gotPastChecks({ links }: Step, { uncaught }: Answer): boolean {
  return Boolean(uncaught) && links.length > 0;
}

/** The steps of these tools that touch what a step does, the closest first. A step with no links touches all. */
export function neighboursOf(step: Step, tools: Tool[], steps: ReadonlyMap<string, Step>): Step[] {
  const keysBefore = (each: Step): string[] => [...preludeOf([each], steps).map(({ key }) => key), ...needsOf(each)];
  const own = new Set(keysBefore(step));
  const { nouns } = readToolName(step.tool, {});
  const scored = tools.flatMap((tool) => {
    const other = steps.get(tool.name);
    if (!other || other.tool === step.tool || own.has(other.key)) return [];
    const shared = new Set(keysBefore(other).filter((key) => own.has(key))).size;
    const isAlike = tool.nouns.some((noun) => nouns.includes(noun));
    return shared > 0 || own.size === 0 ? [{ other, score: shared + (isAlike ? 1.5 : 0) }] : [];
  });
  return scored.sort((a, b) => b.score - a.score).map(({ other }) => other);
}
