import { valueAt } from "../../../base/json/value.js";
import { isProblem, type ProblemData, usageProblem } from "../../../base/report/problem.js";
import type { Target } from "../../../wire/target/target.js";
import { targetOf } from "./entry-target.js";
import { type Entry, type SearchOptions, searchHosts } from "./search.js";

/** The servers that one config file gives its host. */
export interface HostConfig {
  host: string;
  file: string;
  /** An entry that cannot be used has a `problem`, and one that is turned off has neither that nor a target. */
  servers: { name: string; target?: Target; problem?: ProblemData }[];
  warnings: string[];
}

export async function readHostConfig(options: SearchOptions & { file: string }): Promise<HostConfig> {
  const { entries } = await searchHosts(options);
  const winners = entries.filter(({ name }, index) => entries.findIndex((other) => other.name === name) === index);
  const first = winners.find((entry) => !isTurnedOff(entry));
  if (!first) throw usageProblem(`${options.file} has no server that is turned on.`);
  const warnings: string[] = [];
  const servers = winners.map((entry) => {
    const { name } = entry;
    if (isTurnedOff(entry)) return { name };
    try {
      const found = targetOf(entry, options);
      warnings.push(...found.warnings);
      return { name, target: found.target };
    } catch (error) {
      if (!isProblem(error)) throw error;
      return { name, problem: error.data };
    }
  });
  return { host: first.host.name, file: options.file, servers, warnings };
}

function isTurnedOff({ value }: Entry): boolean {
  return valueAt(value, "enabled") === false || valueAt(value, "disabled") === true;
}
