import { stringifyJson } from "../../../base/json/codec.js";
import { toPointer } from "../../../base/json/steps.js";
import { isObject, type Json, type Steps, textAt, valueAt } from "../../../base/json/value.js";
import type { Finding, Findings } from "../../../base/report/finding.js";
import type { Evidence, Location } from "../../../base/report/problem.js";
import type { Frame } from "../../trace/events.js";
import { withJsonMasked } from "../../trace/excerpts.js";
import type { TrafficLog } from "../../trace/traffic-log.js";
import { REVISIONS, type Revision, STATELESS } from "../revisions.js";
import { appliesTo, RULES, type RuleId, ruleFor } from "../rules/index.js";
import { withInheritance } from "../rules/inherited.js";
import type { Shape, Walk } from "../shapes/shape.js";
import type { Check, Exchange, RuleContext, ValuePath } from "./context.js";
import type { Conversation } from "./conversation.js";
import { mayBeDueToMasking, RESTS_ON_ABSENCE } from "./recording.js";

/** What is different when the traffic comes from a trace: the client is not ours, and parts may be hidden. */
export interface Recording {
  checks: ((judge: Judge, conversation: Conversation) => Check)[];
  /** Repeats of a finding must get the location of the first, or they would not be merged. */
  locate(finding: string, line: number | undefined): Location | undefined;
}

/** Collects the findings of all connections of one log. */
export interface FindingSink {
  findings: Findings;
  exercised: Set<RuleId>;
  /** Checks that wait for code to load. */
  pending: Set<Promise<void>>;
  includesMinor?: boolean;
  /** Sees each finding, with the `seq` of the entry that shows it, if one does. */
  onFound?: (finding: Finding, seq: number | undefined) => void;
}

// Masking evidence is slow, and a flood of repeats would show none of it.
const MOST_WITH_EVIDENCE = 60;

/** Turns a check's conclusions into findings, if the rule applies to the revision and the transport. */
export class Judge {
  /** Set once a frame has been truncated. */
  hasCutFrame = false;
  readonly #reported = new Map<RuleId, number>();
  readonly #inForce = new Map<Revision | undefined, Map<RuleId, boolean>>();
  readonly #quotes = new WeakMap<Frame, string>();

  constructor(
    readonly log: TrafficLog,
    private readonly conversation: Conversation,
    private readonly sink: FindingSink,
    readonly recording?: Recording,
  ) {}

  applies(id: RuleId, { revision }: RuleContext): boolean {
    const known = this.#inForce.get(revision) ?? new Map<RuleId, boolean>();
    if (known.size === 0) this.#inForce.set(revision, known);
    return known.get(id) ?? this.#lookUp(id, revision, known);
  }

  #lookUp(id: RuleId, revision: Revision | undefined, known: Map<RuleId, boolean>): boolean {
    const { transport } = this.conversation;
    const isWanted = this.sink.includesMinor === true || !RULES[id].minor;
    const isInForce = isWanted && (revision ? [revision] : REVISIONS).every((each) => appliesTo(id, each, transport));
    known.set(id, isInForce);
    return isInForce;
  }

  /** Records that a rule had something to judge, and the finding if there is a `fault`. */
  rule(id: RuleId, context: RuleContext, fault?: string | false, place?: ValuePath): void {
    if (!fault && this.sink.exercised.has(id)) return;
    if (!this.applies(id, context) || (this.hasCutFrame && RESTS_ON_ABSENCE.test(id))) return;
    if (fault && this.recording && mayBeDueToMasking(id, fault, context, place)) return;
    this.sink.exercised.add(id);
    if (!fault) return;
    const count = (this.#reported.get(id) ?? 0) + 1;
    this.#reported.set(id, count);
    const tool = place?.tool ?? toolCalledIn(context);
    const line = (context.frame ?? context.request?.frame ?? context.exchange)?.line;
    const details = {
      message: fault,
      tool,
      location: this.recording?.locate(`${id} ${tool} ${fault}`, line),
      pointer: place?.steps.length ? toPointer(place.steps) : undefined,
      evidence: count > MOST_WITH_EVIDENCE ? undefined : this.#evidence(context, place),
    };
    const rule = withInheritance(
      ruleFor(id, context.revision ?? this.conversation.revision ?? STATELESS),
      details,
      this.conversation.transport,
    );
    const finding = this.sink.findings.add(rule, details, context.request);
    this.sink.onFound?.(finding, (context.frame ?? context.exchange ?? context.request?.frame)?.seq);
  }

  /** Validates a value against a shape. `subject` names the value, as in "the result of tools/list". */
  shape(shape: Shape, root: Json, rule: RuleId, context: RuleContext, subject: string): void {
    const { revision } = context;
    if (!revision) return;
    const walk: Walk = {
      revision,
      rule,
      steps: [],
      enters: (id) => this.applies(id, context) && Boolean(this.sink.exercised.add(id)),
      show: (value) => this.show(value),
      fault: (complaint, steps = walk.steps) => this.at(walk.rule, context, { root, steps }, subject, complaint),
    };
    shape(root, walk);
  }

  /** A finding about one value. `complaint` continues a sentence that starts with its pointer. */
  at(id: RuleId, context: RuleContext, place: ValuePath, subject: string, complaint: string): void {
    const { root, steps } = place;
    const tool = steps[0] === "tools" ? textAt(root, ...steps.slice(0, 2), "name") : place.tool;
    const owner = tool !== undefined && steps[0] === "tools" ? ` (the tool ${this.show(tool)})` : "";
    const what = steps.length > 0 ? this.log.excerpt(toPointer(steps), 200) : "it";
    this.rule(id, context, `In ${subject}, ${what}${owner} ${complaint}.`, { ...place, tool });
  }

  /** A value of the server's, to quote in a message. */
  show(value: Json | undefined): string {
    if (typeof value === "string") return stringifyJson(this.log.excerpt(value, 80));
    return this.log.excerpt(stringifyJson(this.log.redactor.json(value ?? null)), 80);
  }

  later(check: Promise<void>): void {
    const { pending } = this.sink;
    pending.add(check);
    // A check that fails stays in the set, so that waiting for it throws.
    check.then(
      () => pending.delete(check),
      () => {},
    );
  }

  #evidence({ request, frame, exchange }: RuleContext, place: ValuePath | undefined): Evidence[] {
    const evidence: Evidence[] = [];
    if (request) evidence.push({ label: "sent", text: this.#quote(request.frame) });
    else if (exchange && !frame) evidence.push({ label: "sent", text: `${exchange.method} ${exchange.url}` });
    const received = this.conversation.transport === "stdio" ? "stdout" : "received";
    if (frame) evidence.push({ label: frame.from === "client" ? "sent" : received, text: this.#quote(frame) });
    else if (exchange) evidence.push({ label: "received", text: this.log.excerpt(headOf(exchange)) });
    // The quoted start of a long frame may not include the fault.
    const around = place && place.steps.length > 1 && frame && frame.text.length > 400 && enclosing(place);
    if (around) evidence.push({ label: `at ${toPointer(around.steps)}`, text: this.#quoteValue(around.value) });
    return evidence;
  }

  #quote(frame: Frame): string {
    let quote = this.#quotes.get(frame);
    if (quote === undefined) {
      quote = this.log.excerpt(withJsonMasked(frame, this.log));
      this.#quotes.set(frame, quote);
    }
    return quote;
  }

  #quoteValue(value: Json): string {
    return this.log.excerpt(stringifyJson(this.log.redactor.json(value)));
  }
}

function toolCalledIn({ request }: RuleContext): string | undefined {
  return request?.method === "tools/call" ? textAt(request.params, "name") : undefined;
}

/** The innermost object that holds the place. */
function enclosing({ root, steps }: ValuePath): { steps: Steps; value: Json } | undefined {
  for (let length = steps.length - 1; length > 0; length--) {
    const value = valueAt(root, ...steps.slice(0, length));
    if (isObject(value)) return { steps: steps.slice(0, length), value };
  }
  return undefined;
}

/** Other headers may hold cookies and session ids, and no rule needs them quoted. */
function headOf({ status, headers }: Exchange): string {
  const shown = headers.filter(([name]) => /^(?:content-(?:type|length|encoding)|x-accel-buffering)$/i.test(name));
  return [`HTTP ${status}`, ...shown.map(([name, value]) => `${name}: ${value}`)].join("\n");
}
