import {
  commands,
  Disposable,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  type Uri,
  window,
} from "vscode";
import { clip, printableLine } from "../../../../src/services/reporters/common/printable.js";
import type { Suites } from "../suites/suites.js";
import { text } from "../text.js";
import { locationOf } from "./location.js";
import type { Entry, Results } from "./results.js";
import { outcomeRow, type Row } from "./rows.js";

const REVEAL = "_mcpWorkbench.reveal";
const ICONS: Record<Row["mark"], [icon: string, colour: string]> = {
  passed: ["pass", "testing.iconPassed"],
  failed: ["error", "testing.iconFailed"],
  error: ["issues", "testing.iconErrored"],
  skipped: ["debug-step-over", "testing.iconSkipped"],
  warning: ["warning", "list.warningForeground"],
  note: ["info", "editorInfo.foreground"],
};

interface Node {
  id: string;
  row: Row;
  uri?: Uri;
}

/** The Test Results view. */
export function showTree(suites: Suites, results: Results): Disposable {
  const changed = new EventEmitter<void>();
  // A new result gets a new id, so that it opens at its failures while the others stay as the user left them.
  const roots = new WeakMap<Entry, Node>();
  let count = 0;
  const rootOf = (entry: Entry): Node => {
    const { title, outcome, source } = entry;
    const root = roots.get(entry) ?? { id: String(++count), row: outcomeRow(title, outcome), uri: source.uri };
    roots.set(entry, root);
    return root;
  };
  const view = window.createTreeView<Node>("mcpWorkbenchResults", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (node) =>
        node
          ? node.row.children?.map((row, index) => ({ ...node, id: `${node.id}/${index}`, row }))
          : results.all.map(rootOf),
      getTreeItem: itemOf,
    },
  });
  // The location is resolved on click, since edits move it.
  const reveal = (row: Row, uri: Uri): Thenable<unknown> => {
    const place = locationOf(row.location, suites.get(uri) ?? { uri });
    return window.showTextDocument(place.uri, { selection: place.range, preserveFocus: true });
  };
  return Disposable.from(
    view,
    changed,
    results.onDidChange(() => changed.fire()),
    commands.registerCommand(REVEAL, reveal),
  );
}

function itemOf({ id, row, uri }: Node): TreeItem {
  const { label, mark, description, tooltip, children = [], isOpen } = row;
  const { None, Expanded, Collapsed } = TreeItemCollapsibleState;
  const [icon, colour] = ICONS[mark];
  const item = new TreeItem(printableLine(label, 200), children.length === 0 ? None : isOpen ? Expanded : Collapsed);
  item.id = id;
  item.iconPath = new ThemeIcon(icon, new ThemeColor(colour));
  item.description = description && printableLine(description, 300);
  item.tooltip = tooltip && clip(tooltip, 2000);
  item.accessibilityInformation = {
    label: [item.label, text.marks[mark], item.description].filter(Boolean).join(", "),
  };
  if (uri) item.command = { command: REVEAL, title: "", arguments: [row, uri] };
  return item;
}
