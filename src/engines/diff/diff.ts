import { jsonEqual } from "../../base/json/equal.js";
import { type Finding, fails } from "../../base/report/finding.js";
import { runAtOnce } from "../../base/report/pause.js";
import { buildReport, type Report, roundTime, type TestResult } from "../../base/report/report.js";
import { masked } from "../../base/secrets/boundary.js";
import type { Redactor } from "../../base/secrets/redact.js";
import type { Screen, ValuesOf } from "../../services/config/options.js";
import { LISTS, type ListName } from "../../wire/protocol/methods.js";
import type { Contract } from "../contract/contract.js";
import { SchemaAnalyzer } from "./analysis.js";
import { type Change, findingOf, sentence } from "./change.js";
import type { EntryDiff } from "./entry.js";
import { comparableWith, placesNotCompared } from "./masks.js";
import { renameHints } from "./near-names.js";
import { NewText } from "./new-text.js";
import type { DIFF_OPTIONS } from "./option-table.js";
import { type Pair, pairEntries } from "./pairing.js";
import { promptChanges } from "./prompts.js";
import { resourceChanges, templateShape } from "./resources.js";
import { serverChanges } from "./server.js";
import { toolChanges } from "./tools.js";
import { unknownList } from "./unknown-lists.js";
import { comparableToPlain, viewChanges } from "./views.js";

export interface DiffOptions extends ValuesOf<typeof DIFF_OPTIONS> {
  /** What to call the two sides. */
  names?: { before: string; after: string };
  /** The snapshot that annotations in CI point to. */
  file?: string;
  redactor?: Redactor;
  screen?: Screen;
  /** The errors that the wire rules found while the new contract was read. */
  wireErrors?: Finding[];
}

interface EntryKind {
  list: ListName;
  noun: string;
  changes: EntryDiff;
  identify?(name: string): string;
}

const KINDS: EntryKind[] = [
  { list: "tools", noun: "tool", changes: toolChanges },
  { list: "prompts", noun: "prompt", changes: promptChanges },
  { list: "resources", noun: "resource", changes: resourceChanges },
  { list: "resourceTemplates", noun: "template", changes: resourceChanges, identify: templateShape },
];
const SUITE = "contract";

/** What the change from one contract to the other breaks: a test for the server and for each entry of its lists. */
export function diffContracts(oldContract: Contract, newContract: Contract, options: DiffOptions = {}): Report {
  return runAtOnce(comparing(oldContract, newContract, options));
}

/** `diffContracts`, yielding after each entry. */
export function* comparing(
  oldContract: Contract,
  newContract: Contract,
  options: DiffOptions,
): Generator<void, Report> {
  const {
    failOn = options.strict ? "warning" : "error",
    names = { before: "old", after: "new" },
    file = "",
    redactor,
    wireErrors = [],
  } = options;
  const start = performance.now();
  const before = comparableWith(comparableToPlain(oldContract, newContract), newContract);
  const after = comparableWith(comparableToPlain(newContract, oldContract), oldContract);
  const analyzer = new SchemaAnalyzer(options.limits?.patternMs);
  const newText = new NewText(after, redactor && ((text) => masked({ text }, redactor).text));
  const tests: TestResult[] = [];
  const findings: Finding[] = [];

  function record(testId: string, changes: Change[], tool?: string): void {
    judge(
      testId,
      changes.map((change) => findingOf(change, tool, redactor)),
    );
  }

  function judge(testId: string, all: Finding[]): void {
    const found = all.filter((finding) => !options.screen?.accepts(finding));
    const failing = found.filter((finding) => fails(finding, { failOn }));
    for (const finding of found) findings.push(finding);
    tests.push(testOf(testId, failing));
  }

  if (before.capabilities && after.capabilities) {
    const [old, now] = [before, after].map(({ instructions }) => before.instructions !== undefined && instructions);
    record("server", newText.review(serverChanges(before, after), old, now, "the instructions", ["instructions"]));
  }
  for (const kind of KINDS) {
    const unknown = unknownList(kind.list, oldContract, newContract);
    if (unknown) {
      record(kind.list, [unknown]);
      const test = tests.at(-1) as TestResult;
      if (test.status === "passed") Object.assign(test, { status: "skipped", skipReason: unknown.message });
      continue;
    }
    const [olds, news] = [before[kind.list], after[kind.list]];
    if (!olds || !news) continue;
    const { key } = LISTS[kind.list];
    const pairs = pairEntries(olds, news, key, kind.identify);
    const nameOf = (pair: Pair): string => String((pair.before ?? pair.after)?.[key]);
    const renameHint = renameHints(
      pairs.filter((pair) => !pair.after).map(nameOf),
      pairs.filter((pair) => !pair.before).map(nameOf),
    );
    for (const pair of pairs) {
      const name = nameOf(pair);
      const owner = `the ${kind.noun} ${JSON.stringify(name)}`;
      const changes = jsonEqual(pair.before, pair.after)
        ? []
        : newText.review(
            changesOf(pair, kind, owner, analyzer, () => renameHint(name)),
            pair.before,
            pair.after,
            owner,
          );
      record(`${kind.noun} ${name}`, changes, kind.list === "tools" ? name : undefined);
      yield;
    }
  }
  for (const [uri, changes] of viewChanges(before, after)) record(`view ${uri}`, changes);
  if (wireErrors.length > 0) judge("protocol", wireErrors);
  const durationMs = roundTime(performance.now() - start);
  const places = [...new Set([oldContract, newContract].flatMap(placesNotCompared))];
  const comparison = { ...names, failOn, notCompared: places.length > 0 ? places : undefined };
  return buildReport({
    kind: "diff",
    suites: [{ name: SUITE, file, durationMs }],
    tests,
    findings,
    durationMs,
    comparison,
  });
}

function changesOf(
  { before, after, isRenamed }: Pair,
  kind: EntryKind,
  owner: string,
  analyzer: SchemaAnalyzer,
  renameHint: () => string,
): Change[] {
  if (!after) return [{ rule: "removed", message: sentence(`${owner} was removed`) + renameHint() }];
  if (!before) return [{ rule: "added", message: sentence(`${owner} was added`) }];
  if (!isRenamed) return kind.changes(before, after, owner, analyzer);
  return [
    { rule: "renamed", message: sentence(`${owner} was renamed to ${JSON.stringify(after[LISTS[kind.list].key])}`) },
  ];
}

function testOf(testId: string, failing: Finding[]): TestResult {
  const assertionResults = failing.map(({ rule, message, help, witness }) => ({
    assertion: { kind: "compatible", label: rule },
    passed: false,
    message,
    help,
    actual: witness,
  }));
  return { testId, suite: SUITE, status: failing.length > 0 ? "failed" : "passed", durationMs: 0, assertionResults };
}
