import { readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { kindOf, realPath } from "../../base/files/paths.js";
import { readText } from "../../base/files/read-text.js";
import { parseYaml } from "../../base/files/yaml/yaml.js";
import { tryParseJson } from "../../base/json/codec.js";
import { isObject, type Json, listAt, valueAt } from "../../base/json/value.js";
import { isProblem } from "../../base/report/problem.js";
import { findSuites, isSuite } from "./find.js";

const RESULT_LISTS = ["content", "contents", "messages", "tools", "prompts", "resources", "resourceTemplates"];
const RESULT_KEYS = [
  "structuredContent",
  "isError",
  "_meta",
  "nextCursor",
  "completion",
  "description",
  ...RESULT_LISTS,
];

/** The name of a test's snapshot when another suite has a test with the same id. */
export function nameInSuite(suiteFile: string, id: string): string {
  const folders = relative(realPath("."), realPath(suiteFile)).replace(":", "").split(/[\\/]/);
  return ["by-suite", ...folders.map((folder) => (folder === ".." ? "__" : folder)), id].join("/");
}

/** Finds which suites use a snapshot's name. They need not be in the run, so it searches the working folder. */
export class SnapshotOwners {
  #inProject: Promise<string[]> | undefined;
  readonly #users = new Map<string, (name: string) => boolean>();
  readonly #beside = new Map<string, string[]>();

  constructor(private readonly inRun: readonly string[]) {}

  /** A suite other than this one that has a snapshot of one of these names. */
  async find(suiteFile: string, names: string[]): Promise<string | undefined> {
    this.#inProject ??= findSuites(["."]).catch((error) => (isProblem(error) ? [] : Promise.reject(error)));
    const folder = dirname(suiteFile);
    const beside = this.#beside.get(folder) ?? suitesIn(folder);
    this.#beside.set(folder, beside);
    return [...this.inRun, ...beside, ...(await this.#inProject)].find((file) => {
      const uses = this.#users.get(file) ?? namesUsedBy(file);
      this.#users.set(file, uses);
      return names.some(uses) && realPath(file) !== realPath(suiteFile);
    });
  }
}

function suitesIn(folder: string): string[] {
  const files = kindOf(folder) === "folder" ? readdirSync(folder).map((name) => join(folder, name)) : [];
  return files.filter((file) => kindOf(file) === "file" && isSuite(file));
}

/** The file is not loaded as a suite, which may take plugins or a server that this run does not have. */
function namesUsedBy(file: string): (name: string) => boolean {
  let text = "";
  try {
    text = readText(file);
    if (!text.includes("snapshot")) return () => false;
    const { value } = parseYaml(text, file);
    const tests = ["setup", "tests", "teardown"].flatMap((key) => listAt(value, key));
    const names = tests.flatMap((test) =>
      listAt(test, "assert")
        .filter((assertion) => valueAt(assertion, "kind") === "snapshot")
        .map((assertion) => String(valueAt(assertion, "name") ?? valueAt(test, "id"))),
    );
    return (name) => names.includes(name);
  } catch (error) {
    if (!isProblem(error)) throw error;
    // A suite that is being edited keeps its snapshots.
    return (name) => text.includes(name);
  }
}

/** Whether this text may be an earlier snapshot of the result. A snapshot is the bare result, with no marker. */
export function couldBeSnapshot(text: string, result: Json, isInOwnFolder: boolean): boolean {
  const isResultKey = (key: string): boolean => RESULT_KEYS.includes(key) || valueAt(result, key) !== undefined;
  const value = tryParseJson(text);
  if (value === undefined) {
    // One that is cut short or has a merge conflict still shows its keys.
    const keys = text.match(/(?<=^ {2}")[^"]+(?=":)/gm);
    return isInOwnFolder || text.trim() === "" || (keys?.every(isResultKey) ?? false);
  }
  if (!isObject(value)) return false;
  const isSameList = (key: string): boolean =>
    [value, result].every((side) => Array.isArray(valueAt(side, key))) && listAt(value, key).every(isObject);
  return Object.keys(value).every(isResultKey) || RESULT_LISTS.some(isSameList);
}
