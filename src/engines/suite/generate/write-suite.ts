import { existsSync } from "node:fs";
import { dirname, relative } from "node:path";
import { dump } from "js-yaml";
import { pathUnder } from "../../../base/files/path-under.js";
import { escapePlaceholders } from "../../../base/files/shape/placeholders.js";
import { YAML_SCHEMA } from "../../../base/files/yaml/schema.js";
import type { Json, JsonObject } from "../../../base/json/value.js";
import { indent, oneLine, truncate } from "../../../base/text/escape.js";
import { serverBlock } from "../../../wire/target/server-block.js";
import type { Target } from "../../../wire/target/target.js";
import { API_VERSION } from "../model.js";
import { literal } from "./literal.js";
import type { TestDraft } from "./tool-test.js";

/** A longer assertion is written as a block. */
const LONGEST_FLOW = 160;

export interface SuiteDraft {
  /** Comment lines for the top of the file. */
  introduction: string[];
  target: Target;
  /** Written in place of the target. */
  serverName?: string;
  client?: JsonObject;
  /** Further keys of the suite, such as `fixtures` or `setup`. */
  settings?: JsonObject;
  /** The settings have placeholders, and their other text is already escaped. */
  isTemplate?: boolean;
  tests: TestDraft[];
  /** Where it will be saved, so that it can refer to the schema by a relative path. */
  file?: string;
}

/** The YAML, and a sentence for each variable that must be set before it can run. */
export function writeSuite(draft: SuiteDraft): { yaml: string; notes: string[] } {
  const { introduction, target, serverName, client, settings = {}, isTemplate, tests, file } = draft;
  const { server, variables = [] } =
    serverName === undefined ? serverBlock(target) : { server: escapePlaceholders(serverName) };
  const notes = [...variables].map(([name, purpose]) => oneLine(`Set ${name} to ${purpose}.`));
  const comments = [...schemaComment(file, "suite"), ...introduction, ...notes];
  const head = toYaml({
    apiVersion: API_VERSION,
    server,
    client,
    ...(isTemplate ? settings : (literal(settings) as JsonObject)),
  });
  const body = tests.map((test) => testYaml(test, test.isTemplate ? test.act : literal(test.act))).join("\n");
  return {
    yaml: `${comments.map((line) => `# ${line}\n`).join("")}${head}tests:\n${body}`,
    notes,
  };
}

/** An item of `tests`, with its dash in the third column. */
export function testYaml(
  { id, description, skipReason, settings, mayBeRejected, assert }: TestDraft,
  act: Json,
): string {
  const summary = description && truncate(oneLine(description).replace(/(?<=\.) .*/, ""), 100);
  const skip = skipReason ? { skip: true, skipReason } : {};
  const keys = toYaml({ id, description: summary || undefined, ...skip, ...settings, act });
  const succeeds = mayBeRejected ? [] : [{ kind: "status", equals: "success" }];
  const assertions = [...succeeds, ...assert].map((each) => {
    const line = toYaml(each, 0);
    return line.length <= LONGEST_FLOW ? `  - ${line}` : indent(toYaml([each]), "  ");
  });
  return `  - ${indent(`${keys}assert:\n${assertions.join("")}`, "    ").trimStart()}`;
}

export function toYaml(value: Json, flowLevel = -1): string {
  const style = { flowLevel, lineWidth: -1, flowBracketPadding: true, quoteStyle: "double" } as const;
  return dump(value, { schema: YAML_SCHEMA, skipInvalid: true, noRefs: true, ...style });
}

/** The file is committed, so it names the schema only by a path that holds on a colleague's machine too. */
export function schemaComment(file: string | undefined, format: "suite" | "config"): string[] {
  const schema = `node_modules/mcpwb/dist/${format}.schema.json`;
  const folder = file ? dirname(file) : ".";
  if (!existsSync(schema) || pathUnder(".", folder) === undefined) return [];
  return [`yaml-language-server: $schema=${relative(folder, schema).replaceAll("\\", "/")}`];
}

export function slug(name: string): string {
  const dashed = name
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "-")
    .replace(/^-|-$/g, "");
  return dashed.slice(0, 50) || "unnamed";
}

export function withUniqueIds(tests: TestDraft[]): TestDraft[] {
  const wanted = new Set(tests.map(({ id }) => id));
  const used = new Set<string>();
  return tests.map((test) => {
    let { id } = test;
    for (let number = 2; used.has(id) || (id !== test.id && wanted.has(id)); number++) id = `${test.id}-${number}`;
    used.add(id);
    return { ...test, id };
  });
}
