import { toPointer } from "../../../../base/json/steps.js";
import { type Json, type JsonObject, listAt, objectAt, textAt } from "../../../../base/json/value.js";
import { isProblem } from "../../../../base/report/problem.js";
import type { Validator, Violation } from "../../../../base/schema/validate.js";
import type { Answer } from "../context.js";
import type { Judge } from "../judge.js";

const MOST_VIOLATIONS = 5;

/** Checks the schemas of a page of tools against their dialects. */
export function judgeSchemas(judge: Judge, page: JsonObject, answer: Answer): void {
  const tools = listAt(page, "tools");
  if (tools.length === 0 || !judge.applies("tools/schemas-valid", answer)) return;
  const check = async (): Promise<void> => {
    const { findFaults } = await import("../../../../base/schema/faults.js");
    for (const [index, tool] of tools.entries()) {
      for (const key of ["inputSchema", "outputSchema"]) {
        const schema = objectAt(tool, key);
        if (!schema) continue;
        judge.rule("tools/schemas-valid", answer);
        const all = findFaults(schema);
        const faults = all.filter((fault) => isInvalid(schema, fault));
        const limit = all.find((fault) => !faults.includes(fault));
        // It names no tool, since what one generator writes is in all of them.
        const unchecked =
          limit && `MCP Workbench cannot check all of a tool's schema: ${judge.log.excerpt(limit.message)}.`;
        judge.rule("tools/schemas-unchecked", answer, unchecked);
        for (const { steps, message } of faults.slice(0, MOST_VIOLATIONS)) {
          const place = { root: page, steps: ["tools", index, key, ...steps] };
          judge.at(
            "tools/schemas-valid",
            answer,
            place,
            "the result of tools/list",
            `is not valid JSON Schema: ${message}`,
          );
        }
      }
    }
  };
  judge.later(check());
}

/** We cannot check another dialect or pattern syntax, or a remote or dynamic reference, but they are valid JSON Schema. */
function isInvalid(schema: Json, { steps, message }: Violation): boolean {
  const keyword = steps.at(-1);
  const value = textAt(schema, ...steps);
  if (keyword === "$schema" && value !== undefined) return false;
  if (keyword === "$ref" && value !== undefined) return value.startsWith("#");
  return !/is not a regular expression|which is not supported$|leads outside the schema/.test(message);
}

/** A tool's outputSchema. The validator is loaded when the first result needs it. */
export class OutputSchema {
  #compiled: Promise<Validator | undefined> | undefined;
  #isTooSlow = false;

  constructor(
    private readonly judge: Judge,
    private readonly tool: string,
    private readonly schema: JsonObject,
  ) {}

  hold(result: JsonObject, answer: Answer): void {
    const { judge, tool } = this;
    if (!judge.applies("tools/output-conforms", answer)) return;
    const { structuredContent } = result;
    if (structuredContent === undefined) {
      // Hosts of the revisions before structured content do not look for it.
      if (!judge.applies("tools/structured-also-text", answer)) return;
      const fault = `The tool ${judge.show(tool)} has an outputSchema, but its result has no structuredContent.`;
      return void judge.rule("tools/output-conforms", answer, fault, { root: result, steps: [], tool });
    }
    this.#compiled ??= this.#compile(answer);
    judge.later(
      this.#compiled.then((validate) => {
        const violations = validate && this.#within(validate, structuredContent, answer);
        if (violations) judge.rule("tools/output-conforms", answer);
        for (const { steps, message } of violations?.slice(0, MOST_VIOLATIONS) ?? []) {
          const place = { root: result, steps: ["structuredContent", ...steps], tool };
          const subject = `the result of the tool ${judge.show(tool)}`;
          judge.at("tools/output-conforms", answer, place, subject, `breaks the outputSchema: ${message}`);
        }
      }),
    );
  }

  async #compile(answer: Answer): Promise<Validator | undefined> {
    const { compileResultValidator, SchemaError } = await import("../../../../base/schema/validate.js");
    return compileResultValidator(this.schema, this.judge.log.limits).catch((error: unknown) => {
      if (!(error instanceof SchemaError)) throw error;
      const [first] = error.violations;
      // A schema that is plainly invalid has had its own finding.
      if (!first || error.violations.some((fault) => isInvalid(this.schema, fault))) return undefined;
      return void this.#unchecked(answer, this.judge.log.excerpt(`At ${toPointer(first.steps)}, ${first.message}.`));
    });
  }

  /** A schema that hits the time limit is not used again, or every call would wait that long. */
  #within(validate: Validator, value: Json, answer: Answer): Violation[] | undefined {
    try {
      return this.#isTooSlow ? undefined : validate(value);
    } catch (error) {
      if (!isProblem(error, "limit")) throw error;
      this.#isTooSlow = true;
      return void this.#unchecked(answer, `${error.message} ${error.data.help}`);
    }
  }

  #unchecked(answer: Answer, why: string): void {
    const fault = `The results of the tool ${this.judge.show(this.tool)} were not checked against its outputSchema.`;
    this.judge.rule("tools/output-unchecked", answer, `${fault} ${why}`);
  }
}
