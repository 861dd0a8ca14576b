// Starts a stdio server as a host does: with few variables, and in a folder that is not the project's.
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse, resolve } from "node:path";
import { kindOf } from "../../../base/files/paths.js";
import { removeAtExit } from "../../../base/files/temp-folder.js";
import { advice } from "../../../base/report/advice.js";
import type { Finding, Rule } from "../../../base/report/finding.js";
import { isProblem, Problem, type ProblemData } from "../../../base/report/problem.js";
import { buildReport, type Report, roundTime, type TestResult } from "../../../base/report/report.js";
import { type ConnectOptions, connect } from "../../../services/client/connect.js";
import { environmentOf, type StdioTarget } from "../../../wire/target/target.js";
import { scriptsOf } from "../../../wire/target/target-files.js";

export const LAUNCH_RULE: Rule = {
  id: "launch/as-a-host",
  level: "note",
  statement: "A stdio server starts with the few variables that hosts pass on, in any folder.",
  help: "Find files from the server's own path, and name in its install steps each variable that a host must set.",
};

// These look for the project in the working folder. Elsewhere, some would download a package of the same name and run it.
const PROJECT_RUNNERS =
  /^(?:npx|npm|pnpx|pnpm|yarn|bunx?|deno|uv|poetry|pipenv|pdm|hatch|cargo|go|dotnet|mvnw?|gradlew?|bundle|make)$/;
const MOST_NAMED = 5;

/** Why the server did not start as a host would start it, if it did not. */
async function tryAsHost(target: StdioTarget, options: ConnectOptions): Promise<ProblemData | undefined> {
  if (keepsFolder(target)) return tryStart({ ...target, minimalEnv: true }, options);
  const cwd = mkdtempSync(join(tmpdir(), "mcp-workbench-"));
  const remove = removeAtExit(cwd);
  try {
    return await tryStart({ ...withFullPaths(target), cwd, minimalEnv: true }, options);
  } finally {
    remove();
  }
}

export async function launchReport(target: StdioTarget, options: ConnectOptions): Promise<Report> {
  const startedAt = performance.now();
  const problem = await tryAsHost(target, options);
  const findings = problem ? [await explain(target, options, problem)] : [];
  const durationMs = roundTime(performance.now() - startedAt);
  const test: TestResult = {
    testId: LAUNCH_RULE.id,
    description: `Starts with a host's few variables${keepsFolder(target) ? "" : ", in another folder"}.`,
    suite: "launch",
    durationMs,
    assertionResults: [],
    // A server may rightly need a key, so this is no failure. Nor is it a pass.
    ...(findings[0] ? { status: "skipped", skipReason: findings[0].message } : { status: "passed" }),
  };
  return buildReport({
    kind: "launch",
    durationMs,
    suites: [{ name: "launch", file: "", durationMs }],
    tests: [test],
    findings,
  });
}

async function explain(target: StdioTarget, options: ConnectOptions, problem: ProblemData): Promise<Finding> {
  const inOwnFolder = keepsFolder(target) ? problem : await tryStart({ ...target, minimalEnv: true }, options);
  const asGiven = inOwnFolder && (await tryStart(target, options));
  // No variable would help a server that does not start at all.
  if (asGiven) throw new Problem(asGiven);
  const { message, evidence = [] } = inOwnFolder ?? problem;
  const names = inOwnFolder ? variablesNeeded(target, inOwnFolder) : [];
  const variables = names.length > 0 ? `the variable ${names.join(" or ")}` : "a variable of this shell";
  return {
    rule: LAUNCH_RULE.id,
    level: LAUNCH_RULE.level,
    message: `The server does not start as a host would start it. It seems to need ${inOwnFolder ? variables : "this working folder"}.`,
    help: inOwnFolder
      ? advice`Hosts pass on little more than PATH and HOME, so tell users to set it in the host's config. Give it here with {env}.`
      : "Hosts start a server in a folder of their own. Find files and modules from the server's own path.",
    evidence: [{ label: "outcome", text: message }, ...evidence.filter(({ label }) => label === "stderr")],
    count: 1,
  };
}

/** The variables that a host would not pass on, and that the server's last words or else its source name. */
function variablesNeeded(target: StdioTarget, { evidence = [] }: ProblemData): string[] {
  const passed = environmentOf({ ...target, minimalEnv: true });
  const withheld = Object.keys(process.env).filter((name) => name.length > 2 && !(name in passed));
  const namedIn = (texts: string[]): string[] => {
    const words = new Set(texts.join(" ").split(/\W+/));
    return withheld.filter((name) => words.has(name)).slice(0, MOST_NAMED);
  };
  const said = namedIn(evidence.filter(({ label }) => label === "stderr").map(({ text }) => text));
  return said.length > 0 ? said : namedIn(scriptsOf(target).map((file) => readFileSync(file, "utf8")));
}

async function tryStart(target: StdioTarget, options: ConnectOptions): Promise<ProblemData | undefined> {
  try {
    await (await connect(target, options)).close();
    return undefined;
  } catch (error) {
    if (!isProblem(error) || options.signal?.aborted) throw error;
    return error.data;
  }
}

/** A folder that the user named is a part of the host's config too. */
function keepsFolder({ command, cwd }: StdioTarget): boolean {
  const isNamed = cwd !== undefined && resolve(cwd) !== process.cwd();
  return isNamed || PROJECT_RUNNERS.test(parse(command).name.toLowerCase());
}

/** A host's config names files by their full paths. A bare word, such as a module or a subcommand, is no path. */
function withFullPaths(target: StdioTarget): StdioTarget {
  const full = (word: string): string => (/[\\/.]/.test(word) && kindOf(word) ? resolve(word) : word);
  const command = /[\\/]/.test(target.command) ? resolve(target.command) : target.command;
  const env = Object.fromEntries(Object.entries(target.env ?? {}).map(([name, value]) => [name, full(value)]));
  return {
    ...target,
    command,
    env,
    args: target.args?.map((word) => word.replace(/^(-[\w-]+=)?(.*)$/s, (_, flag = "", rest) => flag + full(rest))),
  };
}
