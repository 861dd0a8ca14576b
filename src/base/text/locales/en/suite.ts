import { plural } from "../../escape.js";

export const suite = {
  valid: (tests: number): string => `valid, ${plural(tests, "test")}`,
  validConfig: (servers: number, host = "a host"): string => `valid config for ${host}, ${plural(servers, "server")}`,
  validFile: { "registry-entry": "valid entry for the MCP Registry", "bundle-manifest": "valid MCPB manifest" },
  generated: (file: string, tests: number, skipped: number): string =>
    `Wrote ${file}: ${plural(tests, "test")}, ${skipped} of them skipped.`,
  runIt: (command: string): string => `Run it with: ${command}`,
  ciStep: "Commit these files. In CI, once the server and MCP Workbench are installed, add this step:",
  noResult: "There is no result to check.",
  needsDeep: "--allow-side-effects has no effect without --depth deep.",
  wouldNotRun: "As things stand, it would not run.",
  watching: "Watching for changes.",
  watchKeys: "Enter: run all · f: run failed · u: update snapshots · q: quit",
  changed: (file: string): string => `Changed: ${file}`,
  notWatched: (folder: string, reason: string): string =>
    `${folder} is not watched: ${reason}. Name the server's source with --watch-path.`,
  reporters: "Reporters",
  commands: "Commands",
  assertions: "Assertion kinds",
  builtIn: "built in",
  none: "(none)",
};
