import { refuseUnmatched } from "../../../services/config/allowlist.js";
import { isHttpTarget, type Target } from "../../../wire/target/target.js";
import { type LintInput, type LintOptions, serverNameFor } from "../lint-contract.js";
import { installedHosts } from "./installed.js";
import { type Observation, type ObserveOptions, observe } from "./observe.js";

/** One host at a time, since a server may hold a lock or a port. */
export async function observeHosts(
  { contract, suite }: LintInput,
  given: Target,
  options: LintOptions & Omit<ObserveOptions, "serverName">,
): Promise<Observation[]> {
  const names = contract.tools.map(({ name }) => String(name));
  if (names.length === 0) return [];
  refuseUnmatched(options.allowTools ?? [], names);
  const target = isHttpTarget(given) && suite.transport === "sse" ? { ...given, transport: suite.transport } : given;
  const serverName = serverNameFor(contract, options);
  const observations: Observation[] = [];
  for (const host of installedHosts(options.live ?? []))
    observations.push(await observe(host, target, { ...options, serverName }));
  return observations;
}
