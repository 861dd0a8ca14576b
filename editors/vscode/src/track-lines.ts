import { Disposable, type TextDocument, type TextDocumentContentChangeEvent, type Uri, workspace } from "vscode";

/** Counted from 1. */
export interface TrackedLine {
  line: number;
  column?: number;
}

/**
 * Keeps line numbers up to date while a file is edited, and restores them if the edits are discarded. Failures then
 * stay on their lines, and "the test at the cursor" stays correct.
 */
export function trackLines(placesIn: (uri: Uri) => TrackedLine[], onMoved: (uri: Uri) => void): Disposable {
  const saved = new WeakMap<TextDocument, { text: string; lines: Map<TrackedLine, number> }>();
  const remember = (document: TextDocument): void => {
    if (/\.ya?ml$/i.test(document.uri.path)) saved.set(document, { text: document.getText(), lines: new Map() });
  };
  const putBack = (document: TextDocument): void => {
    const lines = saved.get(document)?.lines;
    if (!lines?.size) return;
    for (const [place, line] of lines) place.line = line;
    lines.clear();
    onMoved(document.uri);
  };
  workspace.textDocuments.forEach(remember);
  return Disposable.from(
    workspace.onDidOpenTextDocument(remember),
    workspace.onDidSaveTextDocument(remember),
    workspace.onDidCloseTextDocument(putBack),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      const before = saved.get(document);
      if (!before) return;
      if (document.getText() === before.text) return putBack(document);
      let hasMoved = false;
      for (const place of placesIn(document.uri)) {
        const line = contentChanges.reduce((at, change) => lineAfter(change, at, place.column), place.line);
        if (line === place.line) continue;
        if (!before.lines.has(place)) before.lines.set(place, place.line);
        place.line = line;
        hasMoved = true;
      }
      if (hasMoved) onMoved(document.uri);
    }),
  );
}

function lineAfter({ range: { start, end }, text }: TextDocumentContentChangeEvent, line: number, column = 1): number {
  const isBelow = line - 1 > end.line || (line - 1 === end.line && column > end.character);
  const added = text.split("\n").length - 1;
  // A line that was itself replaced stays within what replaced it.
  return isBelow ? line + added - (end.line - start.line) : Math.min(line, start.line + 1 + added);
}
