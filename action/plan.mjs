// Turns the inputs into command lines, and refuses an input that would have no effect.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { input, inputLines, inputWords, isOn } from "./inputs.mjs";
import { ActionError } from "./runner.mjs";

/**
 * @typedef {object} Check
 * @property {string} name Also the name of its report files.
 * @property {"mcp-workbench" | "mcp-probe"} program
 * @property {string} command
 * @property {string[]} args
 */

const SHARD_REPORT = /(?:^|[\\/])shard-\d+-of-\d+\.json$/;

/** Each input that means something only beside one of some others. */
const GOES_WITH = {
  "server-args": ["server-command"],
  headers: ["url"],
  shard: ["suite"],
  "min-coverage": ["suite", "merge"],
  conformance: ["server-command", "url"],
  baseline: ["server-command", "url"],
  "allow-tools": ["conformance"],
  "protocol-version": ["server-command", "url", "suite"],
  strict: ["suite", "conformance", "baseline"],
};

/** @returns {Check[]} */
export function planChecks() {
  refuseMismatchedInputs();
  const server = [
    ...passOn("server-command", "command"),
    ...flag("server-arg", ...inputWords("server-args")),
    ...passOn("url"),
    ...flag("header", ...inputLines("headers")),
    ...passOn("protocol-version"),
    ...(isOn("strict") ? ["--strict"] : []),
  ];
  /** @type {Check[]} */
  const checks = [];
  /** @param {string} name @param {string} command @param {string[]} args */
  const add = (name, command, ...args) => checks.push({ name, program: "mcp-workbench", command, args });
  if (isGiven("suite")) {
    const paths = inputLines("suite").map(asPath);
    add(suiteName(), "run", ...paths, ...passOn("shard"), ...passOn("min-coverage"), ...server);
  }
  if (isGiven("merge")) add("merged", "merge", ...shardReports(input("merge")), ...passOn("min-coverage"));
  if (isGiven("conformance")) add("conformance", "conformance", ...passOn("allow-tools"), ...server);
  if (isGiven("baseline")) add("diff", "diff", asPath(input("baseline")), ...server);
  if (checks.length > 0) return checks;
  if (!isGiven("server-command"))
    throw new ActionError("There is nothing to check. Give server-command, url, suite or merge.");
  // mcp-probe would send the word itself to the server, as a revision.
  if (["auto", "legacy"].includes(input("protocol-version")))
    throw new ActionError("For mcp-probe's pack, protocol-version is a revision. Give one, or set conformance: true.");
  return [{ name: "pack", program: "mcp-probe", command: "conformance", args: server }];
}

/** @param {string} name @returns {boolean} */
function isGiven(name) {
  // The pack cannot reach a URL, so a URL alone asks for conformance.
  if (name === "conformance") return isOn(name) || (isGiven("url") && !isGiven("suite") && !isGiven("baseline"));
  return name === "strict" ? isOn(name) : input(name) !== "";
}

function refuseMismatchedInputs() {
  const beside = ["suite", "server-command", "url"].find(isGiven);
  if (beside && isGiven("merge")) throw new ActionError(`The input merge takes a step of its own, without ${beside}.`);
  for (const [name, others] of Object.entries(GOES_WITH)) {
    if (isGiven(name) && !others.some(isGiven))
      throw new ActionError(`The input ${name} needs ${others.join(" or ")}.`);
  }
}

function suiteName() {
  const shard = input("shard");
  if (shard === "") return "suite";
  if (!/^\d+\/\d+$/.test(shard)) throw new ActionError(`The input shard is written like 2/3, not "${shard}".`);
  return `shard-${shard.replace("/", "-of-")}`;
}

/** @param {string} folder */
function shardReports(folder) {
  const isFolder = statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  const files = isFolder ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  const reports = files.filter((file) => SHARD_REPORT.test(file)).sort();
  if (reports.length > 0) return reports.map((file) => asPath(join(folder, file)));
  throw new ActionError(`There is no shard-I-of-N.json under ${folder}. Download the shards' results there first.`);
}

/** Joined with "=", so that a value may start with a dash. @param {string} name @param {string[]} values */
function flag(name, ...values) {
  return values.map((value) => `--${name}=${value}`);
}

/** An input as a flag, if it is given. @param {string} name */
function passOn(name, flagName = name) {
  return isGiven(name) ? flag(flagName, input(name)) : [];
}

/** Keeps a path from being read as a flag. @param {string} path */
function asPath(path) {
  return path.startsWith("-") ? `./${path}` : path;
}
