import { AGENT_TIMEOUT, COMMON_OPTIONS, type OptionTable, RULE_OPTIONS } from "../../services/config/options.js";

const { protocolVersion, ...common } = COMMON_OPTIONS;

export const SUITE_OPTIONS = {
  /** Only tests with one of these tags, and those that they need. `ids` is alike. */
  tags: { flag: "--tags <tags>", kind: "list", help: "tags", web: true, agent: "Only tests with one of these tags." },
  ids: {
    flag: "--ids <ids>",
    kind: "list",
    help: "ids",
    web: true,
    agent: "Only these tests, and those that they need.",
  },
  varPairs: { flag: "--var <name=value>", kind: "texts", help: "var" },
  /** Skip all that is left after the first failure. */
  bail: { flag: "--bail", kind: "switch", help: "bail", web: true },
  updateSnapshots: {
    flag: "-u, --update-snapshots",
    kind: "switch",
    help: "updateSnapshots",
    web: true,
    agent: "Overwrite the snapshots that differ.",
  },
  snapshotsDir: { flag: "--snapshots-dir <folder>", kind: "text", help: "snapshotsDir" },
  /** How many independent tests of one file may run at once. 1 by default. */
  concurrency: { flag: "--concurrency <n>", kind: "count", help: "concurrency" },
  /** How many files may run at once. */
  workers: { flag: "--workers <n>", kind: "count", help: "workers" },
  /** Run only this part of the files. `index` counts from 1. */
  shard: { flag: "--shard <i/n>", kind: "shard", help: "shard" },
  coverage: { flag: "--coverage", kind: "switch", help: "coverage" },
  minCoverage: { flag: "--min-coverage <percent>", kind: "percent", help: "minCoverage" },
  /** Overrides each file's revisions. Every suite runs once for each. */
  protocolVersions: {
    ...protocolVersion,
    flag: "--protocol-version <revisions>",
    kind: "list",
    help: "protocolVersions",
  },
  ...RULE_OPTIONS,
  ...common,
  timeoutMs: { ...AGENT_TIMEOUT, web: true },
} as const satisfies OptionTable;
