import { plural } from "../../../../src/base/text/escape.js";
import { conformance } from "../../../../src/base/text/locales/en/conformance.js";
import { diff } from "../../../../src/base/text/locales/en/diff.js";
import { lint } from "../../../../src/base/text/locales/en/lint.js";
import { report } from "../../../../src/base/text/locales/en/report.js";

export const checks = {
  // The words that the terminal uses for the same reports.
  report: {
    ...report,
    strict: (count: number): string => `${plural(count, "finding")} failed the run because warnings count as failures.`,
  },
  diff,
  lint,
  sections: conformance.sections,

  outcomes: { failed: "Failed", warning: "Warning", note: "Note", passed: "Passed", skipped: "Skipped" },
  verdicts: { passed: "Passed", failed: "Failed", stopped: "Stopped", nothingRan: "Nothing ran" },
  results: "Results",
  details: "Details",
  filter: "Filter",
  show: "Show",
  all: "All",
  running: "Running",
  progress: (done: number, total: number): string => `${done.toLocaleString("en")} of ${total.toLocaleString("en")}`,
  stop: "Stop",
  download: "Download the report",
  expected: "expected",
  actual: "actual",
  wholeValues: "Whole values",
  result: "Result",
  frames: (count: number): string => plural(count, "frame"),
  attempts: (count: number): string => plural(count, "attempt"),
  strict: "Warnings fail",
  wholeNumber: "Give a whole number above 0.",
  file: "File",
  fileHint: "A path in the project folder.",
  save: "Save",
  done: "Done",

  conformanceView: {
    action: "Run checks",
    title: "Check this server against the specification",
    help: "The server is probed on separate connections, in each revision that it supports. No tool is called unless you allow it.",
  },
  revision: "Revision",
  revisions: { auto: "Every revision", legacy: "Legacy revisions" },
  allowed: (count: number): string => (count === 0 ? "No tool allowed" : `${plural(count, "tool")} allowed`),
  allowTitle: "Tools that may be called",
  allowHelp:
    "Rules that need a call are skipped until you allow a tool. An allowed tool is called several times, with valid and invalid arguments, so allow only tools for which that is safe.",
  allowReadOnly: "Allow those that claim to be read-only",
  allowNone: "Allow none",
  claimsReadOnly: "claims to be read-only",
  destructive: "destructive",
  readsAsGlob: "its name looks like a glob",

  lintView: {
    action: "Run lint",
    title: "See which hosts will take these tools",
    help: "For each tool and host: fine, silently changed or refused, and what the tool costs in tokens. No tool is called.",
  },
  serverName: "Name in hosts",
  serverNameHelp: "The server's key in users' host configurations, which hosts put before each tool's name",
  budget: "Token budget",
  modes: "Opt-in modes",
  tokens: (count: string): string => `about ${count} tokens`,
  tokensInAll: (count: string): string => `about ${count} tokens in all`,
  receives: (host: string): string => `What the model receives in ${host}`,
  knownAs: (name: string): string => `Assuming that hosts know the server as "${name}".`,
  noFindings: "Nothing was found.",

  diffView: {
    action: "Compare",
    title: "See what has changed since a snapshot",
    help: "A breaking change to a schema comes with a witness: arguments or a result that prove it. No tool is called.",
  },
  noSnapshot: {
    title: "This project has no snapshot of this server",
    help: "Save one now, and compare with it after the server changes.",
  },
  snapshot: "Snapshot",
  chooseSnapshot: "Choose a snapshot",
  ofOtherServers: "Of other servers",
  saveSnapshot: "Save a snapshot",
  snapshotHelp: "It records what the server lists and declares. Commit it beside the server's source.",
  savedSnapshot: (file: string): string => `Saved ${file}.`,
  unknownLists: (lists: string): string => `The server failed to list these, which are recorded as unknown: ${lists}.`,
  replace: "Replace",
  willReplace: "This snapshot exists. Replacing it accepts every change since it was taken.",
  unchanged: "The server is compatible with the snapshot",
  inputWitness: "Witness: these arguments were valid, and no longer are",
  outputWitness: "Witness: this result was not possible, and now is",
};
