import { own, PLUGIN } from "../options.js";
import type { CommandSpec } from "./spec.js";

export const OTHER: CommandSpec[] = [
  {
    name: "serve",
    group: "other",
    options: [
      own(
        ["--confine", "confine"],
        ["--project <folder>", "project"],
        ["--all-tools", "allTools"],
        ["--portable-names", "portableNames"],
      ),
    ],
    examples: ["serve", "serve --confine --project ~/code/my-server"],
    load: async () => (await import("../commands/serve.js")).serveCommand,
  },
  {
    name: "demo",
    group: "other",
    options: [own(["--output-dir <folder>", "outputDir"])],
    examples: ["demo --output-dir tour"],
    load: async () => (await import("../commands/demo.js")).demoCommand,
  },
  {
    name: "plugins",
    group: "other",
    arguments: "[list]",
    options: [own(PLUGIN)],
    examples: ["plugins list --plugin ./my-plugin.mjs"],
    load: async () => (await import("../commands/plugins.js")).pluginsCommand,
  },
];
