import { entriesOf, type JsonObject, listAt, objectAt, textAt } from "../../../base/json/value.js";
import { buildArguments } from "../../../base/schema/arguments/arguments.js";
import { learnArguments, passwordFields } from "../../../base/schema/arguments/password-fields.js";
import { compileValidator } from "../../../base/schema/validate.js";
import { masked } from "../../../base/secrets/boundary.js";
import { isSecretName } from "../../../base/secrets/secret-names.js";
import { DEFAULT_LIMITS } from "../../../base/util/limits.js";
import { SerialQueue } from "../../../base/util/serial-queue.js";
import { replyTo } from "../../../services/client/fixtures.js";
import type { Responder } from "../../../services/client/responders.js";
import { clip, printableLine } from "../../../services/reporters/common/printable.js";
import { toolParameters } from "../../terminal/signature.js";
import type { Context } from "../context.js";
import { type Input, isInteractive } from "./input.js";

export const ACTIONS = ["accept", "decline", "cancel"];

/** An answer that was given before its question, whose form decides the types of the pairs. */
export interface Prepared {
  action: string;
  pairs?: string[];
  args?: JsonObject;
}

/** Answers elicitation: with what `answer` has prepared, else with `--elicit`, else by asking the person. */
export class Questions {
  readonly prepared: Prepared[] = [];
  readonly #turns = new SerialQueue();

  constructor(
    private readonly context: Context,
    private readonly input: Input,
    private readonly standing: JsonObject | undefined,
  ) {}

  readonly respond: Responder = (params, signal) =>
    this.#turns.take(async () => {
      const elicitation = await this.#answer(params, signal);
      learnArguments(this.context.redactor, elicitation.content, params.requestedSchema);
      return replyTo({ method: "elicitation/create", params }, { elicitation }, {});
    });

  async #answer(params: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    const { output, messages, redactor } = this.context;
    const form = objectAt(params, "requestedSchema") ?? {};
    const { message, url } = masked({ message: textAt(params, "message"), url: textAt(params, "url") }, redactor);
    output.status("");
    this.#tell(`${output.errorStyle.cyan(messages.shell.asks)} ${clip([message, url].join("\n").trim(), 2000)}`);
    const prepared = this.prepared.shift();
    if (prepared) {
      const { arguments: content, warnings } = buildArguments(prepared.pairs ?? [], form, prepared.args);
      for (const warning of warnings) output.warn(warning);
      return prepared.action === "accept" ? { action: "accept", content } : { action: prepared.action };
    }
    if (this.standing) return this.standing;
    if (isInteractive()) return (await this.#ask(form, signal)) ?? { action: "cancel" };
    for (const field of toolParameters(form)) this.#tell(`  ${printableLine(field, 300)}`);
    output.warn(messages.shell.unanswered);
    return { action: "cancel" };
  }

  /** Undefined if the person left, or the question was withdrawn. */
  async #ask(form: JsonObject, signal: AbortSignal): Promise<JsonObject | undefined> {
    let action: string | undefined;
    while (!action) {
      const typed = await this.input.read(`${this.context.messages.shell.action} `, "answer", signal);
      if (typed === undefined) return undefined;
      const word = typed
        .trim()
        .toLowerCase()
        .replace(/^y(?:es)?$/, "accept")
        .replace(/^no?$/, "decline");
      action = ACTIONS.find((each) => each.startsWith(word));
    }
    if (action !== "accept") return { action };
    let content: JsonObject = {};
    for (const [name, field] of entriesOf(objectAt(form, "properties") ?? {})) {
      const isRequired = listAt(form, "required").includes(name) && objectAt(field)?.default === undefined;
      const about = textAt(field, "description") ?? textAt(field, "title");
      if (about) this.#tell(this.context.output.errorStyle.dim(`  ${printableLine(about, 300)}`));
      const value = await this.#askField(
        name,
        { properties: { [name]: field }, required: isRequired ? [name] : [] },
        signal,
      );
      if (!value) return undefined;
      content = { ...content, ...value };
    }
    return { action, content };
  }

  /** Asks until the value fits, as a host's form would. `form` has this one field. */
  async #askField(name: string, form: JsonObject, signal: AbortSignal): Promise<JsonObject | undefined> {
    const kind = isSecretName(name) || passwordFields(form).length > 0 ? "secret" : "answer";
    const prompt = `  ${printableLine(toolParameters(form).join(), 200)} › `;
    const validate = await compileValidator(form, DEFAULT_LIMITS).catch(() => undefined);
    for (;;) {
      const typed = await this.input.read(prompt, kind, signal);
      if (typed === undefined) return undefined;
      const { arguments: value } = buildArguments(typed === "" ? [] : [`${name}=${typed}`], form);
      const [fault] = validate?.(value) ?? [];
      if (!fault) return value;
      const why = typed === "" ? this.context.messages.shell.required : fault.message;
      this.#tell(`  ${this.context.output.errorStyle.red(kind === "secret" ? "✗" : printableLine(why, 300))}`);
    }
  }

  /** With `--json` remarks are held back, but a person has to see the question now. */
  #tell(text: string): void {
    if (isInteractive()) process.stderr.write(`${text}\n`);
    else this.context.output.remark(text);
  }
}
