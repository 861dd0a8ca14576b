import type { Finding } from "../../base/report/finding.js";
import { configFor } from "../../services/config/config.js";
import type { RULE_OPTIONS, ValuesOf } from "../../services/config/options.js";
import type { Context } from "./context.js";

export type SieveFlags = Omit<ValuesOf<typeof RULE_OPTIONS>, "updateBaseline"> & { server?: string };

/** For a command that meets findings on its way. It leaves out the ignored and the accepted, and calls none stale. */
export async function sieveFor(context: Context<SieveFlags>): Promise<(findings: Finding[]) => Finding[]> {
  const [{ only, ignore, baseline }, config] = [context.flags, configFor(context.config, context.flags.server)];
  if (![only, ignore, baseline, config.ignore, config.baseline].some(Boolean)) return (findings) => findings;
  context.files.reads(baseline ?? config.baseline);
  const { Screening } = await import("../../engines/check/screening.js");
  const screening = await Screening.open({ only, baseline, redactor: context.redactor }, config);
  const isKept = await screening.sieve({ only, ignore });
  return (findings) => findings.filter(isKept);
}
