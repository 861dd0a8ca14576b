#!/usr/bin/env node
import { type Command, Option } from "commander";
import { flagFor, useOptionNames } from "../../../base/report/advice.js";
import { Redactor } from "../../../base/secrets/redact.js";
import { positive, repeated } from "../../terminal/flag-values.js";
import { runProgram } from "../program.js";
import { PROBE_MASKS } from "./masks.js";

function connecting(command: Command, timeoutMs = 5000): Command {
  return command
    .option("--timeout-ms <ms>", "time for each request, initialize included", positive, timeoutMs)
    .option("--protocol-version <revision>", "the revision to ask for", "2024-11-05");
}

function reporting(command: Command, needsTrace = false): Command {
  const format = new Option("--format <format>", "what to print").choices(["human", "json"]).default("human");
  return connecting(command)
    .addOption(format)
    .option("--report <file>", "write the JSON report")
    .option("--junit <file>", "write a JUnit report")
    .option("--sarif <file>", "write a SARIF report")
    .addOption(new Option("--trace-file <file>", "append the traffic as NDJSON").makeOptionMandatory(needsTrace))
    .option("--client-reply-file <file>", "a JSON object: for each method that the server may ask, the result");
}

function starting(command: Command, needsCommand = true): Command {
  return command
    .addOption(new Option("--command <program>", "the server to start").makeOptionMandatory(needsCommand))
    .option("--server-arg <word>", "one argument for it (repeatable)", repeated)
    .option("--cwd <folder>", "its working directory");
}

const OPTION_NAMES: Record<string, string> = {
  timeout: "--timeout-ms",
  maxTime: "--timeout-ms",
  startupTimeout: "--timeout-ms",
  url: "server.http",
  limit: "mcp-workbench run --limit",
};

useOptionNames((key) => OPTION_NAMES[key] ?? flagFor(key));

void runProgram({
  name: "mcp-probe",
  redactor: new Redactor(true, PROBE_MASKS),
  reports: { "--report": "probeReport", "--junit": "junit", "--sarif": "sarif" },
  fail(problem, { output }) {
    output.fatal(problem);
    return 1;
  },
  define(program, perform) {
    const add = (name: string, description: string): Command => program.command(name).description(description);
    const suite = (command: Command): Command => command.requiredOption("--config <suite>", "the JSON suite");
    program.description("Run JSON suites against an MCP server. Part of MCP Workbench.");
    reporting(suite(add("run", "run a suite"))).action((flags) =>
      perform(async (shell) => (await import("./run.js")).runFile("mcp-probe", flags, shell)),
    );
    reporting(suite(add("record", "run a suite and keep its traffic")), true).action((flags) =>
      perform(async (shell) => (await import("./run.js")).runFile("mcp-probe-record", flags, shell)),
    );
    reporting(starting(add("conformance", "check the lists that a server declares")))
      .option("--pack <name>", "builtin or default", "builtin")
      .action((flags) => perform(async (shell) => (await import("./run.js")).runPack(flags, shell)));
    connecting(suite(add("fuzz", "send altered forms of a suite's first request")), 2000)
      .option("--iterations <n>", "how many to send", positive, 50)
      .option("--seed <seed>", "the same seed sends the same requests", "0")
      .action((flags) => perform(async (shell) => (await import("./fuzz.js")).fuzz(flags, shell)));
    add("validate-suite <file>", "check a suite without starting a server").action((file) =>
      perform(async (shell) => (await import("./authoring.js")).validateSuite(file, shell)),
    );
    starting(add("init", "write a suite to start from"), false)
      .option("-o, --output <file>", "the file to write", "mcp-probe.json")
      .option("--force", "replace an existing file")
      .action((flags) => perform(async (shell) => (await import("./authoring.js")).init(flags, shell)));
    connecting(starting(add("inspect", "list a server's tools, resources and prompts")))
      .option("--write-suite <file>", "also write a suite that expects them")
      .option("--force", "replace an existing file")
      .action((flags) => perform(async (shell) => (await import("./authoring.js")).inspectServer(flags, shell)));
  },
});
