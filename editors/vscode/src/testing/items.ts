import { Disposable, type TestItem, type TestRunRequest, TestTag, tests, type Uri, workspace } from "vscode";
import type { OutlinedTest } from "../../../../src/base/report/outline.js";
import { groupBy } from "../../../../src/base/util/group-by.js";
import { printableLine } from "../../../../src/services/reporters/common/printable.js";
import { lineRange } from "../results/location.js";
import type { SuiteFile, Suites } from "../suites/suites.js";

/** A suite to run: all of it, or the tests with these ids. */
export interface Job {
  uri: Uri;
  ids?: string[];
}

/** The suites, tests and cases of the Testing view. A test's id is the one that the command knows it by. */
export class TestItems implements Disposable {
  readonly controller = tests.createTestController("mcpWorkbench", "MCP Workbench");
  readonly #changes: Disposable;

  constructor(private readonly suites: Suites) {
    this.#changes = suites.onDidChange((uri) => this.#update(uri));
    this.controller.resolveHandler = async (item) => void (item?.uri && (await suites.check(item.uri)));
    this.controller.refreshHandler = async () => {
      for (const { uri } of await suites.discover()) await suites.check(uri, true);
    };
  }

  fileItem(uri: Uri): TestItem | undefined {
    return this.controller.items.get(uri.toString());
  }

  /** The tests and cases of a file. */
  leaves(uri: Uri): TestItem[] {
    return childrenOf(this.fileItem(uri)).flatMap(leavesOf);
  }

  async jobsOf({ include, exclude = [] }: TestRunRequest): Promise<Job[]> {
    const chosen = include ?? (await this.suites.discover()).flatMap(({ uri }) => this.fileItem(uri) ?? []);
    const isWithin = (item: TestItem | undefined, among: readonly TestItem[]): boolean =>
      item !== undefined && (among.includes(item) || isWithin(item.parent, among));
    const files = new Map(chosen.flatMap(({ uri }) => (uri ? [[uri.toString(), uri] as const] : [])));
    return [...files.values()].flatMap((uri): Job[] => {
      const file = this.fileItem(uri);
      if (!file || exclude.includes(file)) return [];
      const leaves = this.leaves(uri);
      const picked = leaves.filter((leaf) => isWithin(leaf, chosen) && !isWithin(leaf, exclude));
      if (chosen.includes(file) && picked.length === leaves.length) return [{ uri }];
      return picked.length > 0 ? [{ uri, ids: picked.map(({ id }) => id) }] : [];
    });
  }

  dispose(): void {
    Disposable.from(this.#changes, this.controller).dispose();
  }

  #update(uri: Uri): void {
    const file = this.suites.get(uri);
    if (!file) return void this.controller.items.delete(uri.toString());
    const item =
      this.fileItem(uri) ?? this.controller.createTestItem(uri.toString(), workspace.asRelativePath(uri), uri);
    this.controller.items.add(item);
    item.canResolveChildren = true;
    item.range = lineRange(1);
    item.error = file.problem && printableLine(file.problem.message, 600);
    this.#fill(item, file);
  }

  /** Items are reused, since a run that is waiting holds on to them. */
  #fill(fileItem: TestItem, { uri, outline }: SuiteFile): void {
    const itemFor = (parent: TestItem, id: string, line: number, { tags }: OutlinedTest): TestItem => {
      const item = parent.children.get(id) ?? this.controller.createTestItem(id, printableLine(id, 200), uri);
      item.range = lineRange(line);
      item.tags = tags.map((tag) => new TestTag(tag));
      return item;
    };
    const written = groupBy(outline?.tests ?? [], (test) => test.case?.of ?? test.testId);
    const items = [...written].map(([id, entries]) => {
      const [first] = entries;
      const item = itemFor(fileItem, id, first.line, first);
      item.description = first.description && printableLine(first.description, 200);
      item.children.replace(
        entries.flatMap((test) => (test.case ? itemFor(item, test.testId, test.case.line, test) : [])),
      );
      return item;
    });
    fileItem.children.replace(items);
  }
}

function childrenOf(item: TestItem | undefined): TestItem[] {
  return [...(item?.children ?? [])].map(([, child]) => child);
}

function leavesOf(item: TestItem): TestItem[] {
  return item.children.size > 0 ? childrenOf(item).flatMap(leavesOf) : [item];
}
