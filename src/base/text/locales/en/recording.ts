import { plural } from "../../escape.js";

export const recording = {
  commands: {
    record: "stand between a host and its server, and write a trace",
    replay: "serve a trace as a mock server",
  },
  options: {
    recordOutput: "the trace to write; if it exists, a numbered name is taken",
    recordListen: "with --url: the loopback port for the host to connect to (0 takes a free one)",
    replayListen: "serve HTTP on this loopback port in place of stdio (0 takes a free one)",
    replayStrict: "exit with 1 if a request was not in the trace",
    checkFrom: "judge both sides of a trace, with no server running",
    generateFrom: "write the calls of a trace, with no server running",
  },
  displaced: (wanted: string, file: string): string =>
    `Another command put its trace in ${wanted} meanwhile, so this one is in ${file}.`,
  numbered: (wanted: string, taken: string): string => `${wanted} exists, so this trace is ${taken}.`,
  goesOn: "The conversation goes on, but no more of it is recorded.",
  recordingAt: (url: string, file: string): string =>
    `Give the host this URL: ${url}\nRecording to ${file}. Press Ctrl-C to stop.`,
  masks: (places: string): string =>
    `The trace holds masks. In a request they are not compared, and in a result they are played as they are: ${places}.`,
  replayingAt: (url: string, requests: number): string =>
    `Serving ${plural(requests, "recorded request")} at ${url}\nPress Ctrl-C to stop.`,
};
