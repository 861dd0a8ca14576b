import { plural } from "../../../../src/base/text/escape.js";
import { check } from "../../../../src/base/text/locales/en/check.js";

export const overview = {
  action: "Check",
  title: "Is this server ready?",
  help: "One verdict on the specification, the hosts, and the project's snapshot and suites. Allow some tools to have them called and fuzzed too.",
  allowHelp:
    "An allowed tool is fuzzed: it is called about a hundred times, with valid and invalid arguments. Allow only tools for which that is safe.",
  allow: "Allow tools",
  runSuites: "Run the project's suites",
  parts: "Parts",
  ran: "done",
  back: "Overview",
  notChecked: check.notChecked,
  showFolded: (what: string): string => `Also show ${what}`,
  showAll: "Show all in full",
  fix: "Fix:",
  open: (tool: string): string => `Open ${tool}`,
  openWith: (tool: string): string => `Open ${tool} with these arguments`,
  saveHelp: "The test fails until the fault is fixed. It gets its own suite, because it may crash the server.",

  accept: "Accept with a reason",
  confirm: "Accept",
  acceptHelp: (count: number): string =>
    `The baseline gets ${plural(count, "finding")}, which later checks leave out. Commit it beside the server's source.`,
  reason: "Reason",
  accepted: "accepted",
  baseline: "Baseline",
  ofConfig: "The one that workbench.config.yaml names.",
  dropBaseline: "Check without this baseline",
  checkAgain: "The baseline has changed since this run. Check again for the new verdict.",
  nameIt: (file: string): string =>
    `For the terminal and CI to use it, name ${file} under baseline in workbench.config.yaml.`,
};
