import { basename } from "node:path";
import { isProblem, messageOf, usageProblem } from "../../../base/report/problem.js";
import { Redactor } from "../../../base/secrets/redact.js";
import { loadMessages } from "../../../base/text/messages.js";
import { VERSION } from "../../../base/util/version.js";
import type { Config } from "../../../services/config/config.js";
import { explainProblem, explanationText } from "../../../services/reporters/common/explain.js";
import type { Environment } from "../../agent/environment.js";
import type { Surface } from "../../agent/mcp-server.js";
import { readSettings } from "../../agent/settings.js";

interface Program {
  usage: string;
  loadConfig?(): Promise<Config>;
  loadSurface(environment: Environment): Promise<Surface>;
}

/** Runs a command that takes no arguments. It exits with 0 on a close or a signal, and 1 on a failure. */
export async function runStandalone(program: Program): Promise<never> {
  const redactor = new Redactor();
  redactor.addEnvironment(process.env);
  process.stderr.on("error", () => {});
  let code = 0;
  try {
    await start(program, redactor);
  } catch (error) {
    const texts = isProblem(error)
      ? explainProblem(error.data).map((each) => explanationText(each))
      : [messageOf(error)];
    for (const text of texts) process.stderr.write(`error: ${redactor.text(text)}\n`);
    code = 1;
  }
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
  process.exit(code);
}

async function start({ usage, loadConfig, loadSurface }: Program, redactor: Redactor): Promise<void> {
  const [word] = process.argv.slice(2);
  if (word === "--version" || word === "-V") return void process.stdout.write(`${VERSION}\n`);
  if (word === "--help" || word === "-h") return void process.stdout.write(`${usage}\n`);
  if (word !== undefined) throw usageProblem(`${basename(process.argv[1] ?? "", ".js")} takes no arguments.`, usage);
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.on(signal, () => (stop.signal.aborted ? process.exit(0) : stop.abort()));
  }
  const environment: Environment = {
    settings: readSettings(process.env),
    config: (await loadConfig?.()) ?? {},
    messages: await loadMessages(process.env.MCP_WORKBENCH_LANG),
    redactor,
  };
  const { serveAgent } = await import("../../agent/run.js");
  await serveAgent(await loadSurface(environment), environment, stop.signal);
}
