#!/usr/bin/env node
import { Command, Option } from "commander";
import { messageOf } from "../../base/report/problem.js";
import { oneLine, visible } from "../../base/text/escape.js";
import { VERSION } from "../../base/util/version.js";
import { port as parsePort } from "../terminal/flag-values.js";

const DEFAULT_PORT = 3000;

function printError(text: string): void {
  process.stderr.write(`${visible(oneLine(text))}\n`);
}

const command = new Command("mcp-workbench-demo")
  .description("A small MCP server to try clients on. It talks over stdio unless --http or --port is given.")
  .option("--http [port]", `serve Streamable HTTP on 127.0.0.1, by default on port ${DEFAULT_PORT}`, parsePort)
  .option("--port <port>", "the same as --http <port>; 0 picks a free port", parsePort)
  .addOption(
    new Option("--tour <server>", "be one of the two servers of mcp-workbench demo")
      .choices(["healthy", "faulty"])
      .conflicts(["http", "port"]),
  )
  .version(VERSION)
  .configureOutput({ outputError: printError })
  .parse();

const { http, port, tour } = command.opts<{ http?: number | true; port?: number; tour?: "healthy" | "faulty" }>();
if (typeof http === "number" && port !== undefined && http !== port) {
  command.error(`error: --http ${http} and --port ${port} name different ports. Give one of them.`);
}

// Imported late, so that --help and a bad flag do not wait for the SDK.
const serving = tour
  ? import("./tour-server.js").then(({ serveTour }) => serveTour(tour))
  : import("./run.js").then(({ runDemo }) => runDemo(port ?? (http === true ? DEFAULT_PORT : http)));
serving.catch((error: unknown) => {
  printError(`error: ${messageOf(error)}`);
  process.exitCode = 1;
});
