import { plural } from "../../escape.js";

export const recording = {
  commands: {
    record: "proxy between a host and its server, and write a trace",
    replay: "serve a trace as a mock server",
  },
  options: {
    recordOutput: "the trace to write; if it exists, a numbered name is used",
    recordListen: "with --url: the loopback port for the host to connect to (0 picks a free one)",
    replayListen: "serve HTTP on this loopback port in place of stdio (0 picks a free one)",
    replayStrict: "exit with 1 if a request was not in the trace",
    checkFrom: "check both sides of a trace, with no server running",
    generateFrom: "turn a trace's calls into tests, with no server running",
  },
  displaced: (wanted: string, file: string): string =>
    `Another command put its trace in ${wanted} meanwhile, so this one is in ${file}.`,
  numbered: (wanted: string, taken: string): string => `${wanted} exists, so this trace is ${taken}.`,
  goesOn: "The session continues, but is no longer recorded.",
  recordingAt: (url: string, file: string): string =>
    `Give the host this URL: ${url}\nRecording to ${file}. Press Ctrl-C to stop.`,
  masks: (places: string): string =>
    `The trace contains masked values. They are not compared in requests, and are replayed masked in results: ${places}.`,
  replayingAt: (url: string, requests: number): string =>
    `Serving ${plural(requests, "recorded request")} at ${url}\nPress Ctrl-C to stop.`,
};
