import { limit, port } from "../../terminal/flag-values.js";
import { type OptionGroup, type OptionSpec, own, SERVER } from "../options.js";
import type { CommandSpec } from "./spec.js";

const LIMIT: OptionSpec = ["--limit <name=value>", "limit", limit];

// The host signs in and chooses the transport, and its config file is what names the recorder.
const RECORDED_SERVER: OptionGroup = {
  ...SERVER,
  options: SERVER.options.filter(([flags]) => !/^--(?:oauth|transport|server |server-config)/.test(flags)),
};

export const TRAFFIC: CommandSpec[] = [
  {
    name: "record",
    group: "traffic",
    options: [
      own(["-o, --output <file>", "recordOutput"], ["--listen <port>", "recordListen", port], LIMIT),
      RECORDED_SERVER,
    ],
    examples: [
      "record --output trace.ndjson -- node server.js",
      "record --output trace.ndjson --url https://example.com/mcp --listen 8080",
    ],
    load: async () => (await import("../commands/record.js")).recordCommand,
  },
  {
    name: "replay",
    group: "traffic",
    arguments: "<trace>",
    options: [own(["--listen <port>", "replayListen", port], ["--strict", "replayStrict"], LIMIT)],
    examples: ["replay trace.ndjson", "replay trace.ndjson --listen 8080"],
    load: async () => (await import("../commands/replay.js")).replayCommand,
  },
];
