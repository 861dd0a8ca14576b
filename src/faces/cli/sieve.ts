import type { Finding } from "../../base/report/finding.js";
import type { Config } from "../../services/config/config.js";
import type { RULE_OPTIONS, ValuesOf } from "../../services/config/options.js";
import type { Context } from "./context.js";

export type SieveFlags = Omit<ValuesOf<typeof RULE_OPTIONS>, "updateBaseline"> & { server?: string };

/** The config's contract and baseline are about its own server. */
export function configFor({ config, flags }: Context<SieveFlags>): Config {
  const isOther = config.server !== undefined && (flags.server ?? config.server) !== config.server;
  return isOther ? { ...config, contract: undefined, baseline: undefined } : config;
}

/** For a command that meets findings on its way. It leaves out the ignored and the accepted, and calls none stale. */
export async function sieveFor(context: Context<SieveFlags>): Promise<(findings: Finding[]) => Finding[]> {
  const [{ only, ignore, baseline }, config] = [context.flags, configFor(context)];
  if (![only, ignore, baseline, config.ignore, config.baseline].some(Boolean)) return (findings) => findings;
  context.files.reads(baseline ?? config.baseline);
  const { Screening } = await import("../../engines/check/screening.js");
  const screening = await Screening.open({ only, baseline, redactor: context.redactor }, config);
  const isKept = await screening.sieve({ only, ignore });
  return (findings) => findings.filter(isKept);
}
