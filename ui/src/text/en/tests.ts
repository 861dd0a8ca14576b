import { plural } from "../../../../src/text/escape.js";

export const tests = {
  suite: "Suite",
  suites: "Suites",
  noSuites: "This project has no suite yet",
  noSuitesHelp: (folder: string): string =>
    `Start one here, or choose "Save as test" on any result. It goes in ${folder}.`,
  noSuchFile: "There is no such file",
  newSuite: "New suite",
  create: "Create",
  content: "Content",
  kinds: { generated: "Generate from the server", starter: "Starter" },
  kindHelp: {
    generated: (server: string): string =>
      `A test for each tool, resource and prompt of ${server}. No tool is called now, and one that may have side effects is written as skipped.`,
    starter: (server: string): string => `A few tests of ${server}, to edit.`,
  },
  demoStarter: "A few tests of the demo server, to edit. Connect a server to generate a suite from it.",

  runAll: "Run all",
  runFailed: "Run failed",
  runFile: "Run file",
  runTest: "Run this test",
  runNamed: (id: string): string => `Run ${id}`,
  showInFile: "Show in the file",
  options: "Options",
  fields: { tags: "Tags", ids: "Ids", timeout: "Timeout (ms)" },
  bail: "Stop at the first failure",
  updateSnapshots: "Update snapshots",
  againstServer: (name: string): string => `Run against ${name}`,

  editor: (file: string): string => `Text of ${file}`,
  unsaved: "Unsaved",
  discard: "Discard my changes",
  changedElsewhere: "This file has been changed elsewhere since you began to edit it. Your text is not saved.",
  deletedElsewhere: "This file has been deleted since you began to edit it. Your text is not saved.",
  takeTheirs: "Load that version",
  keepMine: "Save mine anyway",
  problems: "Problems",
  line: (number: number): string => `line ${number}`,
  valid: (count: number): string => `Valid, ${plural(count, "test")}`,
  keys: (modifier: string): string => `${modifier} Shift Enter runs the test at the cursor`,
};
