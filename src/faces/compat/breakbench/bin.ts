#!/usr/bin/env node
import { problemsOf } from "../../../base/report/problem.js";
import { masked } from "../../../base/secrets/boundary.js";
import { Redactor } from "../../../base/secrets/redact.js";
import { drawExplanation } from "../../../services/reporters/terminal/explanation.js";
import { runProgram } from "../program.js";
import { EXIT } from "./exit.js";
import { BREAKBENCH_MASKS } from "./masks.js";

void runProgram({
  name: "mcp-breakbench",
  redactor: new Redactor(true, BREAKBENCH_MASKS),
  reports: { "--json-out": "breakbenchReceipt", "--html-out": "html" },
  fail(problem, { output, redactor }) {
    const isUsers = problem.code === "usage" || problem.code === "file";
    const heading = isUsers ? "configuration/output error:" : "transport/protocol error:";
    const all = masked(problemsOf(problem), redactor);
    const drawn = all.map((each) =>
      drawExplanation(heading, { ...each, evidence: each.evidence ?? [] }, output.errorStyle),
    );
    output.remark(drawn.join("\n\n"));
    return isUsers ? EXIT.usage : EXIT.system;
  },
  define(program, perform) {
    program.description("Record a stdio MCP server's tools, and make allowlisted calls. Part of MCP Workbench.");
    program
      .command("snapshot <config>")
      .description("write the tools as a baseline; nothing is called")
      .requiredOption("--output <file>", "the baseline to write")
      .action((file, flags) => perform(async (shell) => (await import("./commands.js")).snapshot(file, flags, shell)));
    program
      .command("run <config>")
      .description("check for drift, run the cases and write both reports")
      .requiredOption("--json-out <file>", "the receipt to write")
      .requiredOption("--html-out <file>", "the page to write")
      .option("--snapshot <file>", "the baseline to compare with")
      .action((file, flags) => perform(async (shell) => (await import("./commands.js")).run(file, flags, shell)));
    program
      .command("demo")
      .description("run against a bundled healthy and a bundled faulty server")
      .option("--output-dir <folder>", "where the reports go", "demo/reports")
      .action((flags) => perform(async (shell) => (await import("./commands.js")).demo(flags, shell)));
  },
});
