import { maskedError } from "../../base/report/problem.js";
import type { Report } from "../../base/report/report.js";
import { masked } from "../../base/secrets/boundary.js";
import { CheckContext, type CommonInput, type Project } from "./context.js";
import { CHECKS, type CheckName, type InputOf } from "./registry.js";
import { Screening } from "./screening.js";
import type { SINGLE_CHECKS } from "./single-checks.js";

/** The one way for a face to run a check. What it returns, emits and throws is masked. */
export async function runCheck<Name extends CheckName>(
  name: Name,
  given: InputOf<Name> & CommonInput,
  project: Project,
): Promise<Report> {
  const { options, load } = CHECKS[name];
  const context = new CheckContext(options, given, project);
  const { redactor, signal } = context.options;
  try {
    const report = await (name === "check" ? (await load()).run(context as never) : screened(name, context));
    return masked(signal?.aborted ? { ...report, interrupted: true } : report, redactor);
  } catch (error) {
    // A fault of ours keeps its stack, but its message may quote the server too.
    if (error instanceof Error) Reflect.set(error, "message", redactor.text(error.message));
    throw maskedError(error, redactor);
  } finally {
    await context.releaseServers();
  }
}

async function screened(name: keyof typeof SINGLE_CHECKS, context: CheckContext<unknown>): Promise<Report> {
  const screening = await Screening.open(context.options, context.config);
  const report = await screening.run(name, context);
  return context.options.signal?.aborted ? report : screening.conclude(report);
}
