import { CONNECTION, checkOptions, own, SERVER } from "../options.js";
import type { CommandSpec } from "./spec.js";

export const CONTRACT: CommandSpec[] = [
  {
    name: "snapshot",
    group: "contract",
    options: [own(["-o, --output <file>", "output"]), SERVER, CONNECTION],
    examples: ["snapshot --output contract.json -- node server.js"],
    load: async () => (await import("../commands/snapshot.js")).snapshotCommand,
  },
  {
    name: "diff",
    group: "contract",
    arguments: "<old> [new]",
    options: checkOptions("diff", "verbose"),
    examples: ["diff old.json new.json", "diff contract.json -- node server.js", "diff contract.json --base main"],
    load: async () => (await import("../commands/diff.js")).diffCommand,
  },
];
