import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import type { Location, ProblemData } from "../../../../../src/base/report/problem.js";
import { LOOK } from "./look.js";
import { showMarks, type TestMark, testGutter } from "./test-gutter.js";

export type Remark = Omit<ProblemData, "code"> & { severity: "error" | "warning" };

interface YamlEditorProps {
  label: string;
  text: string;
  /** Shown only while `text` is the one that they were made for. */
  notes?: { text: string; remarks: Remark[]; marks: TestMark[] };
  /** The cursor moves here whenever this object changes. */
  place?: Location;
  onChange(text: string): void;
  onCursor(line: number): void;
  onRun(testId: string): void;
}

/** CodeMirror, in a shadow root: only there can it style itself without inline styles, which our CSP forbids. */
export default function YamlEditor(props: YamlEditorProps): ReactNode {
  const { text, notes, place } = props;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const latest = useRef(props);
  latest.current = props;
  /** The editor's current text, so that its own edits are not fed back to it. */
  const held = useRef(text);

  useLayoutEffect(() => {
    if (!host.current) return;
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: "open" });
    const view = new EditorView({
      root,
      parent: root,
      doc: held.current,
      extensions: [
        [lineNumbers(), testGutter((testId) => latest.current.onRun(testId)), highlightActiveLine()],
        [yaml(), LOOK, highlightSpecialChars(), history()],
        // Ctrl-Enter is left to the view, which runs the file.
        keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
        EditorView.contentAttributes.of({ "aria-label": latest.current.label, tabindex: "0" }),
        EditorView.updateListener.of(({ state: { doc, selection }, docChanged, selectionSet }) => {
          if (docChanged || selectionSet) latest.current.onCursor(doc.lineAt(selection.main.head).number);
          const now = docChanged ? doc.toString() : held.current;
          if (now === held.current) return;
          held.current = now;
          latest.current.onChange(now);
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || text === held.current) return;
    held.current = text;
    const anchor = Math.min(view.state.selection.main.head, text.length);
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, selection: { anchor } });
  }, [text]);

  useEffect(() => {
    const view = editor.current;
    if (!view || notes?.text !== text || text !== held.current) return;
    const { doc } = view.state;
    const diagnostics = notes.remarks.map((remark) => diagnosticOf(remark, doc));
    view.dispatch(setDiagnostics(view.state, diagnostics), { effects: showMarks(notes.marks, doc) });
  }, [notes, text]);

  useEffect(() => {
    const view = editor.current;
    if (!view || !place) return;
    const { from: anchor } = rangeOf(place, view.state.doc);
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.focus();
  }, [place]);

  return <div ref={host} className="yaml-editor" />;
}

function diagnosticOf({ severity, message, help, location }: Remark, doc: Text): Diagnostic {
  return {
    ...rangeOf(location ?? { line: 1, column: 1 }, doc),
    severity,
    message: help ? `${message}\n${help}` : message,
  };
}

function rangeOf({ line, column, length = 1 }: Omit<Location, "file">, doc: Text): { from: number; to: number } {
  const { from: start, to: end } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  const from = Math.min(start + column - 1, end);
  return { from, to: Math.min(from + length, end) };
}
