import { parseYaml } from "../../../../base/files/yaml/yaml.js";
import { entriesOf, type JsonObject, objectAt } from "../../../../base/json/value.js";
import { Problem } from "../../../../base/report/problem.js";
import { appendTest } from "../../../../engines/suite/append-test.js";
import type { TestDraft } from "../../../../engines/suite/generate/tool-test.js";
import { writeSuite } from "../../../../engines/suite/generate/write-suite.js";
import { parseSuite } from "../../../../engines/suite/load.js";
import { declaresApps, isAppTool } from "../../../../wire/protocol/apps.js";
import type { Server } from "../../servers/server.js";
import type { Workspace } from "../../workspace.js";
import { suiteRedactor } from "../check-suite.js";
import { yamlPath } from "../suite-files.js";
import { readTextFile, writeTextFile } from "../text-file.js";
import type { Producer } from "./chain.js";
import { clientOf, type Mismatch, mismatchesOf } from "./mismatches.js";
import { Variables } from "./variables.js";

/** What the user chose from a proposal, and which file it goes into. */
export interface Choice {
  serverId: string;
  file: string;
  id: string;
  act: JsonObject;
  fixtures: JsonObject;
  assert: JsonObject[];
  /** They go before it. */
  producers?: Producer[];
}

export interface InsertedTest {
  file: string;
  isNewFile: boolean;
  /** The one that was asked for, unless the file has it already. */
  id: string;
  line: number;
  /** All that is added to the file. */
  added: string;
  mismatches: Mismatch[];
  /** The variables that a new file needs. */
  notes: string[];
}

interface Written extends Pick<InsertedTest, "id" | "added" | "notes"> {
  text: string;
  tests: TestDraft[];
}

/** Builds the file with the test added, validates it, and writes it unless this is a preview. */
export async function insertTest(workspace: Workspace, choice: Choice, isPreview: boolean): Promise<InsertedTest> {
  const { project, servers, assertions } = workspace;
  const [server, path] = [servers.get(choice.serverId), yamlPath(project, choice.file)];
  const file = project.nameOf(path);
  const old = readTextFile(path, file);
  const isNewFile = !old || parseYaml(old.text, file).value === null;
  const { text, tests, id, added, notes } = isNewFile
    ? await inNewSuite(choice, server, workspace, path, old?.text)
    : inOldSuite(choice, server, workspace, old.text, file);
  const redactor = suiteRedactor(workspace);
  const suite = parseSuite(text, file, { assertions, hasOwnServer: true, redactor });
  const expectsError = choice.assert.some(({ kind }) => kind === "error");
  const mismatches = isNewFile
    ? []
    : await mismatchesOf(choice.act, expectsError, { workspace, server, suite, redactor });
  if (!isPreview) {
    const version = writeTextFile(path, file, text, old?.version);
    if (!version)
      throw new Problem({ code: "file", message: `${file} changed while the test was added.`, help: "Save it again." });
    workspace.additions.record(file, old?.version, version, tests);
  }
  return { file, isNewFile, id, line: suite.tests.at(-1)?.at.location.line ?? 1, added, mismatches, notes };
}

/** `comments` is all that the file holds so far. */
async function inNewSuite(
  choice: Choice,
  server: Server,
  workspace: Workspace,
  file: string,
  comments = "",
): Promise<Written> {
  const variables = new Variables();
  const fixtures = variables.template(plannedFixtures(server, workspace));
  const tests = draftsOf(choice, without(choice.fixtures, fixtures));
  const { yaml, notes } = writeSuite({
    introduction: [],
    target: server.plan.target,
    client: { ...clientOf(server), apps: (await showsApps(server)) || undefined },
    settings: { fixtures: orNone(fixtures) },
    isTemplate: true,
    tests,
    file,
  });
  const lineEnd = /\r\n?|\n/.exec(comments)?.[0] ?? "\n";
  const text = `${comments}${/[^\r\n]$/.test(comments) ? lineEnd : ""}${yaml.replaceAll("\n", lineEnd)}`;
  const needed = variables.all.map(({ name, key }) => `Set ${name} to the value of ${key} in the fixtures.`);
  return { text, tests, id: choice.id, added: yaml, notes: [...notes, ...needed] };
}

/** Whether a suite that does not declare MCP Apps may be offered other tools than the app was. */
async function showsApps(server: Server): Promise<boolean> {
  const { info, lists } = server.view;
  if (!declaresApps(info?.clientCapabilities) || !lists.tools.count) return false;
  return (await server.list("tools")).items.some(isAppTool);
}

function inOldSuite(choice: Choice, server: Server, workspace: Workspace, text: string, file: string): Written {
  // A server may have asked for the roots long before this call.
  const roots = new Variables().template({ roots: plannedFixtures(server, workspace).roots });
  const lacking = without(roots, objectAt(parseYaml(text, file).value, "fixtures") ?? {});
  const written: Written = { text, tests: [], id: choice.id, added: "", notes: [] };
  for (const test of draftsOf(choice, { ...lacking, ...choice.fixtures })) {
    const { text, id, added } = appendTest(written.text, file, test);
    Object.assign(written, { text, id, added: written.added + added, tests: [...written.tests, { ...test, id }] });
  }
  return written;
}

function draftsOf({ id, act, assert, producers = [] }: Choice, fixtures: JsonObject): TestDraft[] {
  const succeeds = [{ kind: "executionError", equals: false }];
  return [
    ...producers.map(({ storeAs, ...producer }) => ({ ...producer, settings: { storeAs }, assert: succeeds })),
    { id, act, assert, settings: { fixtures: orNone(fixtures) } },
  ].map((test) => ({ ...test, isTemplate: true, mayBeRejected: true }));
}

function plannedFixtures({ plan }: Server, { redactor }: Workspace): JsonObject {
  return redactor.data({ ...plan.fixtures } as JsonObject);
}

function without(fixtures: JsonObject, others: JsonObject): JsonObject {
  return Object.fromEntries(entriesOf(fixtures).filter(([name]) => others[name] === undefined));
}

function orNone(fixtures: JsonObject): JsonObject | undefined {
  return entriesOf(fixtures).length > 0 ? fixtures : undefined;
}
