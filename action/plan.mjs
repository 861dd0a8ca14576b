// Turns the inputs into command lines, and refuses an input that would have no effect.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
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

/** Counts as an input. It may name the server, the suites, the contract and the baseline. */
const CONFIG = "workbench.config.yaml";
const SWITCHES = ["check", "conformance", "lint", "fuzz", "strict"];
/** The inputs that each ask for a check. */
const CHECKS = ["suite", "conformance", "baseline", "lint", "fuzz", "check"];
const SERVERS = ["server-command", "url", CONFIG];

/** Each input that means something only beside one of some others. */
const GOES_WITH = {
  "server-args": ["server-command"],
  headers: ["url"],
  shard: ["suite"],
  "min-coverage": ["suite", "merge"],
  check: SERVERS,
  conformance: SERVERS,
  baseline: SERVERS,
  lint: SERVERS,
  fuzz: SERVERS,
  "allow-tools": ["conformance", "fuzz", "check"],
  "accepted-findings": CHECKS,
  "protocol-version": ["server-command", "url", ...CHECKS],
  strict: CHECKS,
};

/** Each input that cannot share a step with some others. */
const GOES_WITHOUT = {
  merge: ["server-command", "url", ...CHECKS],
  check: ["conformance", "lint", "fuzz", "shard", "min-coverage"],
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
  const shared = [...passOn("accepted-findings", "baseline"), ...server];
  const [suites, allowed] = [inputLines("suite").map(asPath), passOn("allow-tools")];
  if (isGiven("check")) {
    add("check", "check", ...suites, ...passOn("baseline", "contract"), ...allowed, ...shared);
    return checks;
  }
  if (isGiven("suite")) add(suiteName(), "run", ...suites, ...passOn("shard"), ...passOn("min-coverage"), ...shared);
  if (isGiven("merge")) add("merged", "merge", ...shardReports(input("merge")), ...passOn("min-coverage"));
  if (isGiven("conformance")) add("conformance", "conformance", ...allowed, ...shared);
  if (isGiven("lint")) add("lint", "lint", ...shared);
  if (isGiven("baseline")) add("diff", "diff", asPath(input("baseline")), ...shared);
  // With a new seed each time, a commit could turn red for a fault that it did not bring.
  if (isGiven("fuzz")) add("fuzz", "fuzz", "--seed=1", ...allowed, ...shared);
  if (checks.length > 0) return checks;
  if (!isGiven("server-command"))
    throw new ActionError(`There is nothing to check. Give server-command, url, suite or merge, or add a ${CONFIG}.`);
  // mcp-probe would send the word itself to the server, as a revision.
  if (["auto", "legacy"].includes(input("protocol-version")))
    throw new ActionError("For mcp-probe's pack, protocol-version is a revision. Give one, or set conformance: true.");
  return [{ name: "pack", program: "mcp-probe", command: "conformance", args: server }];
}

/** @param {string} name @returns {boolean} */
function isGiven(name) {
  if (name === CONFIG) return existsSync(CONFIG) || existsSync("workbench.config.yml");
  if (isSet(name)) return true;
  if (CHECKS.some(isSet)) return false;
  // The pack cannot reach a URL, so a URL alone asks for conformance.
  if (name === "conformance") return isSet("url");
  return name === "check" && isGiven(CONFIG) && !["server-command", "url", "merge"].some(isSet);
}

/** @param {string} name */
function isSet(name) {
  return SWITCHES.includes(name) ? isOn(name) : input(name) !== "";
}

function refuseMismatchedInputs() {
  for (const [name, others] of Object.entries(GOES_WITHOUT)) {
    const beside = others.find(isSet);
    if (beside && isSet(name)) throw new ActionError(`The input ${name} takes a step of its own, without ${beside}.`);
  }
  for (const [name, others] of Object.entries(GOES_WITH)) {
    if (isGiven(name) && !others.some(isGiven))
      throw new ActionError(`The input ${name} needs ${others.join(" or ")}.`);
  }
  // The commands' --baseline is such a file, so this slip is an easy one.
  if (holdsFindings(input("baseline")))
    throw new ActionError("The input baseline is a contract. Give this file of findings as accepted-findings.");
}

/** @param {string} file */
function holdsFindings(file) {
  try {
    return Array.isArray(JSON.parse(readFileSync(file, "utf8")).accepted);
  } catch {
    // The command says what is wrong with it.
    return false;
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
