import { parseJsonDocument } from "../../base/files/json-document.js";
import { readText } from "../../base/files/read-text.js";
import { parseYaml } from "../../base/files/yaml/yaml.js";
import { advice } from "../../base/report/advice.js";
import { isProblem, Problem, problemsOf } from "../../base/report/problem.js";
import { distinctBy } from "../../base/util/distinct.js";
import { readBreakbenchConfig } from "./compat/breakbench/config.js";
import { readProbeSuite } from "./compat/probe/suite.js";
import { jsonFormatOf, type OtherKind, otherKindOf } from "./compat/recognise.js";
import { type ReadOptions, readYamlSuite } from "./format/yaml-suite.js";
import type { Suite } from "./model.js";

export function loadSuite(file: string, options?: ReadOptions): Suite {
  return parseSuite(readText(file), file, options);
}

/** `file` is the name that locations get. */
export function parseSuite(text: string, file: string, given?: ReadOptions): Suite {
  const options = { ...given, redactor: given?.redactor?.scope(file) };
  const kind = otherKindOf(text, file);
  if (kind) throw notASuite(file, kind);
  const format = jsonFormatOf(text);
  if (format === "probe") return readProbeSuite(parseJsonDocument(text, file), options);
  if (format === "breakbench") return readBreakbenchConfig(parseJsonDocument(text, file), options).suite;
  return readYamlSuite(parseYaml(text, file), options);
}

function notASuite(file: string, kind: OtherKind): Problem {
  const what = {
    "host-config": "a host's config file",
    "registry-entry": "an entry for the MCP Registry",
    "bundle-manifest": "an MCPB manifest",
  }[kind];
  const use = kind === "host-config" ? advice` To use one of its servers, give it as {serverConfig}.` : "";
  return new Problem({
    code: "file",
    message: `${file} is ${what}, not a suite.`,
    help: `mcp-workbench validate checks it.${use}`,
  });
}

/** Runs `work` for every item even if some fail, then throws their problems as one. */
export function forAll<T, U>(items: readonly T[], work: (item: T) => U): U[] {
  const problems: Problem[] = [];
  const results = items.flatMap((item) => {
    try {
      return [work(item)];
    } catch (error) {
      if (!isProblem(error)) throw error;
      problems.push(error);
      return [];
    }
  });
  const all = problems.flatMap(({ data }) => problemsOf(data));
  const [first, ...others] = distinctBy(all, ({ message, location }) => JSON.stringify([message, location]));
  if (first) throw new Problem({ ...first, others: others.length > 0 ? others.slice(0, 49) : undefined });
  return results;
}
